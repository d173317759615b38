#include "offload/launcher.hpp"

#include <algorithm>
#include <map>

#include "ashlar/device/memory/host_mirror.hpp"
#include "offload/openmp_device.hpp"
#include "offload/read_only_check.hpp"

namespace ashlar::c {
namespace {

/// Where a kernel finds its memory: in place, or in copies if it runs on the host of a GPU.
class KernelMemory {
public:
    KernelMemory(const Runtime& runtime, bool is_on_copies, std::span<const KernelOperand> operands)
        : runtime_(runtime), is_on_copies_(is_on_copies) {
        if (!is_on_copies) return;
        // Subfields of one field start at one address, and must share a copy.
        for (const KernelOperand& operand : operands)
            for (const KernelOperand::Part& part : operand.parts) {
                Copy& copy = copies_[part.block.start];
                copy.bytes = greater(copy.bytes, part.block.bytes);
            }
    }

    std::byte* address_of(const DeviceBlock& block) {
        if (!is_on_copies_) return block.start;
        Copy& copy = copies_[block.start];
        if (!copy.mirror) copy.mirror.emplace(runtime_, block.start, greater(copy.bytes, block.bytes));
        return copy.mirror->data();
    }

    template <class T>
    std::byte* address_of(const DeviceArray<T>& array) {
        return address_of({reinterpret_cast<std::byte*>(const_cast<T*>(array.data())), array.size() * sizeof(T)});
    }

    // Also what the kernel may only read, so that a mistake shows as it would on the device.
    void store() const {
        for (const auto& [start, copy] : copies_) copy.mirror->store();
    }

private:
    struct Copy {
        std::size_t bytes = 0;
        std::optional<detail::HostMirror> mirror;
    };

    const Runtime& runtime_;
    bool is_on_copies_;
    std::map<std::byte*, Copy> copies_;
};

// Appends its slots, and returns the address that they count from: the lowest of its parts'.
std::byte* gather_slots(const KernelOperand& operand, KernelMemory& memory, int origin,
                        std::vector<ashlar_slot>& slots) {
    std::vector<std::byte*> starts;
    starts.reserve(operand.parts.size());
    for (const KernelOperand::Part& part : operand.parts) starts.push_back(memory.address_of(part.block));
    std::byte* lowest = std::ranges::min(starts);
    for (std::size_t n = 0; n < starts.size(); ++n)
        for (ashlar_slot slot : operand.parts[n].slots) {
            slot.start += (starts[n] - lowest) / operand.value_bytes + origin;
            slots.push_back(slot);
        }
    return lowest;
}

}  // namespace

Launcher::Launcher(const char* label, const Runtime& runtime, const ashlar_kernel& kernel)
    : label_(label), runtime_(runtime), kernel_(kernel), is_on_copies_(gpu_build && is_offload_disabled()) {
    required(Named{kernel.routine, "kernel"});
    if (!gpu_build || is_on_copies_) return;
    const std::string problem =
        kernel.is_host_code ? "the compiler could not offload when Ashlar was configured; `ashlar doctor` says why"
                            : share_gpu_with_openmp(runtime);
    if (!problem.empty())
        detail::fail("kernel '{}' cannot run on the GPU: {}. OMP_TARGET_OFFLOAD=disabled runs it on the host, slowly",
                     label, problem);
}

void Launcher::run(const WorkTable& work, std::span<const KernelOperand> operands) const {
    if (operands.size() > ASHLAR_MOST_KERNEL_ARRAYS)
        detail::fail("kernel '{}' has {} fields, and the limit is {}; make several of them components of one", label_,
                     operands.size(), int{ASHLAR_MOST_KERNEL_ARRAYS});
    if (work.rounds().empty()) return;
    const ReadOnlyCheck check(label_, runtime_, operands);
    KernelMemory memory(runtime_, is_on_copies_, operands);
    std::vector<void*> arrays(1 + 2 * operands.size());
    std::vector<ashlar_slot> slots;
    std::vector<std::size_t> first_slots;
    for (std::size_t n = 0; n < operands.size(); ++n) {
        first_slots.push_back(slots.size());
        arrays[1 + 2 * n] = gather_slots(operands[n], memory, origin(), slots);
    }
    const DeviceArray<ashlar_slot> uploaded(runtime_, slots);
    for (std::size_t n = 0; n < operands.size(); ++n)
        arrays[2 + 2 * n] = memory.address_of(uploaded) + first_slots[n] * sizeof(ashlar_slot);
    for (const WorkTable::Round& round : work.rounds()) {
        arrays[0] = memory.address_of(round.table);
        call(round.piece_count, 1, arrays);
    }
    memory.store();
    check.finish();
}

void Launcher::run(std::span<const KernelBox> boxes, std::span<const KernelOperand> operands) const {
    run(WorkTable(runtime_, boxes, facts.geometry.dimensions, origin()), operands);
}

void Launcher::run(int count, std::span<const KernelOperand> operands) const {
    if (count == 0) return;
    const ReadOnlyCheck check(label_, runtime_, operands);
    KernelMemory memory(runtime_, is_on_copies_, operands);
    std::vector<void*> arrays;
    for (const KernelOperand& operand : operands) arrays.push_back(memory.address_of(operand.parts.front().block));
    constexpr int particles_in_a_share = 4096;
    call(count, particles_in_a_share, arrays);
    memory.store();
    check.finish();
}

// On the CPU a thread takes `share` passes of the loop at a time.
void Launcher::call(int count, int share, std::vector<void*> arrays) const {
    arrays.resize(1 + 2 * ASHLAR_MOST_KERNEL_ARRAYS);
    const auto call_for = [&](int first, int length) {
        ashlar_launch launch = facts;
        launch.first = first + origin();
        launch.last = launch.first + (length - 1);
        const InRoutine scope;
        pass_on(kernel_.routine(kernel_.context, &launch, arrays.data()));
    };
    detail::Device& device = runtime_.device();
    // A target region has a queue of its own. It has finished when the kernel returns, so one wait orders the two.
    device.wait();
    device.run_kernel(label_, [&] {
        if (gpu_build) return call_for(0, count);
        device.share_on_host(ceil_divide(count, share),
                             [&](int n) { call_for(n * share, lesser(share, count - n * share)); });
    });
}

}  // namespace ashlar::c
