boolfit_component(runtime)
target_link_libraries(boolfit_runtime PRIVATE ${CMAKE_DL_LIBS})
set_source_files_properties(fmt.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The command finds the modules from its own path (see module.cpp); other programs get a run path.
set(not_the_command "$<NOT:$<STREQUAL:$<TARGET_PROPERTY:NAME>,boolfit_cli>>")
target_link_options(boolfit_runtime INTERFACE
  "$<BUILD_INTERFACE:$<${not_the_command}:LINKER:--disable-new-dtags,-rpath,${PROJECT_BINARY_DIR}/lib/boolfit>>")
