find_package(ICU REQUIRED COMPONENTS uc)
find_library(BOOLFIT_SBML_LIBRARY sbml REQUIRED)
# libcsv is under the LGPL, so it is shared. Of OpenSSL only SHA-256 is needed, and loading all of it would
# double the start-up of every command.
find_library(BOOLFIT_LIBCSV NAMES libcsv.so REQUIRED)
find_library(BOOLFIT_CRYPTO_LIBRARY NAMES libcrypto.a crypto REQUIRED)

boolfit_component(io boolfit_model)
target_link_libraries(boolfit_io PRIVATE ${BOOLFIT_LIBCSV} ${BOOLFIT_CRYPTO_LIBRARY}
                                         $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# The digest functions of OpenSSL 1.1 need none of the providers and configuration that 3.0's load.
target_compile_definitions(boolfit_io PRIVATE OPENSSL_API_COMPAT=10101)

boolfit_module(io unicode ICU::uc)
boolfit_module(io sbml ${BOOLFIT_SBML_LIBRARY})
