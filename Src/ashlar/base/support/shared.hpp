#pragma once

#include <memory>

namespace ashlar::detail::inline base {

/// A shared pointer for the private state of a public class. A compiler takes as long over each `std::shared_ptr<T>` in
/// a header as over a few hundred lines, in every file of a program. These all hold the same one.
template <class T>
class Shared {
public:
    Shared() = default;
    Shared(std::nullptr_t) {}
    template <class Given>
    Shared(std::shared_ptr<Given> pointer) : pointer_(std::shared_ptr<T>(std::move(pointer))) {}

    [[nodiscard]] T* get() const { return static_cast<T*>(const_cast<void*>(pointer_.get())); }
    T* operator->() const { return get(); }
    T& operator*() const { return *get(); }
    explicit operator bool() const { return get() != nullptr; }
    friend bool operator==(const Shared& a, const Shared& b) { return a.get() == b.get(); }

    /// For a weak pointer to watch.
    [[nodiscard]] const std::shared_ptr<const void>& owner() const { return pointer_; }

private:
    std::shared_ptr<const void> pointer_;
};

}  // namespace ashlar::detail::inline base
