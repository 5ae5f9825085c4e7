find_package(ICU REQUIRED COMPONENTS uc)
find_library(BOOLFIT_SBML_LIBRARY sbml REQUIRED)
# libcsv is under the LGPL, so it is shared. Of OpenSSL only SHA-256 is needed, and loading all of it would
# double the start-up of every command.
find_library(BOOLFIT_LIBCSV NAMES libcsv.so REQUIRED)
find_library(BOOLFIT_CRYPTO_LIBRARY NAMES libcrypto.a crypto REQUIRED)

boolfit_component(io boolfit_model)
target_link_libraries(boolfit_io PRIVATE ${BOOLFIT_LIBCSV} ${BOOLFIT_CRYPTO_LIBRARY} ${CMAKE_DL_LIBS}
                                         $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# The digest functions of OpenSSL 1.1 need none of the providers and configuration that 3.0's load.
target_compile_definitions(boolfit_io PRIVATE OPENSSL_API_COMPAT=10101)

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
