#include <cstdlib>

#include <mpi.h>
#if defined(OPEN_MPI) && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include "ashlar/base/config.hpp"
#include "ashlar/base/support/fail.hpp"
#include "ashlar/comm/communicator.hpp"

namespace ashlar {
namespace {

// MPICH before version 4 aborts in MPIX_Query_cuda_support if it was built without GPUs, so this is the call to use.
#ifdef MPIX_GPU_SUPPORT_CUDA
[[maybe_unused]] bool mpich_supports(int kind_of_gpu) {
    int supported = 0;
    return MPIX_GPU_query_support(kind_of_gpu, &supported) == MPI_SUCCESS && supported != 0;
}
#endif

bool says_gpu_aware(const std::string& library) {
    if (library.find("CRAY MPICH") != std::string::npos) {
        // It does not start with this set unless its GPU transport layer is linked.
        const char* enabled = std::getenv("MPICH_GPU_SUPPORT_ENABLED");
        return gpu_build && enabled != nullptr && *enabled == '1';
    }
#if ASHLAR_NVCC && defined(OMPI_HAVE_MPI_EXT_CUDA)
    return MPIX_Query_cuda_support() != 0;
#elif ASHLAR_NVCC && defined(MPIX_GPU_SUPPORT_CUDA)
    return mpich_supports(MPIX_GPU_SUPPORT_CUDA);
#elif ASHLAR_HIP && !ASHLAR_NVCC && defined(OMPI_HAVE_MPI_EXT_ROCM)
    return MPIX_Query_rocm_support() != 0;
#elif ASHLAR_HIP && !ASHLAR_NVCC && defined(MPIX_GPU_SUPPORT_HIP)
    return mpich_supports(MPIX_GPU_SUPPORT_HIP);
#else
    return false;
#endif
}

bool is_gpu_aware(const std::string& library) {
    const char* setting = std::getenv("ASHLAR_GPU_AWARE_MPI");
    const std::string_view forced = setting != nullptr ? setting : "";
    if (forced.empty()) return says_gpu_aware(library);
    if (forced != "0" && forced != "1")
        detail::fail("ASHLAR_GPU_AWARE_MPI is '{}'; set it to 0 or 1, or unset it so that MPI is asked", forced);
    return forced == "1";
}

}  // namespace

MpiFacts Communicator::mpi_facts() {
    std::string text(MPI_MAX_LIBRARY_VERSION_STRING, '\0');
    int length = 0;
    if (MPI_Get_library_version(text.data(), &length) != MPI_SUCCESS) return {"unknown"};
    const std::string library = text.substr(0, text.find_first_of(std::string_view(",\n\0", 3)));
    return {library, is_gpu_aware(library)};
}

}  // namespace ashlar
