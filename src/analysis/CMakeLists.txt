find_package(Eigen3 3.4 REQUIRED NO_MODULE)

boolfit_component(analysis boolfit_io boolfit_search)
target_link_libraries(boolfit_analysis PRIVATE boolfit_parallel $<BUILD_INTERFACE:Eigen3::Eigen>)
target_compile_options(boolfit_analysis PRIVATE -fno-math-errno)
target_compile_definitions(boolfit_analysis PRIVATE EIGEN_MPL2_ONLY)
boolfit_kernels(analysis kernels.cpp)
