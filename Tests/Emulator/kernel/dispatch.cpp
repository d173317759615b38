#include "kernel/dispatch.hpp"

#include <algorithm>
#include <cfenv>

#include <llvm/Demangle/Demangle.h>

#include "isa/register_indexing.hpp"
#include "memory/address_space.hpp"
#include "memory/lds.hpp"
#include "settings.hpp"

namespace emulator {
namespace {

using namespace llvm::amdhsa;
using State = Wavefront::State;

// HIP's usual limit, for a kernel whose calls the compiler could not follow.
constexpr uint32_t dynamic_stack_bytes = 1024;

struct ComputeUnit {
    std::array<Wavefront, most_threads_in_block / lanes> wavefronts;
    Lds lds;
    uint64_t instructions = 0;
};

// The start of HSA's description of a launch, in which older code finds its sizes.
struct DispatchPacket {
    uint32_t header = 0;
    std::array<uint16_t, 4> threads_in_block{};
    Extent threads_in_grid{};
    uint32_t scratch_bytes = 0;
    uint32_t lds_bytes = 0;
    std::array<uint64_t, 4> rest{};
};

// While this lives, kernels may read the memory.
class Loan {
public:
    Loan(void* start, std::size_t bytes) : start_(start) { the<AddressSpace>().lend(start, bytes); }
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() { the<AddressSpace>().take_back(start_); }

private:
    void* start_;
};

// The program may have turned on traps or another rounding for the host, and must not see the flags of a kernel.
class DefaultArithmetic {
public:
    DefaultArithmetic() {
        std::fegetenv(&programs_);
        std::fesetenv(FE_DFL_ENV);
    }
    DefaultArithmetic(const DefaultArithmetic&) = delete;
    DefaultArithmetic& operator=(const DefaultArithmetic&) = delete;
    ~DefaultArithmetic() { std::fesetenv(&programs_); }

private:
    std::fenv_t programs_{};
};

void require_ieee_arithmetic(const kernel_descriptor_t& descriptor) {
    constexpr uint32_t keeps_denormals =
        COMPUTE_PGM_RSRC1_FLOAT_DENORM_MODE_32 | COMPUTE_PGM_RSRC1_FLOAT_DENORM_MODE_16_64;
    constexpr uint32_t rounding = COMPUTE_PGM_RSRC1_FLOAT_ROUND_MODE_32 | COMPUTE_PGM_RSRC1_FLOAT_ROUND_MODE_16_64;
    if ((descriptor.compute_pgm_rsrc1 & (keeps_denormals | rounding)) != keeps_denormals)
        fault("only rounding to nearest, with denormal numbers, is emulated");
}

Extent place_in(Extent extent, uint64_t number) {
    return {uint32_t(number % extent[0]), uint32_t(number / extent[0] % extent[1]),
            uint32_t(number / extent[0] / extent[1])};
}

// The descriptor says what the kernel expects in its first scalar registers, which come in this order.
void set_scalar_registers(Wavefront& wave, const Launch& launch, const DispatchPacket& packet, Extent block) {
    const kernel_descriptor_t& descriptor = launch.kernel->descriptor;
    wave.s.fill(~0U);
    int next = 0;
    const auto offer = [&](int property, uint64_t value, int registers) {
        if ((descriptor.kernel_code_properties & property) == 0) return;
        wave.set_pair(next, value);
        next += registers;
    };
    offer(KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER, 0, 4);
    offer(KERNEL_CODE_PROPERTY_ENABLE_SGPR_DISPATCH_PTR, address_of(&packet), 2);
    offer(KERNEL_CODE_PROPERTY_ENABLE_SGPR_QUEUE_PTR, 0, 2);
    offer(KERNEL_CODE_PROPERTY_ENABLE_SGPR_KERNARG_SEGMENT_PTR, address_of(launch.arguments.data()), 2);

    next = AMDHSA_BITS_GET(descriptor.compute_pgm_rsrc2, COMPUTE_PGM_RSRC2_USER_SGPR_COUNT);
    for (int axis = 0; axis < 3; ++axis)
        if ((descriptor.compute_pgm_rsrc2 & COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_X << axis) != 0)
            wave.s[next++] = block[axis];
}

class Dispatcher {
public:
    explicit Dispatcher(Launch& launch)
        : launch_(launch),
          unit_(the<ComputeUnit>()),
          threads_(uint32_t(product(launch.threads))),
          wavefronts_(unit_.wavefronts.data(), (threads_ + lanes - 1) / lanes),
          arguments_loan_(launch.arguments.data(), launch.arguments.size()),
          packet_loan_(&packet_, sizeof packet_) {
        const kernel_descriptor_t& descriptor = launch.kernel->descriptor;
        const bool has_stack = (descriptor.kernel_code_properties & KERNEL_CODE_PROPERTY_USES_DYNAMIC_STACK) != 0;
        packet_.scratch_bytes = descriptor.private_segment_fixed_size + (has_stack ? dynamic_stack_bytes : 0);
        packet_.lds_bytes = uint32_t(launch.lds_bytes());
        for (int axis = 0; axis < 3; ++axis) {
            packet_.threads_in_block[axis] = uint16_t(launch.threads[axis]);
            packet_.threads_in_grid[axis] = launch.threads[axis] * launch.blocks[axis];
        }
        // A thread finds its three indices in ten bits each of its first register.
        for (uint32_t thread = 0; thread < threads_; ++thread) {
            const Extent at = place_in(launch.threads, thread);
            thread_indices_[thread / lanes][thread % lanes] = at[0] | at[1] << 10 | at[2] << 20;
        }
    }

