#include "ashlar/base/support/numbering.hpp"
#include "ashlar/device/crash_reporter.hpp"
#include "handles.hpp"
#include "offload/openmp_device.hpp"

using namespace ashlar;
using namespace ashlar::c;

namespace {

struct OwnedRuntime {
    Runtime runtime;
    std::optional<CrashReporter> reporter;

    // A program that brings its own communicator keeps its own signal handlers.
    OwnedRuntime(const Job& job, const ashlar_stream* stream)
        : runtime(stream != nullptr ? Runtime::on_stream(job.ranks, *stream) : Runtime(job.ranks)) {
        if (!job.is_callers) reporter.emplace(runtime);
        // Already, for what the program maps before its first kernel. That kernel reports any problem.
        if (gpu_build) share_gpu_with_openmp(runtime);
    }
};

}  // namespace

int ashlar_runtime_create(const int* communicator, const ashlar_stream* stream, ashlar_handle* runtime) {
    return guarded(__func__, [&] {
        ashlar_handle& result = required(NAMED(runtime));
        const bool is_callers = communicator != nullptr;
        const Communicator ranks = is_callers ? Communicator::from_mpi(*communicator) : Communicator::world();
        try {
            const auto owned = std::make_shared<OwnedRuntime>(job().emplace(Job{ranks, is_callers}), stream);
            result = add(&owned->runtime, owned);
            tidy_up_at_exit();
        } catch (const Error& error) {
            if (stream == nullptr) throw;
            refuse("stream", "cannot be used: {}", error.what());
        }
    });
}

int ashlar_count_from_one(bool from_one) {
    return guarded(__func__, [&] { detail::first_number() = from_one ? 1 : 0; });
}

int ashlar_runtime_describe(ashlar_handle runtime, ashlar_runtime_facts* facts) {
    return guarded(
        __func__,
        [&] {
            const auto& found = object_of<Runtime>(NAMED(runtime));
            required(NAMED(facts)) = {found.ranks().rank(), found.ranks().size(), gpu_build, found.stream()};
        },
        Call::Place::anywhere);
}

int ashlar_runtime_communicator(ashlar_handle runtime, int* communicator) {
    return guarded(
        __func__, [&] { required(NAMED(communicator)) = object_of<Runtime>(NAMED(runtime)).ranks().mpi_handle(); },
        Call::Place::around_kernels);
}

int ashlar_runtime_wait(ashlar_handle runtime) {
    return guarded(__func__, [&] { object_of<Runtime>(NAMED(runtime)).wait(); }, Call::Place::around_kernels);
}

int ashlar_runtime_reduce(ashlar_handle runtime, int how, double value, double* result) {
    return guarded(__func__, [&] {
        const Communicator& ranks = object_of<Runtime>(NAMED(runtime)).ranks();
        double& answer = required(NAMED(result));
        answer = one_of(NAMED(how), ASHLAR_SUM, ASHLAR_MAXIMUM) == ASHLAR_SUM ? ranks.sum(value)
                 : how == ASHLAR_MINIMUM                                      ? ranks.min(value)
                                                                              : ranks.max(value);
    });
}
