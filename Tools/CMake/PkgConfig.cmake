# The pkg-config files ashlar, ashlar-fortran and ashlar-offload, for programs that are built by Make.

# Appends to `found` what a linker needs for the items, each before whatever it depends on.
function(ashlar_linker_words)
  foreach(item IN LISTS ARGN)
    string(REGEX REPLACE "^\\$<(LINK_ONLY|BUILD_INTERFACE):(.*)>$" "\\2" item "${item}")
    if(NOT TARGET "${item}")
      if(item MATCHES "^[-/]")
        list(APPEND found "${item}")
      elseif(item MATCHES "^[A-Za-z0-9_+.-]+$")
        list(APPEND found "-l${item}")
      endif()
      continue()
    endif()
    get_target_property(type ${item} TYPE)
    get_target_property(is_imported ${item} IMPORTED)
    if(NOT type STREQUAL "INTERFACE_LIBRARY" AND is_imported)
      list(APPEND found $<TARGET_LINKER_FILE:${item}>)
    elseif(NOT type STREQUAL "INTERFACE_LIBRARY")
      list(APPEND found -l$<TARGET_LINKER_FILE_BASE_NAME:${item}>)
    endif()
    get_property(dependencies TARGET ${item} PROPERTY INTERFACE_LINK_LIBRARIES)
    ashlar_linker_words(${dependencies})
  endforeach()
  set(found "${found}" PARENT_SCOPE)
endfunction()

# ashlar_pkg_config(<name> <description> [REQUIRES <name>] CFLAGS <flags>... LIBS <flags>...)
function(ashlar_pkg_config name description)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "REQUIRES" "CFLAGS;LIBS")
  list(JOIN arg_CFLAGS " " cflags)
  list(JOIN arg_LIBS " " libs)
  file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  set(file ${PROJECT_BINARY_DIR}/pkgconfig/$<CONFIG>/${name}.pc)
  file(GENERATE OUTPUT ${file} CONTENT "libdir=\${pcfiledir}/..
includedir=\${libdir}/${to_headers}

Name: ${name}
Description: ${description}
Version: ${PROJECT_VERSION}
Requires: ${arg_REQUIRES}
Cflags: ${cflags}
Libs: -L\${libdir} ${libs}
")
  install(FILES ${file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

block(SCOPE_FOR VARIABLES)
  set(found "")
  ashlar_linker_words(ashlar_c)
  # Any compiler may link, so the C++ runtime is named too. --hip-link is only for clang's driver.
  set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(FILTER cxx_runtime INCLUDE REGEX "c\\+\\+|^m$")
  ashlar_linker_words(${cxx_runtime})
  list(FILTER found EXCLUDE REGEX "^--(hip-link|offload-arch)")
  list(REVERSE found)  # so that the last mention of each stays
  list(REMOVE_DUPLICATES found)
  list(REVERSE found)
  get_property(options TARGET ashlar_backend PROPERTY INTERFACE_LINK_OPTIONS)
  list(TRANSFORM options REPLACE "^SHELL:" "")
  list(APPEND found ${options})
  if(BUILD_SHARED_LIBS)
    list(APPEND found "-Wl,-rpath,\${libdir}")
  endif()

  ashlar_pkg_config(ashlar "Ashlar, for C" CFLAGS "-I\${includedir}" -ffp-contract=off LIBS ${found})
  if(ASHLAR_HAS_FORTRAN)
    # It does not require ashlar, whose flags another language's compiler might refuse.
    ashlar_pkg_config(ashlar-fortran "Ashlar, for Fortran"
      CFLAGS "-I\${libdir}/ashlar/modules" ${ashlar_FORTRAN_flags} LIBS -lashlar_fortran ${found})
    # pkg-config does not escape parentheses, and Make hands its output to a shell. So a macro that has some goes into a
    # response file, which the compiler reads itself.
    set(macro "-DASHLAR_ON_DEVICE=${ashlar_offload_clause}")
    if(macro MATCHES "[()]")
      file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/pkgconfig/on_device.flags CONTENT "${macro}\n")
      install(FILES ${PROJECT_BINARY_DIR}/pkgconfig/on_device.flags DESTINATION ${CMAKE_INSTALL_LIBDIR}/ashlar/offload)
      set(macro "@\${libdir}/ashlar/offload/on_device.flags")
    endif()
    ashlar_pkg_config(ashlar-offload "Ashlar, for Fortran with kernels" REQUIRES ashlar-fortran
      CFLAGS "-I\${libdir}/ashlar/offload" ${ashlar_OFFLOAD_flags} ${ashlar_MACROS_flags} ${macro}
      LIBS ${ashlar_OFFLOAD_flags} -lashlar_offload)
  endif()
endblock()
