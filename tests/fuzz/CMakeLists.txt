# Ordinary builds only compile the harness. docs/install.md says how to run it.
if(BOOLFIT_SANITIZE MATCHES "fuzzer-no-link")
  add_executable(fuzz_readers readers.cpp)
  target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer -rdynamic)
else()
  add_library(fuzz_readers OBJECT readers.cpp)
endif()
target_link_libraries(fuzz_readers PRIVATE boolfit_reconstruct)
