boolfit_component(dynamics boolfit_model)
set_source_files_properties(landscape.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
boolfit_kernels(dynamics landscape_kernels.cpp)
