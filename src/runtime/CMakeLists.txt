boolfit_component(runtime)
target_link_libraries(boolfit_runtime PRIVATE ${CMAKE_DL_LIBS})
set_source_files_properties(fmt.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The command and the Python module find the modules from their own paths (see module.cpp); others get a run path.
set(not_installed "$<NOT:$<IN_LIST:$<TARGET_PROPERTY:NAME>,boolfit_cli$<SEMICOLON>boolfit_python>>")
target_link_options(boolfit_runtime INTERFACE
  "$<BUILD_INTERFACE:$<${not_installed}:LINKER:--disable-new-dtags,-rpath,${PROJECT_BINARY_DIR}/lib/boolfit>>")
