# The emulator: a HIP runtime that interprets a program's code for gfx90a or gfx942. Docs/emulator.md describes it.

find_program(ASHLAR_LLVM_CONFIG llvm-config-19 DOC "Of the LLVM whose disassembler the emulator uses")
if(ASHLAR_LLVM_CONFIG)
  execute_process(COMMAND ${ASHLAR_LLVM_CONFIG} --includedir OUTPUT_VARIABLE llvm_headers OUTPUT_STRIP_TRAILING_WHITESPACE)
  execute_process(COMMAND ${ASHLAR_LLVM_CONFIG} --link-shared --libfiles OUTPUT_VARIABLE llvm_library
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(NOT llvm_library OR NOT EXISTS ${llvm_headers}/llvm-c/Disassembler.h)
  message(STATUS "No emulator, which needs LLVM 19's headers and shared library (Debian's llvm-19-dev)")
  return()
endif()

add_library(emulator SHARED EXCLUDE_FROM_ALL)
ashlar_add_sources(emulator SOURCES
  settings.cpp
  memory/address_space.cpp memory/lds.cpp
  kernel/bundle.cpp kernel/code_object.cpp kernel/dispatch.cpp kernel/launch.cpp kernel/launch_log.cpp
  kernel/metadata.cpp
  hip/call.cpp hip/devices.cpp hip/events.cpp hip/launches.cpp hip/memory.cpp hip/modules.cpp hip/stream.cpp
  hip/streams.cpp)
target_sources(emulator PRIVATE
  isa/assembly.cpp isa/control_flow.cpp isa/cross_lane_moves.cpp isa/decoder.cpp isa/memory_accesses.cpp
  isa/operands.cpp isa/packed_arithmetic.cpp isa/register_indexing.cpp isa/scalar_arithmetic.cpp isa/two_over_pi.cpp
  isa/vector_comparisons.cpp isa/vector_integers.cpp isa/vector_reals.cpp)
target_compile_features(emulator PRIVATE cxx_std_20)
target_include_directories(emulator PRIVATE .)
target_include_directories(emulator SYSTEM PRIVATE ${llvm_headers} ${hip_INCLUDE_DIR})
target_link_libraries(emulator PRIVATE ${llvm_library} fmt::fmt Threads::Threads)
string(REGEX MATCH "^[^:;]+" first_gpu "${ashlar_gpu_targets}")
target_compile_definitions(emulator PRIVATE __HIP_PLATFORM_AMD__ EMULATOR_GPU="${first_gpu}")
# The loops over lanes must be vector code to be of use, and must round as the GPU's instructions do.
target_compile_options(emulator PRIVATE -O2 -march=native -mprefer-vector-width=512 -ffp-contract=off -fno-math-errno
                                        -fno-semantic-interposition -Wno-unused-command-line-argument)
ashlar_enable_warnings(emulator)

# It has the real runtime's name, so a program takes it from LD_LIBRARY_PATH, and a call that it lacks is an undefined
# symbol. The loader also asks for the names of the runtime's versions, but then accepts symbols that have none.
foreach(major RANGE 4 ${hip_VERSION_MAJOR})
  foreach(minor RANGE 9)
    string(APPEND versions "hip_${major}.${minor} {};\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT versions.map CONTENT "${versions}")
target_link_options(emulator PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/versions.map LINKER:-Bsymbolic)
set_target_properties(emulator PROPERTIES
  OUTPUT_NAME amdhip64 SOVERSION ${hip_VERSION_MAJOR} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/emulator)
