# Finds the Fortran compiler, and describes it in the variables that FlagRules.cmake names.

set(ASHLAR_HAS_FORTRAN OFF)
set(ashlar_fortran "")
set(ashlar_fortran_text OFF)
# A parent project that wants Fortran has enabled it already.
if(ASHLAR_FORTRAN STREQUAL OFF OR (ASHLAR_FORTRAN STREQUAL AUTO AND NOT PROJECT_IS_TOP_LEVEL
                                   AND NOT CMAKE_Fortran_COMPILER_LOADED))
  return()
endif()

if(CMAKE_Fortran_COMPILER AND NOT CMAKE_Fortran_COMPILER_LOADED)
  find_program(ashlar_named_fortran ${CMAKE_Fortran_COMPILER} NO_CACHE)
else()
  include(CheckLanguage)
  check_language(Fortran)
  set(ashlar_named_fortran ${CMAKE_Fortran_COMPILER})
  if(NOT CMAKE_Fortran_COMPILER)
    unset(CMAKE_Fortran_COMPILER CACHE)  # so that one installed later is found
  endif()
endif()
if(NOT ashlar_named_fortran)
  if(ASHLAR_FORTRAN STREQUAL ON)
    message(FATAL_ERROR "ASHLAR_FORTRAN is ON, but no Fortran compiler was found. Install one, name it in "
                        "CMAKE_Fortran_COMPILER, or configure with -DASHLAR_FORTRAN=OFF.")
  endif()
  set(ashlar_fortran_text "OFF: no compiler was found")
  return()
endif()

get_directory_property(parent PARENT_DIRECTORY)
if(parent AND CMAKE_Fortran_COMPILER_LOADED)
  get_directory_property(parent_has_cxx DIRECTORY ${parent} DEFINITION CMAKE_CXX_COMPILER_LOADED)
  if(NOT parent_has_cxx)
    message(FATAL_ERROR "Ashlar is written in C++, so a project that links it must say "
                        "project(... LANGUAGES CXX Fortran).")
  endif()
endif()

enable_language(Fortran)
# CMake calls Classic Flang "Flang", and LLVM's "LLVMFlang". Either may be installed as flang or amdflang.
if(CMAKE_Fortran_COMPILER_ID STREQUAL "Flang")
  set(refusal "${CMAKE_Fortran_COMPILER} is Classic Flang, which lacks the Fortran 2018 that Ashlar's modules need")
  if(ASHLAR_FORTRAN STREQUAL ON)
    message(FATAL_ERROR "ASHLAR_FORTRAN is ON, but ${refusal}. In a new build folder, set CMAKE_Fortran_COMPILER to "
                        "Cray's ftn under PrgEnv-cray, gfortran, LLVM's Flang, or the amdflang of ROCm 7 or later.")
  endif()
  set(ashlar_fortran_text "OFF: ${refusal}")
  return()
endif()

# A compiler that may not manage the modules must not break the build of those who did not ask for them.
set(oldest_GNU 12)
set(oldest_LLVMFlang 19)
set(oldest ${oldest_${CMAKE_Fortran_COMPILER_ID}})
get_filename_component(fortran_name ${CMAKE_Fortran_COMPILER} NAME)
if(ASHLAR_FORTRAN STREQUAL AUTO AND (PROJECT_IS_TOP_LEVEL OR ASHLAR_INSTALL)
   AND (NOT oldest OR CMAKE_Fortran_COMPILER_VERSION VERSION_LESS oldest OR fortran_name MATCHES "^amd"))
  set(ashlar_fortran_text "OFF: ${CMAKE_Fortran_COMPILER} is untested, and -DASHLAR_FORTRAN=ON tries it")
  return()
endif()

set(ASHLAR_HAS_FORTRAN ON)
if(CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
  set(ashlar_fortran gfortran)
elseif(CMAKE_Fortran_COMPILER_ID STREQUAL "Cray")
  set(ashlar_fortran cray)
elseif(NOT CMAKE_Fortran_COMPILER_ID STREQUAL "LLVMFlang")
  set(ashlar_fortran other)
elseif(fortran_name MATCHES "^amdflang")
  set(ashlar_fortran amdflang)
else()
  set(ashlar_fortran flang)
endif()
set(ashlar_fortran_text "${ashlar_fortran} ${CMAKE_Fortran_COMPILER_VERSION} (${CMAKE_Fortran_COMPILER})")
set(ashlar_fortran_lacks_build_flags OFF)
if(NOT CMAKE_Fortran_FLAGS_RELEASE AND NOT CMAKE_Fortran_FLAGS_DEBUG)
  set(ashlar_fortran_lacks_build_flags ON)
endif()
set(ashlar_flang_takes_addresses OFF)  # Flang 19 silently ignores has_device_addr
if(CMAKE_Fortran_COMPILER_VERSION VERSION_GREATER_EQUAL 20)
  set(ashlar_flang_takes_addresses ON)
endif()

# Without the C library's list of vector functions, gfortran keeps to the scalar exp and sin. The flag that hides the
# list also hides its own modules, such as ieee_arithmetic.
if(ashlar_fortran STREQUAL "gfortran")
  execute_process(COMMAND ${CMAKE_Fortran_COMPILER} -print-file-name=finclude OUTPUT_VARIABLE ashlar_gfortran_modules
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()

# The compiler's runtime, for a program that a C++ compiler links in a project with no Fortran enabled. CMake has asked
# the compiler what it links: Flang's libraries have had three names so far. One of them held `main`.
set(ashlar_fortran_runtime "")
set(runtime_names ${CMAKE_Fortran_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM runtime_names ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES} Fortran_main)
list(REMOVE_DUPLICATES runtime_names)
foreach(name IN LISTS runtime_names)
  unset(library)
  find_library(library ${name} PATHS ${CMAKE_Fortran_IMPLICIT_LINK_DIRECTORIES} NO_DEFAULT_PATH NO_CACHE)
  if(NOT library)
    set(library ${name})
  endif()
  list(APPEND ashlar_fortran_runtime ${library})
endforeach()
