find_package(benchmark REQUIRED)

add_executable(microbenchmarks micro.cpp kinetics.cpp ${PROJECT_SOURCE_DIR}/tests/search/oracle/planted.cpp)
target_include_directories(microbenchmarks PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests/search/oracle)
target_link_libraries(microbenchmarks PRIVATE boolfit_analysis benchmark::benchmark_main)

add_subdirectory(reconstruction)

add_executable(library_calls library_calls.cpp)
target_link_libraries(library_calls PRIVATE boolfit)
