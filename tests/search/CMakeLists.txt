# The brute force does nearly all of this suite's work, so it alone is optimised, and is spared the memory checks.
file(GLOB oracle_sources CONFIGURE_DEPENDS oracle/*.cpp)
add_library(search_oracle STATIC ${oracle_sources})
target_compile_options(search_oracle PRIVATE -O2 -fno-sanitize=address,undefined)
target_link_libraries(search_oracle PUBLIC boolfit_model PRIVATE fmt::fmt)

boolfit_test(search search_oracle boolfit_search boolfit_replay)
# A new build folder has no timings by which to start the longest test first.
set_tests_properties(search PROPERTIES COST 100)

# Cases tagged [long] are hidden, since they take minutes under the sanitizers.
add_test(NAME search_long COMMAND test_search [long])
set_tests_properties(search_long PROPERTIES LABELS optimised)
