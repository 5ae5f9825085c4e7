find_package(ICU REQUIRED COMPONENTS uc)
find_library(BOOLFIT_SBML_LIBRARY sbml REQUIRED)
# Static, since each shared library adds to the start-up of every command.
find_library(BOOLFIT_CSV_LIBRARY libcsv.a REQUIRED)
find_library(BOOLFIT_NETTLE_LIBRARY libnettle.a REQUIRED)

boolfit_component(io boolfit_model)
target_link_libraries(boolfit_io PRIVATE ${BOOLFIT_CSV_LIBRARY} ${BOOLFIT_NETTLE_LIBRARY} ${CMAKE_DL_LIBS}
                                         $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# The command finds the modules from its own path (see module.cpp); other programs get a run path.
set(not_the_command "$<NOT:$<STREQUAL:$<TARGET_PROPERTY:NAME>,boolfit_cli>>")
target_link_options(boolfit_io INTERFACE
  "$<BUILD_INTERFACE:$<${not_the_command}:LINKER:--disable-new-dtags,-rpath,${PROJECT_BINARY_DIR}/lib/boolfit>>")

# A large library that few runs need goes behind a module, which is loaded on first use.
function(boolfit_module name)
  add_library(boolfit_${name} MODULE modules/${name}.cpp)
  set_target_properties(boolfit_${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/boolfit)
  target_include_directories(boolfit_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(boolfit_${name} PRIVATE ${ARGN})
  add_dependencies(boolfit_io boolfit_${name})
endfunction()

boolfit_module(unicode ICU::uc)
boolfit_module(sbml ${BOOLFIT_SBML_LIBRARY})
