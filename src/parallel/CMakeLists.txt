find_package(Threads REQUIRED)

boolfit_component(parallel)
target_link_libraries(boolfit_parallel PRIVATE Threads::Threads)
boolfit_module(parallel tbb TBB::tbb Threads::Threads)
