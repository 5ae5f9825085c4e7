boolfit_component(workflow boolfit_report boolfit_replay boolfit_reconstruct)
target_compile_definitions(boolfit_workflow PRIVATE BOOLFIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(boolfit_workflow PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
