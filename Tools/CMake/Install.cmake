# `cmake --install` and `cpack`. Nothing that is installed names the prefix, so it can be moved.

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ashlar)

file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(ashlar_command PROPERTIES INSTALL_RPATH $ORIGIN/${to_libraries})
set(libraries ashlar_mesh ashlar_multigrid ashlar_particles ashlar_simulation ashlar_c)
if(ASHLAR_HAS_FORTRAN)
  list(APPEND libraries ashlar_fortran ashlar_offload)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/Src/Fortran/modules ${PROJECT_BINARY_DIR}/Src/Fortran/offload/offload
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/ashlar)
endif()
set_target_properties(${libraries} PROPERTIES INSTALL_RPATH $ORIGIN)
set_target_properties(ashlar_command ${libraries} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS ashlar_backend ashlar_ashlar ${libraries} EXPORT ashlar)
install(TARGETS ashlar_command)
# The public headers, and the internal ones that they include.
set(pending ashlar/ashlar.hpp)
set(installed ashlar/base/config.hpp)
while(pending)
  list(POP_FRONT pending header)
  if(NOT header IN_LIST installed)
    list(APPEND installed ${header})
    cmake_path(GET header PARENT_PATH folder)
    install(FILES Src/${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/${folder})
    file(STRINGS Src/${header} includes REGEX "^#include \"ashlar/")
    list(TRANSFORM includes REPLACE ".*\"(.+)\".*" "\\1")
    list(APPEND pending ${includes})
  endif()
endwhile()
install(FILES ${PROJECT_BINARY_DIR}/Src/ashlar/include/ashlar/base/config.hpp
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ashlar/base)
install(FILES Src/C/include/ashlar.h Src/C/include/ashlar_piece.h TYPE INCLUDE)
install(EXPORT ashlar NAMESPACE ashlar:: FILE ashlarTargets.cmake DESTINATION ${package_folder})
install(FILES LICENSE TYPE DOC)

configure_file(${CMAKE_CURRENT_LIST_DIR}/ashlarConfig.cmake.in package/ashlarConfig.cmake @ONLY)
write_basic_package_version_file(package/ashlarConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
# The checks change the layout of views, so they cannot be added to libraries that are built. A project that sets
# ASHLAR_CHECKED passes over an installation of the other kind, and finds or fetches one that suits it.
if(ASHLAR_CHECKED)
  set(wants_other_kind "DEFINED ASHLAR_CHECKED AND NOT ASHLAR_CHECKED")
else()
  set(wants_other_kind ASHLAR_CHECKED)
endif()
file(APPEND ${PROJECT_BINARY_DIR}/package/ashlarConfigVersion.cmake "
if(${wants_other_kind})
  string(APPEND PACKAGE_VERSION \" (built with ASHLAR_CHECKED=${ASHLAR_CHECKED})\")
  set(PACKAGE_VERSION_UNSUITABLE TRUE)
endif()
")
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_LIST_DIR}/Consuming.cmake DESTINATION ${package_folder})

include(${CMAKE_CURRENT_LIST_DIR}/PkgConfig.cmake)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  string(TOLOWER ashlar-${PROJECT_VERSION}-${ASHLAR_BACKEND} CPACK_PACKAGE_FILE_NAME)
  include(CPack)
endif()
