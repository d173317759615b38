// planted MISTAKE made|mended runs a small HIP program with or without a mistake, and says if its result is right.

#include <cstdio>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include <hip/hip_runtime.h>

namespace {

constexpr int threads = 256;
constexpr std::size_t bytes = threads * sizeof(int);

void check(hipError_t status) {
    if (status != hipSuccess) throw std::runtime_error(hipGetErrorName(status));
}

int* device_ints(int value = -1) {
    int* values = nullptr;
    check(hipMalloc(&values, bytes));
    if (value >= 0) check(hipMemcpy(values, std::vector(threads, value).data(), bytes, hipMemcpyDefault));
    return values;
}

int on_host(const int* value) {
    check(hipGetLastError());
    int copy = 0;
    check(hipMemcpy(&copy, value, sizeof copy, hipMemcpyDefault));
    return copy;
}

__global__ void increment(int* values) { ++values[threadIdx.x]; }

__global__ void count_lanes(int* count, int lanes) {
    int mine = 1;
    for (int distance = lanes / 2; distance > 0; distance /= 2) mine += __shfl_down(mine, distance);
    if (threadIdx.x == 0) *count = mine;
}

bool shuffle(bool is_made) {
    int* count = device_ints();
    count_lanes<<<1, 64>>>(count, is_made ? 32 : 64);
    return on_host(count) == 64;
}

bool missing_wait(bool is_made) {
    int* pinned = nullptr;
    check(hipHostMalloc(&pinned, bytes));
    *pinned = 1;
    increment<<<1, 1>>>(pinned);
    if (!is_made) check(hipDeviceSynchronize());
    return *pinned == 2;
}

bool streams(bool is_made) {
    int* values = device_ints(1);
    hipStream_t writer = nullptr;
    hipEvent_t written = nullptr;
    check(hipStreamCreateWithFlags(&writer, hipStreamNonBlocking));
    check(hipEventCreate(&written));
    increment<<<1, 1, 0, writer>>>(values);
    check(hipEventRecord(written, writer));
    if (!is_made) check(hipStreamWaitEvent(nullptr, written, 0));
    return on_host(values) == 2;
}

// Three of its barriers can be left out. In the order in which wavefronts run, the result is right without the first,
// so only the check for races can find that.
__global__ void pass_on(int* values, int omitted) {
    __shared__ int passed[threads];
    __shared__ int total;
    const unsigned thread = threadIdx.x;
    passed[thread] = 1;
    if (thread == 0) total = 0;
    if (omitted != 1) __syncthreads();
    const int received = passed[thread / 2];
    if (omitted != 2) __syncthreads();
    passed[thread] = received + 1;
    __syncthreads();
    atomicAdd(&total, passed[thread]);
    if (omitted != 3) __syncthreads();
    values[thread] = total;
}

template <int Barrier>
bool barrier(bool is_made) {
    int* values = device_ints();
    pass_on<<<1, threads>>>(values, is_made ? Barrier : 0);
    return on_host(values) == 2 * threads;
}

__global__ void use_lds(int* value) {
    extern __shared__ int scratch[];
    scratch[threadIdx.x] = 1;
    __syncthreads();
    *value = scratch[0];
}

bool lds_size(bool is_made) {
    int* value = device_ints();
    use_lds<<<1, threads, bytes - (is_made ? 1 : 0)>>>(value);
    return on_host(value) == 1;
}

__global__ void continue_count(int* counts, unsigned first) {
    const unsigned n = first + blockIdx.x;
    counts[n + 1] = counts[n] + 1;
}

bool block_order(bool is_made) {
    int* counts = device_ints(0);
    if (is_made) continue_count<<<4, 1>>>(counts, 0);
    for (unsigned first = 0; first < 4 && !is_made; ++first) continue_count<<<1, 1>>>(counts, first);
    return on_host(counts + 4) == 4;
}

bool unwritten(bool is_made) {
    int* values = is_made ? device_ints() : device_ints(0);
    increment<<<1, 1>>>(values);
    return on_host(values) == 1;
}

bool overrun(bool is_made) {
    int* values = device_ints(1);
    increment<<<1, threads + (is_made ? 1 : 0)>>>(values);
    return on_host(values) == 2;
}

bool freed(bool is_made) {
    int* old = device_ints(1);
    check(hipFree(old));
    int* values = device_ints(1);
    increment<<<1, 1>>>(is_made ? old : values);
    return on_host(values) == 2;
}

bool host_pointer(bool is_made) {
    int value = 1;
    int* values = device_ints(1);
    increment<<<1, 1>>>(is_made ? &value : values);
    return on_host(values) == 2;
}

bool device_pointer(bool is_made) {
    int* values = device_ints(1);
    return (is_made ? *values : on_host(values)) == 1;
}

__global__ void use_rare_instruction(int* value, bool is_used) {
    if (is_used) asm volatile("v_cvt_pk_u16_u32 %0, %0, %0" : "+v"(*value));
}

bool instruction(bool is_made) {
    int* value = device_ints(1);
    use_rare_instruction<<<1, 1>>>(value, is_made);
    return on_host(value) == 1;
}

// The last error is asked for too late, which ROCm 6 punishes.
bool late_check(bool is_made) {
    int* values = device_ints(1);
    increment<<<1, 2048>>>(values);
    if (is_made) check(hipDeviceSynchronize());
    return hipGetLastError() != hipSuccess;
}

// An error is dealt with but not cleared, which ROCm 7 punishes.
bool stale_error(bool is_made) {
    void* vast = nullptr;
    if (hipMalloc(&vast, std::size_t{1} << 50) != hipSuccess && !is_made) static_cast<void>(hipGetLastError());
    increment<<<1, 1>>>(device_ints(1));
    return hipGetLastError() == hipSuccess;
}

}  // namespace

int main(int argc, char** argv) try {
    const std::map<std::string, bool (*)(bool)> mistakes{{"shuffle", shuffle},
                                                         {"wait", missing_wait},
                                                         {"streams", streams},
                                                         {"read_after_write", barrier<1>},
                                                         {"write_after_read", barrier<2>},
                                                         {"read_after_atomic", barrier<3>},
                                                         {"lds_size", lds_size},
                                                         {"block_order", block_order},
                                                         {"unwritten", unwritten},
                                                         {"overrun", overrun},
                                                         {"freed", freed},
                                                         {"host_pointer", host_pointer},
                                                         {"device_pointer", device_pointer},
                                                         {"instruction", instruction},
                                                         {"late_check", late_check},
                                                         {"stale_error", stale_error}};
    const std::vector<std::string> words(argv, argv + argc);
    std::puts(mistakes.at(words.at(1))(words.at(2) == "made") ? "right" : "wrong");
    return 0;
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
