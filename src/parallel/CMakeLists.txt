find_package(Threads REQUIRED)

boolfit_component(parallel)
target_link_libraries(boolfit_parallel PRIVATE TBB::tbb Threads::Threads)
