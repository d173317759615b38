# README.md here says how the samples of the manual are compiled.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/Docs/*.md)
set(whole_files drift.cpp inputs printed.txt layer movie movie.sh study.sh order.txt)
set(extractor ${CMAKE_CURRENT_SOURCE_DIR}/extract_samples.py)
add_custom_command(OUTPUT samples.c samples.cpp samples.F90 samples_to_run.hpp ${whole_files}
  DEPENDS ${extractor} ${pages}
  COMMAND ${ASHLAR_PYTHON} ${extractor} --pages ${pages} --files ${whole_files} VERBATIM)
add_custom_target(manual_sources DEPENDS samples.cpp)  # so that the targets below do not race to extract them
set(here ${CMAKE_CURRENT_BINARY_DIR})

enable_language(C)
add_library(manual_samples OBJECT ${here}/samples.c ${here}/samples.cpp)
add_dependencies(manual_samples manual_sources)
target_link_libraries(manual_samples PRIVATE ashlar::c)
ashlar_enable_kernels(manual_samples)
if(ASHLAR_HAS_FORTRAN)
  target_sources(manual_samples PRIVATE ${here}/samples.F90)
  ashlar_enable_offload(manual_samples)
endif()
if(ashlar_platform STREQUAL "cpu")
  target_compile_options(manual_samples PRIVATE -O0)
endif()

ashlar_add_test_program(manual KERNELS values_test.cpp RANKS 3)
add_dependencies(manual_test manual_sources)
target_include_directories(manual_test SYSTEM PRIVATE ${here})  # a sample names a view after its field, and so shadows it

add_executable(manual_drift ${here}/drift.cpp)
add_dependencies(manual_drift manual_sources)
target_link_libraries(manual_drift PRIVATE ashlar::ashlar)
ashlar_enable_kernels(manual_drift)
ashlar_enable_warnings(manual_drift)

if(ASHLAR_HAS_PNG)  # its inputs ask for pictures
  ashlar_add_test(manual.first_program ${CMAKE_COMMAND} -E env ASHLAR_SAMPLES=${here}
    ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/first_program_test.py)
  ashlar_add_test(manual.study ${CMAKE_COMMAND} -E env ASHLAR_SAMPLES=${here}
    ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/study_test.py)
  set_tests_properties(manual.study PROPERTIES LABELS large)
endif()
ashlar_add_host_test(manual.pages ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/pages_test.py)
