# The compiler cache and precompiled headers, each of which must know of the other.

# Precompiled headers take a third off a first build. A cache that someone else set up may refuse to keep the objects.
set(ashlar_precompiles OFF)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(ashlar_precompiles ON)
endif()

if(PROJECT_IS_TOP_LEVEL)
  find_program(ASHLAR_CCACHE ccache)
  if(ASHLAR_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # ccache needs this sloppiness for precompiled headers. The depend mode saves a run of the preprocessor on each miss.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_DEPEND=1 ${ASHLAR_CCACHE})
    set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
  endif()
endif()

# ashlar_precompile_headers(<target> <header>...): these, and the commonest of the standard library.
function(ashlar_precompile_headers target)
  if(ashlar_precompiles)
    target_precompile_headers(${target} PRIVATE
      <algorithm> <chrono> <cmath> <filesystem> <functional> <map> <memory> <numeric> <optional> <span> <variant> ${ARGN})
  endif()
endfunction()
