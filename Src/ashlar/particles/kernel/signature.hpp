#pragma once

// Refuses a misused launch with one short compile error.

#include <tuple>

#include "ashlar/particles/kernel/request.hpp"

namespace ashlar::detail::inline particles {

template <class T>
concept ParticleArgument = requires(ParticleRequest& request, const T& argument) { source_of(request, argument); };

template <class T>
concept DepositArgument = ParticleArgument<T> && requires(const T& argument) { argument.targets; };

template <class T>
using Seen = decltype(source_of(std::declval<ParticleRequest&>(), std::declval<const T&>()).view(ParticlePlace{}));

template <class... Leading, class All, std::size_t... N>
constexpr bool takes_its_arguments(std::tuple<Leading...>* /*leading*/, All* /*all*/, std::index_sequence<N...> /*n*/) {
    return std::is_invocable_v<const std::tuple_element_t<sizeof...(N), All>&, Leading...,
                               Seen<std::tuple_element_t<N, All>>...>;
}

/// `Leading` is a tuple of what the kernel gets first.
template <class Leading, bool MayDeposit, class... ArgumentsThenKernel>
constexpr bool is_sound_launch() {
    constexpr std::size_t arguments = (std::size_t{ParticleArgument<ArgumentsThenKernel>} + ... + 0);
    constexpr bool are_known = arguments + 1 == sizeof...(ArgumentsThenKernel);
    constexpr bool are_allowed = MayDeposit || !(DepositArgument<ArgumentsThenKernel> || ...);
    static_assert(are_known, "A particle kernel takes gathers, reads or deposits of a field, and comes last.");
    static_assert(are_allowed, "Only a kernel of for_each_particle takes deposits.");
    if constexpr (are_known && are_allowed) {
        constexpr bool is_callable = takes_its_arguments(static_cast<Leading*>(nullptr),
                                                         static_cast<std::tuple<ArgumentsThenKernel...>*>(nullptr),
                                                         std::make_index_sequence<arguments>());
        static_assert(
            is_callable,
            "A particle kernel gets a ConstParticle for reads, a Particle for updates or a MovingParticle for "
            "moves, and then one object for each further argument.");
        return is_callable;
    } else {
        return false;
    }
}

}  // namespace ashlar::detail::inline particles
