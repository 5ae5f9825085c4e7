boolfit_component(dynamics boolfit_model)
set_source_files_properties(landscape.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
