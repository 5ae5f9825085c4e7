cmake_minimum_required(VERSION 4.4)
project(boolfit VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Exact identification of Boolean networks from perturbation time series")

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "boolfit needs GCC 16 or later, and this is ${CMAKE_CXX_COMPILER_VERSION}")
endif()

option(BOOLFIT_TESTS "Build the tests" OFF)
option(BOOLFIT_BENCHMARKS "Build the microbenchmarks" OFF)
option(BOOLFIT_PYTHON "Build the Python module; pip turns this on" OFF)
set(BOOLFIT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The library may become part of a shared one. Nobody replaces its functions there, so they are still inlined.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
add_compile_options(-fno-semantic-interposition)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow)
if(BOOLFIT_SANITIZE)
  add_compile_options(-fsanitize=${BOOLFIT_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${BOOLFIT_SANITIZE})
endif()

# pip often runs in a conda environment that has its own ICU or TBB. A wheel must not depend on those.
if(SKBUILD)
  set(CMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH OFF)
  list(APPEND CMAKE_IGNORE_PREFIX_PATH $ENV{CONDA_PREFIX})
endif()
find_package(Boost REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)

add_library(boolfit INTERFACE)
add_library(boolfit::boolfit ALIAS boolfit)

# Each folder of src/ is a static library of its own; the arguments are what it links to.
function(boolfit_component name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(boolfit_${name} STATIC ${sources})
  target_compile_features(boolfit_${name} PUBLIC cxx_std_23)
  target_include_directories(boolfit_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                             PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(boolfit_${name} PUBLIC Boost::headers ${ARGN} PRIVATE $<BUILD_INTERFACE:$<COMPILE_ONLY:fmt::fmt>>)
  if(NOT name STREQUAL runtime)
    target_link_libraries(boolfit_${name} PRIVATE boolfit_runtime)
  endif()
  target_link_libraries(boolfit INTERFACE boolfit_${name})
endfunction()

# For a file that Highway compiles once for each instruction set; see src/parallel/simd.hpp.
function(boolfit_kernels component file)
  set_source_files_properties(${file} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(boolfit_${component} PRIVATE $<BUILD_INTERFACE:$<COMPILE_ONLY:hwy::hwy>>)
endfunction()

include(cmake/Linking.cmake)

file(GLOB components CONFIGURE_DEPENDS src/*/CMakeLists.txt)
foreach(component IN LISTS components)
  cmake_path(GET component PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

include(cmake/Install.cmake)

if(BOOLFIT_PYTHON)
  add_subdirectory(python)
endif()
if(BOOLFIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(BOOLFIT_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
