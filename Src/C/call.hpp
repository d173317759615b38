#pragma once

// What every function of the C interface does around its work: check arguments, and turn exceptions into a status.

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <ashlar.h>

#include "ashlar/base/support/fail.hpp"

namespace ashlar::c {

/// An argument, and what errors call it.
template <class T>
struct Named {
    T value;
    const char* name;
};
template <class T>
Named(T, const char*) -> Named<T>;

#define NAMED(argument) (::ashlar::c::Named{argument, #argument})

/// One call in progress on this thread.
class Call {
public:
    enum class Place : std::uint8_t {
        outside_routines,
        around_kernels,  ///< the same, for a call that may come between `ashlar_device_arrays` and the kernel it is for
        anywhere,
    };

    Call(const char* function, Place place);
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call();

    /// Throws if the call may not be made here, or the program has just read stale ghosts.
    void begin() const;
    /// The status for the exception that is being handled.
    static int record_failure() noexcept;

    /// The message of this thread's latest failure.
    static const std::string& last_error();
    /// Whether this thread is in a routine for tiles, walls or particles.
    static bool is_in_routine();
    /// Whether this thread is in a callback.
    static bool is_nested();

    /// Keeps an object until the innermost call ends, even if a callback destroys its handle.
    static void hold(std::shared_ptr<void> object);
    /// All that the innermost call keeps.
    static std::vector<std::shared_ptr<void>> held();
    /// Throws "<function>: argument '<argument>' <problem>".
    [[noreturn]] static void refuse(const char* argument, const std::string& problem);

private:
    const char* function_;
    Place place_;
    Call* outer_;
    std::vector<std::shared_ptr<void>> held_;
};

template <class Work>
int guarded(const char* function, const Work& work, Call::Place place = Call::Place::outside_routines) noexcept {
    const Call call(function, place);
    try {
        call.begin();
        work();
        return ASHLAR_OK;
    } catch (...) {
        return Call::record_failure();
    }
}

template <class... Args>
[[noreturn]] void refuse(const char* argument, fmt::format_string<Args...> problem, Args&&... args) {
    Call::refuse(argument, fmt::format(problem, static_cast<Args&&>(args)...));
}

/// Marks this thread as running a program's routine for tiles, walls or particles.
class InRoutine {
public:
    InRoutine();
    InRoutine(const InRoutine&) = delete;
    InRoutine& operator=(const InRoutine&) = delete;
    ~InRoutine();
};

/// Throws what a callback has failed with, if it has.
void pass_on(int status);

template <class Argument>
void call_routine(int (*routine)(void*, Argument*), void* context, std::type_identity_t<Argument>* argument) {
    const InRoutine scope;
    pass_on(routine(context, argument));
}

template <class T>
T& required(Named<T*> pointer) {
    if (pointer.value == nullptr) refuse(pointer.name, "is null");
    return *pointer.value;
}

/// What `pointer` points to, or else all defaults.
template <class T>
T or_defaults(const T* pointer) {
    return pointer != nullptr ? *pointer : T{};
}

template <class T>
std::optional<T> if_given(bool is_given, Named<T> member) {
    if (is_given) return member.value;
    if (member.value != 0) refuse(member.name, "is set, but 'has_{}' is not; set that too", member.name);
    return std::nullopt;
}

/// A member of a struct, if its flag `has_...` is set.
#define GIVEN(whole, member) (::ashlar::c::if_given((whole).has_##member, ::ashlar::c::Named{(whole).member, #member}))

inline std::string text_of(Named<const char*> text) { return &required(text); }

template <class T>
std::span<T> list_of(Named<T*> items, std::int64_t count) {
    if (count < 0) refuse(items.name, "has a negative count");
    return {count > 0 ? &required(items) : nullptr, std::size_t(count)};
}

/// Keeps an answer until this thread's next of that type.
template <class T>
const T* kept(T answer) {
    thread_local T latest;
    latest = std::move(answer);
    return &latest;
}

/// None for null.
std::vector<std::string> words_of(const char* text);

/// One of the constants from `first` to `last`.
int one_of(Named<int> constant, int first, int last);

/// `index`, if `owner` has so many of `thing`. The error uses ordinals, which read alike in C and Fortran.
int index_within(Named<int> index, int count, std::string_view thing, std::string_view owner);

}  // namespace ashlar::c
