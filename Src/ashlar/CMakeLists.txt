configure_file(base/config.hpp.in include/ashlar/base/config.hpp)
list(JOIN ashlar_summary "\n" summary_text)
configure_file(base/support/build_summary.cpp.in build_summary.cpp @ONLY)

# Lets a static library be linked into a shared one. Compilers would then assume that another library may replace any
# of its functions, and stop inlining them, unless told otherwise.
function(ashlar_make_position_independent target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    ashlar_host_flags(${target} PRIVATE -fno-semantic-interposition)
  endif()
  # Older versions of CMake do not know Flang's flag.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-fno-semantic-interposition>
                                           $<$<COMPILE_LANG_AND_ID:Fortran,LLVMFlang>:-fPIC>)
endfunction()

function(ashlar_add_library name)
  add_library(ashlar_${name})
  add_library(ashlar::${name} ALIAS ashlar_${name})
  set_target_properties(ashlar_${name} PROPERTIES EXPORT_NAME ${name} VERSION ${PROJECT_VERSION})
  target_include_directories(ashlar_${name} PUBLIC
    "$<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CXX,CUDA>:${PROJECT_SOURCE_DIR}/Src;${PROJECT_BINARY_DIR}/Src/ashlar/include>>"
    "$<INSTALL_INTERFACE:$<$<COMPILE_LANGUAGE:CXX,CUDA>:$<INSTALL_PREFIX>/${CMAKE_INSTALL_INCLUDEDIR}>>")
  target_link_libraries(ashlar_${name} PUBLIC ashlar_backend PRIVATE fmt::fmt)
  # Without it, fmt 9 does not parse under nvcc in C++20.
  target_compile_definitions(ashlar_${name} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:FMT_USE_CONSTEXPR=1>)
  ashlar_compile_as_plain_cxx(ashlar_${name})
  ashlar_make_position_independent(ashlar_${name})
  ashlar_enable_warnings(ashlar_${name})
  ashlar_precompile_headers(ashlar_${name} <fmt/format.h> <ashlar/mesh/field.hpp>)
endfunction()

ashlar_add_library(mesh)
ashlar_add_sources(ashlar_mesh
  SOURCES
    base/box.cpp base/expression/expression.cpp base/expression/parser.cpp base/expression/tokens.cpp
    base/inputs.cpp base/inputs/amrex_keys.cpp base/inputs/command_line.cpp base/inputs/file.cpp
    base/inputs/includes.cpp base/inputs/keys.cpp base/inputs/numbers.cpp base/inputs/unread.cpp
    base/inputs/syntax.cpp base/inputs/values.cpp base/numerics/box_lists.cpp base/numerics/exact_sum.cpp
    base/support/names.cpp base/support/numbering.cpp base/support/stopwatch.cpp base/support/units.cpp
    comm/communicator.cpp comm/transport/transport.cpp comm/transport/watchdog.cpp
    device/algorithms.cpp device/crash_reporter.cpp device/lookup_table.cpp device/runtime.cpp
    device/launch/accumulated.cpp device/backend/device.cpp device/fft/library.cpp
    device/diagnostics/floating_point_traps.cpp device/diagnostics/kernel_log.cpp device/diagnostics/profiler.cpp
    device/launch/patch.cpp device/launch/reduction.cpp device/launch/team_size.cpp device/launch/thread_pool.cpp
    device/launch/threads.cpp device/launch/tile_shapes.cpp device/launch/work_list.cpp
    device/memory/allocation.cpp device/memory/host_mirror.cpp device/memory/memory_pool.cpp
    geometry/coordinates.cpp geometry/geometry.cpp geometry/ratio.cpp geometry/region.cpp geometry/tiling.cpp
    geometry/axes/crossing.cpp geometry/axes/domain_check.cpp geometry/axes/extent.cpp geometry/axes/stretching.cpp)
