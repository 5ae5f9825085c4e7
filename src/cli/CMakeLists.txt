find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(boolfit_cli ${sources})
set_target_properties(boolfit_cli PROPERTIES OUTPUT_NAME boolfit RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(boolfit_cli PRIVATE BOOLFIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(boolfit_cli PRIVATE boolfit CLI11::CLI11 $<COMPILE_ONLY:fmt::fmt> nlohmann_json::nlohmann_json)
boolfit_own_runtime(boolfit_cli -static-libgcc)
