boolfit_component(search boolfit_dynamics boolfit_parallel boolfit_replay)
file(GLOB parts CONFIGURE_DEPENDS */*.cpp */*/*.cpp)
target_sources(boolfit_search PRIVATE ${parts})
