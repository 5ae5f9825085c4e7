find_package(Eigen3 3.4 REQUIRED NO_MODULE)

add_executable(lasso_path lasso_path.cpp)
target_include_directories(lasso_path PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(lasso_path PRIVATE boolfit_reconstruct Eigen3::Eigen fmt::fmt)
