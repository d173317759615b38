#pragma once

// The objects that handles name. The table is the library's only global state: without one, a stale or made-up handle
// could not be told from a live one.

#include <optional>
#include <variant>

#include "ashlar/amr/runge_kutta.hpp"
#include "call.hpp"

namespace ashlar {
class Body;
class DebugScope;
class DirectSolver;
class FaceVector;
class Fft;
class Formula;
class ImplicitDiffusion;
class Inputs;
class Neighbours;
class Operand;
class OutputFolder;
class Simulation;
class Solver;
class Species;
}  // namespace ashlar

namespace ashlar::c {

/// In the order of Object's alternatives.
enum class Kind : std::uint8_t {
    runtime = 1,
    inputs,
    layout,
    field,
    hierarchy,
    amr_field,
    species,
    simulation,
    folder,
    solver,
    runge_kutta,
    stage,
    face_vector,
    savepoint,
    neighbours,
    debug_scope,
    diffusion,
    table,
    formula,
    body,
    fft,
    direct_solver,
    operand,
    subfield
};

struct Stepper {
    Hierarchy hierarchy;
    RungeKutta method;
};

struct Savepoint {
    Hierarchy hierarchy;
    std::size_t follower_count;
    std::function<void()> go_back;
};

/// Some components of the field that `whole` names. They are looked up at each use, since steps and regrids replace a
/// level's field.
struct Subfield {
    ashlar_handle whole;
    int first;
    int count;

    bool operator==(const Subfield&) const = default;
};

class HostTable;

using Handle = Named<ashlar_handle>;
using AnyLevel = detail::AnyOf<Field>;
using AnyLevels = detail::AnyOf<AmrField>;
using Object =
    std::variant<Runtime*, Inputs*, Layout*, AnyLevel, Hierarchy*, AnyLevels, Species*, Simulation*, OutputFolder*,
                 Solver*, Stepper*, const Stage*, FaceVector*, Savepoint*, Neighbours*, DebugScope*, ImplicitDiffusion*,
                 HostTable*, Formula*, Body*, Fft*, DirectSolver*, Operand*, Subfield>;
using Keepers = std::vector<std::shared_ptr<void>>;

/// `keeper` keeps the object alive.
ashlar_handle add(Object object, std::shared_ptr<void> keeper);
/// For an object that goes with `owner`, and that the program may not destroy. Asking again gives the same handle.
ashlar_handle add_part(Object object, ashlar_handle owner);

template <class T>
struct Keeping {
    Keepers needs;  ///< first, so that they outlive the object
    T object;

    template <class... Arguments>
    explicit Keeping(Keepers others, Arguments&&... arguments)
        : needs(std::move(others)), object(static_cast<Arguments&&>(arguments)...) {}
};

/// Makes an object that refers to others, which it keeps alive.
template <class T, class... Arguments>
ashlar_handle make_keeping(Keepers needs, Arguments&&... arguments) {
    const auto made = std::make_shared<Keeping<T>>(std::move(needs), static_cast<Arguments&&>(arguments)...);
    return add(&made->object, made);
}

template <class T, class... Arguments>
ashlar_handle make(Arguments&&... arguments) {
    return make_keeping<T>({}, static_cast<Arguments&&>(arguments)...);
}

/// A handle for the time of a callback.
class Loan {
public:
    explicit Loan(Object object);
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan();

    [[nodiscard]] ashlar_handle handle() const { return handle_; }

private:
    ashlar_handle handle_;
};

/// Stands for something that `whole` has, and is looked up at each use. Without a level, that of `whole` is kept.
/// A field that is `old` cannot be changed, and of an AMR field it is the old values.
ashlar_handle view_of(ashlar_handle whole, Kind kind, std::optional<int> level = {}, bool old = false);

/// A field that goes with the whole one, and can be changed only if that can.
ashlar_handle handle_of(const Subfield& subfield);

/// What a handle claims to be.
Kind kind_of(Handle handle);

enum class Use : std::uint8_t { read, write };

// Each refuses a handle that names no live object of its kind.
Object object_of(Handle handle, Kind kind);
const Layout& layout_of(Handle handle);
AnyLevel field_of(Handle handle, Use use);
Hierarchy hierarchy_of(Handle handle);
AnyLevels amr_field_of(Handle handle);

/// For the kinds that have no views.
template <class T>
T& object_of(Handle handle) {
    const Object object = object_of(handle, Kind(Object(static_cast<T*>(nullptr)).index() + 1));
    if (!std::holds_alternative<T*>(object)) refuse(handle.name, "was never created");
    return *std::get<T*>(object);
}

/// What keeps the object alive.
std::shared_ptr<void> keeper_of(Handle handle);

/// Has what is left destroyed at exit, before whatever has been started so far, such as a GPU's runtime, shuts down.
void tidy_up_at_exit();

/// The ranks that an error stops: those of the latest runtime, while any object lives.
struct Job {
    Communicator ranks;
    bool is_callers;
};
std::optional<Job>& job();

}  // namespace ashlar::c
