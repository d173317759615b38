#pragma once

// Binds a program's kernel to the particles of each level.

#include "ashlar/mesh/reduce.hpp"
#include "ashlar/particles/kernel/launch.hpp"
#include "ashlar/particles/kernel/signature.hpp"

namespace ashlar::detail::inline particles {

template <class P, class Bound>
struct OnParticle {
    using Seen = P;

    ParticleArrays arrays;
    Bound bound;

    [[nodiscard]] ASHLAR_INLINE const ParticleArrays& particles() const { return arrays; }

    ASHLAR_INLINE auto operator()(std::int64_t n, std::uint32_t& foreign, const Landing* landing = nullptr) const {
        const ParticlePlace place{&arrays, n, &foreign, landing};
        return bound.at(place)(P(place));
    }
};

template <class... Arguments>
void announce_deposits(ParticleRequest& request, const Arguments&... arguments) {
    std::vector<std::conditional_t<sizeof...(Arguments) != 0, DepositTarget, int>> targets;
    const auto add = [&]<class Argument>(const Argument& argument) {
        if constexpr (DepositArgument<Argument>)
            for (const auto& target : argument.targets) targets.push_back(target);
    };
    (add(arguments), ...);
    request.deposit_on(targets);
}

/// Calls `use(store, call)` for each level, where `call(n, foreign)` runs the kernel on a particle of the store.
template <class P, class Use, class... ArgumentsThenKernel>
void for_each_level(ParticleRequest& request, const Use& use, const ArgumentsThenKernel&... all) {
    with_kernel_first(
        [&](const auto& kernel, const auto&... arguments) {
            // Every level is checked before any is touched.
            using Call = OnParticle<P, decltype(bind_kernel(request, kernel, arguments...))>;
            std::vector<std::pair<const Store*, Call>> calls;
            while (request.next_level())
                calls.emplace_back(&request.store(),
                                   Call{request.arrays(), bind_kernel(request, kernel, arguments...)});
            for (const auto& on_level : calls) use(*on_level.first, on_level.second);
        },
        all...);
}

/// For a kernel that does to the particles what one that takes a `P` may.
template <class P, class Call>
void launch_on(ParticleRequest& request, const Store& store, const Call& call) {
    if constexpr (std::is_same_v<P, MovingParticle>)
        launch_particles(request, store.count(), call, request.home_test(store));
    else
        launch_particles(request, store.count(), call);
}

/// The same for one that deposits.
template <class P, class Call>
void launch_depositing(ParticleRequest& request, int level, const Store& store, const Call& call) {
    if constexpr (std::is_same_v<P, MovingParticle>)
        launch_in_bins(request, level, call, request.home_test(store));
    else
        launch_in_bins(request, level, call, NoHomeTest{});
}

/// The type that the kernel returns.
template <class P, class... ArgumentsThenKernel>
auto term_of(ParticleRequest& request, const ArgumentsThenKernel&... all) {
    return with_kernel_first(
        [&](const auto& kernel, const auto&... arguments) {
            std::uint32_t foreign = 0;
            return OnParticle<P, decltype(bind_kernel(request, kernel, arguments...))>{
                {}, bind_kernel(request, kernel, arguments...)}(0, foreign);
        },
        all...);
}

template <class Call, bool Smallest>
struct RankedCall {
    Call call;
    ASHLAR_INLINE std::uint64_t operator()(int n, std::uint32_t& foreign) const {
        return Ranking<Smallest>::mark(call(n, foreign));
    }
};

template <bool Smallest, class P, class... ArgumentsThenKernel>
auto reduce_particles_to_extreme(const char* label, const ParticleAccess<P>& access,
                                 const ArgumentsThenKernel&... all) {
    ParticleRequest request(label, access);
    std::uint64_t mark = 0;
    for_each_level<P>(
        request,
        [&]<class Call>(const Store& store, const Call& call) {
            const ReportingTerms<RankedCall<Call, Smallest>> marks{{call}, store.count(), request.report()};
            mark = greater(mark, fold_over<Largest>(label, store.work_list(), marks));
        },
        all...);
    request.finish();
    return Ranking<Smallest>::template over_ranks<std::is_integral_v<decltype(term_of<P>(request, all...))>>(
        request.runtime().ranks(), mark);
}

/// Makes a body for `run_accumulate`.
template <class Call>
struct AddingToBins {
    Call call;
    int count;
    std::uint32_t* report;

    ASHLAR_INLINE auto bind(int /*item*/, int /*layer*/) const {
        return [this](int i, int /*j*/, int k, BinSums* sums) {
            const int n = i + Store::particles_per_row * k;
            if (!Store::is_particle(n, count)) return;
            std::uint32_t foreign = 0;
            const ParticlePlace place{&call.arrays, n, &foreign};
            call.bound.at(place)(typename Call::Seen(place), ashlar::Bins(sums));
            report_foreign(foreign, report);
        };
    }
};

template <class Call, class T>
struct KeepResult {
    Call call;
    T* results;

    ASHLAR_INLINE void operator()(std::int64_t n, std::uint32_t& foreign) const { results[n] = T(call(n, foreign)); }
};

/// What the kernel returns for each particle, level by level. Collective.
template <class T, class... ArgumentsThenKernel>
std::vector<DeviceArray<T>> results_of(const char* label, const Species& species, const ArgumentsThenKernel&... all) {
    ParticleRequest request(label, {&species, {}});
    std::vector<DeviceArray<T>> results;
    for_each_level<ConstParticle>(
        request,
        [&]<class Call>(const Store& store, const Call& call) {
            results.emplace_back(store.runtime(), store.count());
            launch_particles(request, store.count(), KeepResult<Call, T>{call, results.back().data()});
        },
        all...);
    request.finish();
    return results;
}

template <class Call>
struct MarkRemoved {
    Call call;

    [[nodiscard]] ASHLAR_INLINE const ParticleArrays& particles() const { return call.arrays; }
    ASHLAR_INLINE void operator()(std::int64_t n, std::uint32_t& foreign) const {
        if (call(n, foreign)) call.arrays.boxes[n] = removed;
    }
};

}  // namespace ashlar::detail::inline particles
