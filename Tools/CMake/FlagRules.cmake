# Reads the rows of FlagTable.cmake. It needs no project, so `cmake -P` can ask what any toolchain would get.
#
# A row fits when each condition that it gives holds:
#   PLATFORM cpu|amd|nvidia      against ashlar_platform
#   COMPILERS <kind>...          ashlar_compiler: gcc, clang, amdclang, hipcc, cray or other
#   FORTRANS <kind>...           ashlar_fortran: gfortran, flang, amdflang, cray or other
#   BEFORE <version>             ashlar_compiler_version
#   ROCM <first> <end>           ashlar_rocm_version; if it has no patch level, every patch level must be in the range
#   PROCESSORS <pattern>         CMAKE_SYSTEM_PROCESSOR
#   IF <variable>
# It then adds its HOST, DEVICE, FORTRAN, OFFLOAD, MACROS or LINK flags, or its CLAUSE, to ashlar_<that>_flags and a line
# to ashlar_flag_report, or WARNs. A row marked ON_REQUEST never fits, so only an override takes it. UNTESTED says that
# the row follows the compiler's manual and has never met the compiler.
#
# ASHLAR_FLAG_<name> overrides it: ON takes the row for this platform whatever its other conditions; OFF drops it,
# passing UNDO where the toolchain has the flag itself; anything else is passed in its place.

set(ashlar_flag_kinds HOST DEVICE FORTRAN OFFLOAD MACROS CLAUSE LINK)
foreach(kind IN LISTS ashlar_flag_kinds)
  set(ashlar_${kind}_flags "")
endforeach()
set(ashlar_flag_report "")
set(ashlar_flag_names "")
set(ashlar_flags_taken "")

macro(ashlar_test_row)
  list(POP_FRONT row_ROCM first_rocm end_rocm)
  set(last_patch "${ashlar_rocm_version}")
  if(last_patch MATCHES "^[0-9]+[.][0-9]+$")
    string(APPEND last_patch .999)
  endif()
  set(fits ON)
  if(row_ON_REQUEST
     OR (row_COMPILERS AND NOT ashlar_compiler IN_LIST row_COMPILERS)
     OR (row_FORTRANS AND NOT ashlar_fortran IN_LIST row_FORTRANS)
     OR (row_BEFORE AND NOT ashlar_compiler_version VERSION_LESS row_BEFORE)
     OR (end_rocm AND (ashlar_rocm_version VERSION_LESS first_rocm OR NOT last_patch VERSION_LESS end_rocm))
     OR (row_PROCESSORS AND NOT CMAKE_SYSTEM_PROCESSOR MATCHES "${row_PROCESSORS}")
     OR (row_IF AND NOT ${row_IF}))
    set(fits OFF)
  endif()
endmacro()

function(ashlar_flag name)
  cmake_parse_arguments(PARSE_ARGV 1 row "ON_REQUEST;UNTESTED"
    "PLATFORM;BEFORE;PROCESSORS;IF;${ashlar_flag_kinds};UNDO;WARN;WHY" "COMPILERS;FORTRANS;ROCM")
  set(ashlar_flag_names ${ashlar_flag_names} ${name} PARENT_SCOPE)
  if(name IN_LIST ashlar_flags_taken OR (row_PLATFORM AND NOT row_PLATFORM STREQUAL ashlar_platform))
    return()
  endif()
  set(ASHLAR_FLAG_${name} AUTO CACHE STRING "AUTO, ON, OFF, or flags to pass instead: ${row_WHY}${row_WARN}")
  mark_as_advanced(ASHLAR_FLAG_${name})
  set(choice "${ASHLAR_FLAG_${name}}")
  set(flags "${row_HOST}${row_DEVICE}${row_FORTRAN}${row_OFFLOAD}${row_MACROS}${row_CLAUSE}${row_LINK}")
  ashlar_test_row()

  if(choice STREQUAL "AUTO")
    if(NOT fits)
      return()
    elseif(row_UNTESTED)
      string(APPEND row_WHY ", untested")
    endif()
  elseif(NOT choice)
    set(flags "")
    if(fits)
      set(flags "${row_UNDO}")
    endif()
    set(row_WARN "")
    set(row_WHY "turned off by ASHLAR_FLAG_${name}")
  elseif(choice MATCHES "^-" OR (row_CLAUSE AND choice MATCHES "_"))
    set(flags "${choice}")
    set(row_WHY "set by ASHLAR_FLAG_${name}")
  elseif(NOT choice MATCHES "^(ON|on|1|TRUE|YES)$")
    message(FATAL_ERROR "ASHLAR_FLAG_${name} is '${choice}'; it must be AUTO, ON, OFF, or flags that start with '-'")
  endif()

  if(row_WARN)
    message(WARNING "ROCm ${ashlar_rocm_version} ${row_WARN}; use another version if you can. "
                    "-DASHLAR_FLAG_${name}=OFF silences this.")
  endif()
  if(flags STREQUAL "")
    return()
  endif()
  foreach(kind IN LISTS ashlar_flag_kinds)
    if(DEFINED row_${kind})
      set(ashlar_${kind}_flags ${ashlar_${kind}_flags} "${flags}" PARENT_SCOPE)
    endif()
  endforeach()
  set(ashlar_flag_report ${ashlar_flag_report} "${name}: ${flags}  (${row_WHY})" PARENT_SCOPE)
  set(ashlar_flags_taken ${ashlar_flags_taken} ${name} PARENT_SCOPE)
endfunction()

include(${CMAKE_CURRENT_LIST_DIR}/FlagTable.cmake)

get_cmake_property(overrides VARIABLES)
list(FILTER overrides INCLUDE REGEX "^ASHLAR_FLAG_")
list(TRANSFORM overrides REPLACE "^ASHLAR_FLAG_" "")
list(REMOVE_ITEM overrides ${ashlar_flag_names})
if(overrides)
  list(GET overrides 0 unknown)
  list(REMOVE_DUPLICATES ashlar_flag_names)
  list(JOIN ashlar_flag_names ", " known)
  message(FATAL_ERROR "ASHLAR_FLAG_${unknown} names no flag; remove it with -UASHLAR_FLAG_${unknown}. "
                      "The names are ${known}.")
endif()
