#include "offload/openmp_device.hpp"

#include <cstdlib>

#include <fmt/core.h>
#include <strings.h>

// A GPU build links no OpenMP runtime, so that the program's compiler may bring its own. Without one these are null.
extern "C" {
[[gnu::weak]] int omp_get_num_devices();
[[gnu::weak]] void omp_set_default_device(int device);
}

namespace ashlar::c {

// OpenMP cannot be asked which GPU a number means. Its list is in the driver's order, as Ashlar's is, unless a variable
// that only HIP reads has thinned or reordered Ashlar's.
std::string share_gpu_with_openmp(const Runtime& runtime) {
    if (omp_get_num_devices == nullptr) return "the program has no OpenMP runtime; build it with ashlar_enable_offload";
    const DeviceFacts& facts = runtime.device_facts();
    const int devices = omp_get_num_devices();
    if (devices == 0) return "OpenMP finds no GPU; install its runtime's plug-in for this one";
    constexpr bool is_amd = ASHLAR_HIP && !ASHLAR_NVCC;
    for (const char* variable : {"HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"})
        if (is_amd && devices > 1 && std::getenv(variable) != nullptr)
            return fmt::format("{} chooses Ashlar's GPU, but OpenMP may ignore it; set ROCR_VISIBLE_DEVICES instead",
                               variable);
    if (devices != facts.visible_gpus)
        return fmt::format("OpenMP has {} devices and Ashlar {}, so their numbers may differ; show this rank one GPU",
                           devices, facts.visible_gpus);
    omp_set_default_device(facts.gpu_number);
    return "";
}

bool is_offload_disabled() {
    const char* setting = std::getenv("OMP_TARGET_OFFLOAD");
    return setting != nullptr && strcasecmp(setting, "disabled") == 0;
}

}  // namespace ashlar::c
