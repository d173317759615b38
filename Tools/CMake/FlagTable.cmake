# Every compiler flag that Ashlar injects, into its own code and its users', and why. FlagRules.cmake says how a row
# is read. Of several rows with one name, the first that fits is taken.

# Inlining on AMD GPUs, which only old toolchains need: newer ones can take many times the memory to compile with it.
# Cray's wrapper gets these flags from nowhere else.
ashlar_flag(NO_DEVICE_CALLS PLATFORM amd COMPILERS cray BEFORE 18
  DEVICE "-mllvm -amdgpu-function-calls=false"
  WHY "calls need scratch memory, and make Cray CC 13 fail to 'scavenge a register' in large kernels")
ashlar_flag(EARLY_INLINE PLATFORM amd COMPILERS cray BEFORE 18
  DEVICE "-mllvm -amdgpu-early-inline-all=true"
  WHY "inlines before optimising, which alone does not cure that failure")
# An old ROCm's hipcc and hip::device pass them too, so turning one off takes its opposite.
ashlar_flag(NO_DEVICE_CALLS PLATFORM amd COMPILERS hipcc amdclang clang ROCM 0 6.2
  DEVICE "-mllvm -amdgpu-function-calls=false" UNDO "-mllvm -amdgpu-function-calls=true"
  WHY "calls need scratch memory, and this ROCm expects kernels to make none")
ashlar_flag(EARLY_INLINE PLATFORM amd COMPILERS hipcc amdclang clang ROCM 0 6.2
  DEVICE "-mllvm -amdgpu-early-inline-all=true" UNDO "-mllvm -amdgpu-early-inline-all=false"
  WHY "inlines before optimising, as this ROCm expects")

# Ashlar has no floating-point atomics of its own, so this is only for users' kernels.
ashlar_flag(HARDWARE_ATOMICS PLATFORM amd ON_REQUEST
  DEVICE "-munsafe-fp-atomics"
  WHY "a floating-point atomicAdd in one instruction, which silently does nothing on pinned or managed memory")

ashlar_flag(WRONG_SIDE PLATFORM amd
  DEVICE "-Werror=gpu-maybe-wrong-side"
  WHY "a kernel that captures 'this' would follow a host pointer")

ashlar_flag(KERNEL_LAMBDAS PLATFORM nvidia
  DEVICE "--extended-lambda --expt-relaxed-constexpr --Werror=ext-lambda-captures-this"
  WHY "kernels are lambdas that use the standard library's constexpr functions, and must not capture 'this'")

# The same bits.
ashlar_flag(HOST_CONTRACTION
  HOST "-ffp-contract=off"
  WHY "the vector part of a loop must round as its remainder does")
ashlar_flag(DEVICE_CONTRACTION PLATFORM amd IF ASHLAR_STRICT_FP
  DEVICE "-ffp-contract=off"
  WHY "the GPU must round as the CPU does, in every unrolled copy of a kernel")
ashlar_flag(DEVICE_CONTRACTION PLATFORM nvidia IF ASHLAR_STRICT_FP
  DEVICE "--fmad=false"
  WHY "the GPU must round as the CPU does, in every unrolled copy of a kernel")

# g++ needs nothing: -ftrapping-math is its default.
ashlar_flag(TRAP_SAFE COMPILERS hipcc amdclang clang cray IF ASHLAR_TRAP_SAFE
  HOST "-ffp-exception-behavior=maytrap"
  WHY "otherwise a guarded division may be hoisted, and trap, but this stops vectorisation")

ashlar_flag(QUIET_LOOPS PLATFORM cpu COMPILERS hipcc amdclang clang cray
  HOST "-Wno-pass-failed"
  WHY "every kernel's loop is offered to the vectoriser, and not all can be taken")

ashlar_flag(NATIVE IF ASHLAR_NATIVE
  HOST "-march=native"
  WHY "uses all of this processor's instructions")
ashlar_flag(WIDE_VECTORS IF ASHLAR_NATIVE PROCESSORS "x86_64|AMD64"
  HOST "-mprefer-vector-width=512"
  WHY "kernels repay the full width of AVX-512")

ashlar_flag(GPU_TRANSPORT PLATFORM amd COMPILERS hipcc amdclang clang IF ashlar_cray_gpu_transport
  LINK "-Wl,--push-state,--no-as-needed ${ashlar_cray_gpu_transport} -Wl,--pop-state"
  WHY "GPU-aware Cray MPICH needs its transport layer, which only Cray's wrapper links by itself")

# Fortran files. As above, a loop's vector part must round as its remainder does, and nothing may be reordered.
ashlar_flag(FORTRAN_SAME_BITS FORTRANS gfortran
  FORTRAN "-ffp-contract=off -nostdinc -fintrinsic-modules-path=${ashlar_gfortran_modules}"
  WHY "no fused multiply-add, and no vector versions of exp and sin")
ashlar_flag(FORTRAN_SAME_BITS FORTRANS flang
  FORTRAN "-ffp-contract=off"
  WHY "no fused multiply-add")
ashlar_flag(FORTRAN_SAME_BITS FORTRANS amdflang UNTESTED
  FORTRAN "-ffp-contract=off"
  WHY "no fused multiply-add")
ashlar_flag(FORTRAN_SAME_BITS FORTRANS cray UNTESTED
  FORTRAN "-hfp0"
  WHY "no fused multiply-add, and no reordered arithmetic")

# Flang needs nothing: its local arrays are on the stack.
ashlar_flag(FORTRAN_THREADS FORTRANS gfortran
  FORTRAN "-frecursive"
  WHY "routines for tiles run on several threads, which must not share large local arrays")
ashlar_flag(FORTRAN_THREADS FORTRANS cray UNTESTED
  FORTRAN "-eR"
  WHY "routines for tiles run on several threads, which must not share local variables")

foreach(fortrans IN ITEMS "flang" "amdflang;UNTESTED")
  ashlar_flag(FORTRAN_BUILD_TYPE FORTRANS ${fortrans} IF ashlar_fortran_lacks_build_flags
    FORTRAN "$<IF:$<CONFIG:Debug>,-g,-O3>"
    WHY "this CMake gives Flang no flags for the build type")
endforeach()

foreach(fortrans IN ITEMS "gfortran;flang" "amdflang;UNTESTED")
  ashlar_flag(FORTRAN_NATIVE FORTRANS ${fortrans} IF ASHLAR_NATIVE
    FORTRAN "-march=native"
    WHY "uses all of this processor's instructions")
endforeach()
ashlar_flag(FORTRAN_WIDE_VECTORS FORTRANS gfortran IF ASHLAR_NATIVE PROCESSORS "x86_64|AMD64"
  FORTRAN "-mprefer-vector-width=512"
  WHY "loops repay the full width of AVX-512")

ashlar_flag(FORTRAN_CHECKS FORTRANS gfortran IF ASHLAR_CHECKED
  FORTRAN "-fcheck=bounds,pointer"
  WHY "a tile's arrays have the bounds that its routine declared, so this catches too small a reach")

# Versions that other AMR codes warn of. Each range includes its start and not its end.
ashlar_flag(SLOW_ROCM PLATFORM amd ROCM 5.3 5.6 WARN "deposits particles at half speed")
ashlar_flag(OLD_ROCM PLATFORM amd ROCM 0 6.3.1 WARN "has a bug in its register allocation")
ashlar_flag(ROCM_7_0 PLATFORM amd ROCM 7.0 7.1 WARN "can generate wrong code")
ashlar_flag(ROCM_7_2_0 PLATFORM amd ROCM 7.2.0 7.2.1 WARN "has a compiler bug")
