#include "handles.hpp"

#include <cstdlib>
#include <map>
#include <mutex>

#include "ashlar/sim/simulation.hpp"

namespace ashlar::c {
namespace {

// The fields of a handle. `mark` makes it unlikely that stray bits pass for one.
struct Parts {
    std::uint64_t serial : 42;
    std::uint64_t level : 6;
    std::uint64_t old : 1;
    std::uint64_t kind : 5;
    std::uint64_t mark : 10;
};
constexpr std::uint64_t mark = 0x1a5;

struct Entry {
    Object object;
    std::shared_ptr<void> keeper;
    std::optional<std::uint64_t> owner{};
};

struct Table {
    std::mutex mutex;
    std::optional<Job> job;
    std::map<std::uint64_t, Entry> entries;
    std::uint64_t issued = 0;
};

// Never destroyed: see `tidy_up`.
Table& table() {
    static auto* all = new Table;
    return *all;
}

// After `error stop` or the like, other ranks may be waiting for this one. Ending MPI would then hang the job, where
// just leaving has the launcher end it.
void tidy_up(int status, void* /*context*/) {
    if (status != 0 || Call::is_nested()) return;
    table().entries.clear();
    table().job.reset();
}

Parts parts_of(ashlar_handle handle) { return std::bit_cast<Parts>(handle); }

const char* name_of(Kind kind) {
    constexpr const char* names[] = {"a runtime",
                                     "inputs",
                                     "a layout",
                                     "a field",
                                     "a hierarchy",
                                     "an AMR field",
                                     "a species",
                                     "a simulation",
                                     "an output folder",
                                     "a solver",
                                     "a Runge-Kutta stepper",
                                     "a stage",
                                     "a face vector",
                                     "a savepoint",
                                     "neighbours",
                                     "a debug scope",
                                     "an implicit diffusion",
                                     "a table",
                                     "a formula",
                                     "a body",
                                     "a transform",
                                     "a direct solver",
                                     "an operand",
                                     "a subfield"};
    static_assert(std::size(names) == std::variant_size_v<Object>);
    return names[int(kind) - 1];
}

ashlar_handle handle_of(std::uint64_t serial, const Object& object) {
    return std::bit_cast<ashlar_handle>(Parts{serial, 0, 0, object.index() + 1, mark});
}

ashlar_handle insert(Entry entry) {
    const std::scoped_lock lock(table().mutex);
    const auto made = table().entries.emplace(++table().issued, std::move(entry)).first;
    return handle_of(made->first, made->second.object);
}

std::optional<ashlar_handle> find_part(const Object& object, std::uint64_t owner) {
    const std::scoped_lock lock(table().mutex);
    for (auto entry = table().entries.upper_bound(owner); entry != table().entries.end(); ++entry)
        if (entry->second.owner == owner && entry->second.object == object) return handle_of(entry->first, object);
    return std::nullopt;
}

// With its parts and theirs, which come after their owners. The objects are destroyed outside the lock.
void erase(std::uint64_t serial) {
    std::map<std::uint64_t, Entry> gone;
    const std::scoped_lock lock(table().mutex);
    auto& entries = table().entries;
    gone.insert(entries.extract(serial));
    for (auto entry = entries.upper_bound(serial); entry != entries.end();)
        gone.contains(entry->second.owner.value_or(0)) ? void(gone.insert(entries.extract(entry++))) : void(++entry);
    if (entries.empty()) table().job.reset();
}

Entry entry_of(Handle handle) {
    static_cast<void>(kind_of(handle));
    const std::scoped_lock lock(table().mutex);
    const auto found = table().entries.find(parts_of(handle.value).serial);
    if (found == table().entries.end()) refuse(handle.name, "was already destroyed, or what it belonged to was");
    Call::hold(found->second.keeper);
    return found->second;
}

[[noreturn]] void refuse_kind(Handle handle, Kind wanted) {
    const Kind kind = kind_of(handle);
    refuse(handle.name, "is {}, where {} is needed{}", name_of(kind), name_of(wanted),
           kind == Kind::amr_field && wanted == Kind::field ? "; give one of its levels" : "");
}

template <class T>
T& as(const Object& object, Handle handle) {
    if (!std::holds_alternative<T*>(object)) refuse(handle.name, "was never created");
    return *std::get<T*>(object);
}

// It lasts as long as the call.
AnyLevel look_up(const Subfield& subfield, const char* name) {
    return std::visit(
        [&]<class T>(Field<T>* whole) -> AnyLevel {
            const auto made = std::make_shared<Field<T>>(whole->subfield(subfield.first, subfield.count));
            Call::hold(made);
            return made.get();
        },
        field_of({subfield.whole, name}, Use::read));
}

AnyLevel field_in(const Object& object, Handle handle) {
    if (const auto* subfield = std::get_if<Subfield>(&object)) return look_up(*subfield, handle.name);
    if (const auto* field = std::get_if<AnyLevel>(&object)) return *field;
    if (!std::holds_alternative<AnyLevels>(object)) refuse(handle.name, "was never created");
    const Parts parts = parts_of(handle.value);
    return std::visit(
        [&]<class T>(AmrField<T>* field) -> AnyLevel {
            return parts.old != 0 ? const_cast<Field<T>*>(&field->old(parts.level)) : &(*field)[parts.level];
        },
        std::get<AnyLevels>(object));
}

const Hierarchy& hierarchy_in(const Object& object, Handle handle) {
    if (const auto* stepper = std::get_if<Stepper*>(&object)) return (*stepper)->hierarchy;
    return std::holds_alternative<Hierarchy*>(object) ? as<Hierarchy>(object, handle)
                                                      : as<Simulation>(object, handle).hierarchy();
}

}  // namespace

ashlar_handle add(Object object, std::shared_ptr<void> keeper) { return insert({object, std::move(keeper)}); }

ashlar_handle add_part(Object object, ashlar_handle owner) {
    const std::uint64_t serial = parts_of(owner).serial;
    if (const auto known = find_part(object, serial)) return *known;
    return insert({object, keeper_of(NAMED(owner)), serial});
}

Loan::Loan(Object object) : handle_(insert({object, nullptr, std::uint64_t{0}})) {}
Loan::~Loan() { erase(parts_of(handle_).serial); }

ashlar_handle view_of(ashlar_handle whole, Kind kind, std::optional<int> level, bool old) {
    Parts parts = parts_of(whole);
    parts.kind = int(kind);
    parts.level = level.value_or(int(parts.level));
    parts.old = old ? 1 : 0;
    return std::bit_cast<ashlar_handle>(parts);
}

ashlar_handle handle_of(const Subfield& subfield) {
    return view_of(add_part(subfield, subfield.whole), Kind::field, {}, parts_of(subfield.whole).old != 0);
}

Kind kind_of(Handle handle) {
    const Parts parts = parts_of(handle.value);
    const std::scoped_lock lock(table().mutex);
    if (parts.mark != mark || parts.kind == 0 || parts.kind > std::variant_size_v<Object> || parts.serial == 0 ||
        parts.serial > table().issued)
        refuse(handle.name, "was never created");
    return Kind(parts.kind);
}

Object object_of(Handle handle, Kind kind) {
    if (kind_of(handle) != kind) refuse_kind(handle, kind);
    return entry_of(handle).object;
}

Hierarchy hierarchy_of(Handle handle) { return hierarchy_in(object_of(handle, Kind::hierarchy), handle); }
std::shared_ptr<void> keeper_of(Handle handle) { return entry_of(handle).keeper; }

const Layout& layout_of(Handle handle) {
    const Object object = object_of(handle, Kind::layout);
    if (std::holds_alternative<Layout*>(object)) return as<Layout>(object, handle);
    if (std::holds_alternative<AnyLevel>(object) || std::holds_alternative<AnyLevels>(object) ||
        std::holds_alternative<Subfield>(object))
        return *std::visit([](const FieldBase* field) { return &field->layout(); }, field_in(object, handle));
    return hierarchy_in(object, handle)[parts_of(handle.value).level].layout;
}

AnyLevel field_of(Handle handle, Use use) {
    const Object object = object_of(handle, Kind::field);
    if (use == Use::write && parts_of(handle.value).old != 0)
        refuse(handle.name, "is the old values of a step or the values of a stage, which cannot be changed");
    return field_in(object, handle);
}

AnyLevels amr_field_of(Handle handle) {
    const Object object = object_of(handle, Kind::amr_field);
    if (!std::holds_alternative<AnyLevels>(object)) refuse(handle.name, "was never created");
    return std::get<AnyLevels>(object);
}

void tidy_up_at_exit() { static const int registered [[maybe_unused]] = on_exit(tidy_up, nullptr); }

std::optional<Job>& job() { return table().job; }

}  // namespace ashlar::c

using namespace ashlar::c;

int ashlar_destroy(ashlar_handle object) {
    return guarded(__func__, [&] {
        const Entry entry = entry_of(NAMED(object));
        if (entry.owner || entry.object.index() + 1 != parts_of(object).kind)
            refuse("object", "belongs to another, and goes when that does");
        erase(parts_of(object).serial);
    });
}
