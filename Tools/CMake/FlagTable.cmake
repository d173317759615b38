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

# Fortran kernels. A target of ashlar_enable_offload is compiled with these, and for a GPU also linked with them.
set(offload_archs ${ashlar_gpu_targets})
list(TRANSFORM offload_archs REPLACE "^([0-9]+).*" "sm_\\1")
list(SORT offload_archs COMPARE NATURAL)
list(JOIN offload_archs "," all_archs)
list(POP_FRONT offload_archs oldest_arch)
# The driver compiles gfortran's PTX for the GPU that it finds, and gfortran 12 knows none after sm_80.
set(ptx_level sm_80)
if(oldest_arch MATCHES "^sm_7.$")
  set(ptx_level sm_75)
endif()
ashlar_flag(OFFLOAD PLATFORM nvidia FORTRANS gfortran
  OFFLOAD "-fopenmp -fno-pie -no-pie -foffload=nvptx-none -foffload-options=-lm -foffload-options=-misa=${ptx_level}"
  WHY "target regions run on the GPU")
ashlar_flag(OFFLOAD_STACK PLATFORM nvidia FORTRANS gfortran
  OFFLOAD "-foffload-options=-msoft-stack-reserve-local=2048"
  WHY "a thread's routines have 128 bytes for their local arrays otherwise, and nothing checks that")
ashlar_flag(OFFLOAD PLATFORM amd FORTRANS gfortran UNTESTED
  OFFLOAD "-fopenmp -fno-pie -no-pie -foffload=amdgcn-amdhsa -foffload-options=-lm -foffload-options=-march=${oldest_arch}"
  WHY "target regions run on the GPU")
ashlar_flag(OFFLOAD PLATFORM cpu FORTRANS gfortran
  OFFLOAD "-foffload=disable"
  WHY "with -fopenmp, it would build target regions for any GPU whose compiler is installed")
foreach(row IN ITEMS "amd;FORTRANS;flang" "amd;FORTRANS;amdflang;UNTESTED" "nvidia;FORTRANS;flang;UNTESTED")
  ashlar_flag(OFFLOAD PLATFORM ${row} IF ashlar_flang_takes_addresses
    OFFLOAD "-fopenmp -fopenmp-version=52 --offload-arch=${all_archs}"
    WHY "target regions run on the GPU")
endforeach()
foreach(platform IN ITEMS amd nvidia)
  ashlar_flag(OFFLOAD PLATFORM ${platform} FORTRANS cray UNTESTED
    OFFLOAD "-homp"
    WHY "target regions run on the GPU of the craype-accel module")
endforeach()
ashlar_flag(OFFLOAD_INLINE FORTRANS gfortran
  OFFLOAD "-finline-limit=4000"
  WHY "on a GPU a kernel calls its routine for each point, and on the CPU a loop with a call is not vectorised")
ashlar_flag(OFFLOAD_MACROS FORTRANS gfortran
  MACROS "-ffree-line-length-none"
  WHY "ASHLAR_ON_DEVICE may grow a line past 132 characters")
ashlar_flag(OFFLOAD_MACROS FORTRANS cray UNTESTED
  MACROS "-F"
  WHY "ASHLAR_ON_DEVICE is expanded outside the preprocessor's own lines too")
ashlar_flag(OFFLOAD_CLAUSE FORTRANS gfortran
  CLAUSE is_device_ptr
  WHY "with has_device_addr, gfortran 12 runs at half speed or crashes")
ashlar_flag(OFFLOAD_CLAUSE FORTRANS flang amdflang cray other
  CLAUSE has_device_addr
  WHY "OpenMP's clause for arrays in device memory")

# Versions that other AMR codes warn of. Each range includes its start and not its end.
ashlar_flag(SLOW_ROCM PLATFORM amd ROCM 5.3 5.6 WARN "deposits particles at half speed")
ashlar_flag(OLD_ROCM PLATFORM amd ROCM 0 6.3.1 WARN "has a bug in its register allocation")
ashlar_flag(ROCM_7_0 PLATFORM amd ROCM 7.0 7.1 WARN "can generate wrong code")
ashlar_flag(ROCM_7_2_0 PLATFORM amd ROCM 7.2.0 7.2.1 WARN "has a compiler bug")