target_sources(ashlar_mesh PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/build_summary.cpp base/numerics/square_root.cpp)
set_source_files_properties(base/numerics/square_root.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-math-errno> SKIP_PRECOMPILE_HEADERS ON)
target_sources(ashlar_mesh PRIVATE device/fft/has_library.cpp)
set_source_files_properties(device/fft/has_library.cpp PROPERTIES
  COMPILE_DEFINITIONS ASHLAR_HAS_FFT=$<IF:$<BOOL:${ASHLAR_HAS_FFT}>,true,false> SKIP_PRECOMPILE_HEADERS ON)

ashlar_add_library(multigrid)
target_link_libraries(ashlar_multigrid PUBLIC ashlar::mesh)
# Here, so that a program which does without the solvers has no library for transforms, nor its licence.
target_sources(ashlar_multigrid PRIVATE device/fft/${ashlar_fft_backend}.cpp)
target_link_libraries(ashlar_multigrid PRIVATE ${ashlar_fft_library})
if(ashlar_fft_backend STREQUAL fftw)
  target_include_directories(ashlar_multigrid SYSTEM PRIVATE ${ASHLAR_FFTW_INCLUDE_DIR})
endif()

ashlar_add_library(particles)
target_link_libraries(ashlar_particles PUBLIC ashlar::mesh)

ashlar_add_library(simulation)
target_link_libraries(ashlar_simulation PUBLIC ashlar::mesh ashlar::particles)

add_library(ashlar_ashlar INTERFACE)
add_library(ashlar::ashlar ALIAS ashlar_ashlar)
set_target_properties(ashlar_ashlar PROPERTIES EXPORT_NAME ashlar)
target_link_libraries(ashlar_ashlar INTERFACE ashlar::simulation ashlar::multigrid)

if(ASHLAR_HAS_MPI)
  target_sources(ashlar_mesh PRIVATE comm/mpi/mpi_facts.cpp comm/mpi/mpi_transport.cpp)
  set_source_files_properties(comm/mpi/mpi_facts.cpp comm/mpi/mpi_transport.cpp PROPERTIES
    COMPILE_DEFINITIONS "OMPI_SKIP_MPICXX;MPICH_SKIP_MPICXX")
  target_link_libraries(ashlar_mesh PRIVATE MPI::MPI_CXX)
else()
  target_sources(ashlar_mesh PRIVATE comm/mpi/without_mpi.cpp)
endif()

if(ASHLAR_BACKEND STREQUAL CPU)
  target_sources(ashlar_mesh PRIVATE device/backend/backend_cpu.cpp device/backend/primitives_cpu.cpp)
else()
  ashlar_add_sources(ashlar_mesh SOURCES device/backend/backend_gpu.cpp device/backend/launch_queue.cpp
                     KERNELS device/backend/gpu_checks.cpp device/backend/primitives_gpu.cpp
                             device/backend/small_copies.cpp device/launch/patch_cutter.cpp)
endif()

target_link_libraries(ashlar_mesh PRIVATE Threads::Threads)
if(ASHLAR_HAS_OPENMP)
  target_link_libraries(ashlar_mesh PRIVATE OpenMP::OpenMP_CXX)
endif()

if(ashlar_platform STREQUAL "amd")
  target_link_libraries(ashlar_mesh PRIVATE $<BUILD_INTERFACE:roc::rocprim>)
  # Ranges for profilers. rocprofv3 sees only those of rocprofiler-sdk's library, which replaces roctracer's.
  set(roctx_libraries rocprofiler-sdk-roctx roctx64)
  set(roctx_headers rocprofiler-sdk-roctx/roctx.h roctracer/roctx.h)
  foreach(library header IN ZIP_LISTS roctx_libraries roctx_headers)
    find_library(roctx_${library} ${library} HINTS ${hip_LIB_INSTALL_DIR} NO_CACHE)
    if(roctx_${library} AND EXISTS ${hip_INCLUDE_DIR}/${header})
      set_property(SOURCE device/backend/backend_gpu.cpp PROPERTY COMPILE_DEFINITIONS "ASHLAR_ROCTX_HEADER=<${header}>")
      target_link_libraries(ashlar_mesh PRIVATE ${roctx_${library}})
      break()
    endif()
  endforeach()
endif()

foreach(layer mesh formula amr bodies fft linear multigrid particles io sim)
  add_subdirectory(${layer})
endforeach()
