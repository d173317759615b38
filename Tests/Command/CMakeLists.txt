ashlar_add_test_program(command SOURCES placement_test.cpp ${PROJECT_SOURCE_DIR}/Tools/Command/placement.cpp)
target_include_directories(command_test PRIVATE ${PROJECT_SOURCE_DIR}/Tools/Command)
target_link_libraries(command_test PRIVATE fmt::fmt)
ashlar_add_test(command.doctor ${ASHLAR_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/doctor_test.py Doctor)
