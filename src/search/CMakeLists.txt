boolfit_component(search boolfit_dynamics TBB::tbb)
