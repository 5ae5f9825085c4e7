find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(boolfit_python STABLE_ABI NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
set_target_properties(boolfit_python PROPERTIES OUTPUT_NAME _core)
target_include_directories(boolfit_python PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(boolfit_python PRIVATE BOOLFIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(boolfit_python PRIVATE boolfit_commands)
# With nothing else exported, no other C++ runtime in the interpreter's process can mix with the module's own.
boolfit_own_runtime(boolfit_python LINKER:--version-script,${CMAKE_CURRENT_SOURCE_DIR}/bindings/exports.map)
# nanobind's own sources are not held to our warnings, and are not written for a unity build.
get_property(libraries DIRECTORY PROPERTY BUILDSYSTEM_TARGETS)
list(FILTER libraries INCLUDE REGEX "^nanobind")
set_target_properties(${libraries} PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(${libraries} PRIVATE -w)

# The functions and the module's stub are written from the commands' own declarations, so they cannot differ.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/commands.py ${CMAKE_CURRENT_BINARY_DIR}/_core.pyi)
add_custom_command(OUTPUT ${generated}
  COMMAND ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/generate.py $<TARGET_FILE_DIR:boolfit_python>
  DEPENDS boolfit_python generate.py
  VERBATIM)
add_custom_target(boolfit_package ALL DEPENDS ${generated} boolfit_cli)

# Only a wheel has this component. Installers put the command apart from the package, so each gets the modules.
set(in_wheel COMPONENT python EXCLUDE_FROM_ALL)
get_property(modules GLOBAL PROPERTY BOOLFIT_MODULES)
install(TARGETS boolfit_python LIBRARY DESTINATION boolfit ${in_wheel})
install(FILES ${generated} DESTINATION boolfit ${in_wheel})
install(TARGETS ${modules} LIBRARY DESTINATION boolfit/lib/boolfit ${in_wheel})
if(SKBUILD)
  install(TARGETS boolfit_cli RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} ${in_wheel})
  install(TARGETS ${modules} LIBRARY DESTINATION ${SKBUILD_DATA_DIR}/lib/boolfit ${in_wheel})
  boolfit_install_notices(${SKBUILD_METADATA_DIR}/licenses ${in_wheel})
  file(GLOB notice ${NB_DIR}/../nanobind-*.dist-info/licenses/LICENSE)
  install(FILES ${notice} DESTINATION ${SKBUILD_METADATA_DIR}/licenses RENAME nanobind.txt ${in_wheel})
endif()
