#pragma once

// Copies fields out for a routine that runs on the host, and back.

#include <functional>
#include <tuple>

#include "ashlar/mesh/host_array.hpp"
#include "ashlar/mesh/kernel/bound_kernel.hpp"

namespace ashlar::detail::inline mesh {

struct HostArgument {
    Access access;
    void* values;  ///< of the first box, on the device
    int value_bytes;
    bool is_integer;

    template <class T>
    HostArgument(const FieldAccess<T>& given)
        : access(given),
          values(const_cast<std::remove_const_t<T>*>(
              static_cast<const Field<std::remove_const_t<T>>*>(given.field)->views(0).array)),
          value_bytes(sizeof(T)),
          is_integer(std::is_integral_v<T>) {}
};

struct HostArguments {
    std::vector<HostArgument> fields{};
    Over space{};

    void add(const HostArgument& field);
    void add(const Over& points) { space = points; }
};

struct HostCopy {
    Shared<std::byte> values;
    Box points;
    int components;
};

enum class HostPieces : std::uint8_t { boxes, tiles };
using HostRoutine = std::function<void(const Box& points, std::span<const HostCopy>)>;

void run_on_host(const char* label, HostArguments arguments, HostPieces pieces, const HostRoutine& routine);

inline std::tuple<> host_array(const Over& /*space*/, const HostCopy*& /*next*/) { return {}; }

template <class T>
std::tuple<HostArray<T>> host_array(const FieldAccess<T>& /*access*/, const HostCopy*& next) {
    const HostCopy& copy = *next++;
    return HostArray<T>{reinterpret_cast<T*>(copy.values.get()), copy.points, copy.components};
}

template <class... ArgumentsThenRoutine>
void for_each_on_host(const char* label, HostPieces pieces, const ArgumentsThenRoutine&... all) {
    with_kernel_first(
        [&](const auto& routine, const auto&... arguments) {
            HostArguments listed;
            (listed.add(arguments), ...);
            run_on_host(label, listed, pieces, [&](const Box& points, std::span<const HostCopy> copies) {
                const HostCopy* next = copies.data();
                const std::tuple parts{std::tie(points), host_array(arguments, next)...};  // braces fix the order
                std::apply([&](const auto&... part) { std::apply(routine, std::tuple_cat(part...)); }, parts);
            });
        },
        all...);
}

}  // namespace ashlar::detail::inline mesh
