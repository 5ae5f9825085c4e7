find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

boolfit_test(reconstruct boolfit_reconstruct Eigen3::Eigen)

add_test(NAME reconstruct_accuracy COMMAND Python3::Interpreter -B -m unittest -v accuracy
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(reconstruct_accuracy PROPERTIES LABELS optimised SKIP_REGULAR_EXPRESSION "OK \\(skipped"
  ENVIRONMENT "BOOLFIT=$<TARGET_FILE:boolfit_cli>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
