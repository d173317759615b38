# These cases are the tutorials themselves, with their main functions set aside.
foreach(folder IN ITEMS Euler Vortex)
  string(TOLOWER ${folder} name)
  add_library(ashlar_bench_${name} OBJECT ${PROJECT_SOURCE_DIR}/Tutorials/${folder}/${name}.cpp)
  target_compile_definitions(ashlar_bench_${name} PRIVATE main=${name}_main)
  target_link_libraries(ashlar_bench_${name} PRIVATE ashlar::ashlar)
  ashlar_enable_kernels(ashlar_bench_${name})
endforeach()

add_executable(ashlar-bench)
ashlar_add_sources(ashlar-bench
  SOURCES main.cpp plan_case.cpp tutorial_cases.cpp
  KERNELS checkpoint_case.cpp curl_curl_case.cpp current_case.cpp cut_cases.cpp fft_cases.cpp formula_case.cpp
          mesh_cases.cpp noise.cpp particles_case.cpp solver_cases.cpp species_case.cpp)
target_link_libraries(ashlar-bench PRIVATE ashlar::ashlar ashlar_bench_euler ashlar_bench_vortex fmt::fmt)
ashlar_enable_warnings(ashlar-bench)

add_library(one_kernel OBJECT one_kernel.cpp)
target_link_libraries(one_kernel PRIVATE ashlar::ashlar)
ashlar_enable_kernels(one_kernel)

ashlar_add_test(bench_checks ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/bench_test.py Checks)
if(NOT ASHLAR_CHECKED)  # where solves of this size take many minutes
  ashlar_add_test(bench_solves ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/bench_test.py Solves)
  set_tests_properties(bench_solves PROPERTIES LABELS large)
endif()
