find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Each file is one test of CTest's.
file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module IN LISTS modules)
  cmake_path(GET module STEM stem)
  string(REPLACE test_ cli_ name ${stem})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest -v ${stem}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT BOOLFIT=$<TARGET_FILE:boolfit_cli>)
endforeach()
set_tests_properties(cli_known_answers PROPERTIES LABELS optimised SKIP_REGULAR_EXPRESSION "OK \\(skipped")
# These spend minutes in loops that the library's own tests already run under the sanitizers.
set_tests_properties(cli_analysis cli_assess cli_next_steps cli_validate PROPERTIES LABELS optimised)