    void run_block(Extent block) {
        unit_.lds.reset(launch_.lds_bytes(), settings().races && wavefronts_.size() > 1);
        for (std::size_t n = 0; n < wavefronts_.size(); ++n) start(int(n), block);
        while (count(State::ended) < std::ssize(wavefronts_)) {
            for (std::size_t n = 0; n < wavefronts_.size(); ++n)
                run_for_a_while(wavefronts_[settings().reverse ? wavefronts_.size() - 1 - n : n]);
            if (count(State::sleeping) > 0) {
                wake(State::sleeping);
            } else if (count(State::at_barrier) > 0) {
                unit_.lds.pass_barrier();
                wake(State::at_barrier);
            }
        }
    }

private:
    void start(int number, Extent block) {
        Wavefront& wave = wavefronts_[number];
        wave.number = number;
        wave.state = State::running;
        wave.indexed_operands = 0;
        wave.pc = launch_.kernel->entry;
        wave.lds = &unit_.lds;
        wave.scratch.assign(std::size_t{lanes} * packet_.scratch_bytes, std::byte{poison});
        set_scalar_registers(wave, launch_, packet_, block);
        wave.v[0] = thread_indices_[number];
        const uint32_t left = threads_ - number * lanes;
        wave.set_pair(exec_register, left >= lanes ? all_lanes : (uint64_t{1} << left) - 1);
    }

    // One that spins on another wavefront's progress is put to sleep in the end, so that the other gets its turn.
    void run_for_a_while(Wavefront& wave) {
        constexpr int longest_turn = 1 << 16;
        CodeObject& code = *launch_.kernel->code;
        int done = 0;
        for (; wave.state == State::running && done < longest_turn; ++done) {
            const Instruction& instruction = code.instruction_at(wave.pc);
            wave.pc += instruction.size;
            try {
                (wave.indexed_operands == 0 ? instruction.execute : execute_indexed)(wave, instruction);
            } catch (const Fault& cause) {
                fault("{}\n  at {}\n  in wavefront {}", cause.what(), instruction.text, wave.number);
            }
        }
        if (wave.state == State::running) wave.state = State::sleeping;
        unit_.instructions += done;
    }

    [[nodiscard]] std::ptrdiff_t count(State state) const {
        return std::ranges::count(wavefronts_, state, &Wavefront::state);
    }

    void wake(State from) {
        for (Wavefront& wave : wavefronts_)
            if (wave.state == from) wave.state = State::running;
    }

    const Launch& launch_;
    ComputeUnit& unit_;
    uint32_t threads_;
    std::span<Wavefront> wavefronts_;
    std::array<Register, most_threads_in_block / lanes> thread_indices_{};
    DispatchPacket packet_;
    Loan arguments_loan_;
    Loan packet_loan_;
};

}  // namespace

void dispatch(Launch& launch) {
    const DefaultArithmetic arithmetic;
    const Kernel& kernel = *launch.kernel;
    // rocPRIM's scans wait for the blocks before their own, which hardware starts first.
    const bool reverse = settings().reverse && kernel.name.find("rocprim") == std::string::npos;
    const uint64_t blocks = product(launch.blocks);
    Extent block{};
    try {
        require_ieee_arithmetic(kernel.descriptor);
        Dispatcher dispatcher(launch);
        for (uint64_t n = 0; n < blocks; ++n) {
            block = place_in(launch.blocks, reverse ? blocks - 1 - n : n);
            dispatcher.run_block(block);
        }
    } catch (const Fault& cause) {
        fault("{}\n  in block ({}, {}, {}) of {}", cause.what(), block[0], block[1], block[2],
              llvm::demangle(kernel.name));
    }
}

uint64_t instructions_executed() { return the<ComputeUnit>().instructions; }

}  // namespace emulator
