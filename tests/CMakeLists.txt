find_package(Catch2 2 REQUIRED)

# Optimising test code costs more build time than it saves in running.
add_compile_options(-O0)

add_library(catch_main OBJECT main.cpp)
target_link_libraries(catch_main PUBLIC Catch2::Catch2)
target_include_directories(catch_main PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(catch_main PUBLIC BOOLFIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Each folder of tests/ is one program; the arguments are what it links to.
function(boolfit_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE catch_main fmt::fmt ${ARGN})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
