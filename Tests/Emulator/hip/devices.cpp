// HIP's calls that describe and choose a GPU.

#include <cstdio>

#include "hip/stream.hpp"
#include "kernel/launch.hpp"
#include "memory/address_space.hpp"
#include "settings.hpp"

using namespace emulator;

namespace {

void require_gpu(int gpu) {
    if (gpu < 0 || gpu >= settings().gpus) refuse(hipErrorInvalidDevice);
}

hipDeviceProp_t properties_of(int gpu) {
    require_gpu(gpu);
    hipDeviceProp_t properties{};
    std::snprintf(properties.name, sizeof properties.name, "Emulated Instinct");
    std::snprintf(properties.gcnArchName, sizeof properties.gcnArchName, "%s:sramecc+:xnack-", settings().gpu.c_str());
    properties.asicRevision = 2;
    properties.warpSize = settings().wavefront_width;
    properties.multiProcessorCount = settings().compute_units;
    properties.totalGlobalMem = AddressSpace::capacity();
    properties.sharedMemPerBlock = most_lds_bytes;
    properties.maxSharedMemoryPerMultiProcessor = most_lds_bytes;
    properties.maxThreadsPerBlock = most_threads_in_block;
    properties.maxThreadsPerMultiProcessor = 2048;
    for (int& threads : properties.maxThreadsDim) threads = most_threads_in_block;
    properties.maxGridSize[0] = settings().most_blocks;
    properties.maxGridSize[1] = properties.maxGridSize[2] = 65536;
    return properties;
}

int attribute_of(const hipDeviceProp_t& properties, hipDeviceAttribute_t attribute) {
    switch (attribute) {
        case hipDeviceAttributeAsicRevision: return properties.asicRevision;
        case hipDeviceAttributeWarpSize: return properties.warpSize;
        case hipDeviceAttributeMultiprocessorCount: return properties.multiProcessorCount;
        case hipDeviceAttributeMaxSharedMemoryPerBlock: return int(properties.sharedMemPerBlock);
        case hipDeviceAttributeMaxThreadsPerBlock: return properties.maxThreadsPerBlock;
        case hipDeviceAttributeMaxThreadsPerMultiProcessor: return properties.maxThreadsPerMultiProcessor;
        case hipDeviceAttributeMaxGridDimX: return properties.maxGridSize[0];
        default: fault("the device attribute {} is not emulated", int(attribute));
    }
}

}  // namespace

hipError_t hipGetDeviceCount(int* count) {
    return call([&] { *count = settings().gpus; });
}

hipError_t hipGetDevice(int* gpu) {
    return call([&] { *gpu = current_gpu(); });
}

hipError_t hipSetDevice(int gpu) {
    return call([&] {
        require_gpu(gpu);
        current_gpu() = gpu;
    });
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int gpu) {
    return call([&] { *properties = properties_of(gpu); });
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int gpu) {
    return call([&] { *value = attribute_of(properties_of(gpu), attribute); });
}

hipError_t hipDeviceGetPCIBusId(char* text, int length, int gpu) {
    return call([&] {
        require_gpu(gpu);
        std::snprintf(text, length, "0000:%02x:00.0", 0xc1 + gpu);
    });
}

hipError_t hipDeviceSynchronize() { return call(Stream::finish_all); }
