find_package(CLI11 REQUIRED)

# The Python module links these too. They are objects, since nothing refers to a command but its own registration.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(boolfit_commands OBJECT ${sources})
target_compile_definitions(boolfit_commands PRIVATE BOOLFIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(boolfit_commands PUBLIC boolfit PRIVATE CLI11::CLI11 $<COMPILE_ONLY:fmt::fmt> nlohmann_json::nlohmann_json)

add_executable(boolfit_cli main.cpp)
set_target_properties(boolfit_cli PROPERTIES OUTPUT_NAME boolfit RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(boolfit_cli PRIVATE boolfit_commands)
boolfit_own_runtime(boolfit_cli -static-libgcc)
