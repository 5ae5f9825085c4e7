find_package(Eigen3 3.4 REQUIRED NO_MODULE)

boolfit_component(reconstruct boolfit_model boolfit_io)
target_link_libraries(boolfit_reconstruct PRIVATE boolfit_parallel $<BUILD_INTERFACE:Eigen3::Eigen>)
target_compile_options(boolfit_reconstruct PRIVATE -ffp-contract=fast -fno-math-errno)
# Leaves out the few parts of Eigen that are under the LGPL.
target_compile_definitions(boolfit_reconstruct PRIVATE EIGEN_MPL2_ONLY)
boolfit_kernels(reconstruct kernels.cpp)
