boolfit_test(io boolfit_io boolfit_search)

add_test(NAME io_commands COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/commands.sh $<TARGET_FILE:boolfit_cli>)
add_test(NAME io_in_the_wild COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/in_the_wild.sh $<TARGET_FILE:boolfit_cli>
                                     ${PROJECT_SOURCE_DIR}/../shared/data/in-the-wild)
add_test(NAME io_boolnet COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/boolnet.sh $<TARGET_FILE:boolfit_cli>)
set_tests_properties(io_in_the_wild io_boolnet PROPERTIES SKIP_RETURN_CODE 77)
add_test(NAME install COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/install.sh $<TARGET_FILE:boolfit_cli>
                              ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR})
set_tests_properties(install io_boolnet PROPERTIES LABELS optimised)
