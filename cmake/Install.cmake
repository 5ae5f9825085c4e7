include(CMakePackageConfigHelpers)

# The folders are fixed below the prefix, since the command finds its modules in ../lib/boolfit.
install(TARGETS boolfit_cli RUNTIME DESTINATION bin COMPONENT runtime)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/boolfit COMPONENT runtime OPTIONAL)
install(DIRECTORY docs DESTINATION share/doc/boolfit COMPONENT runtime)
install(DIRECTORY datasets DESTINATION share/boolfit COMPONENT runtime OPTIONAL)

include(${CMAKE_CURRENT_LIST_DIR}/Notices.cmake)
boolfit_install_notices(share/doc/boolfit/notices COMPONENT runtime)

set(manual_page ${PROJECT_BINARY_DIR}/boolfit.1)
add_custom_command(
  OUTPUT ${manual_page}
  COMMAND ${CMAKE_COMMAND} -DBOOLFIT=$<TARGET_FILE:boolfit_cli> -DVERSION=${PROJECT_VERSION} -DOUTPUT=${manual_page}
          -P ${CMAKE_CURRENT_LIST_DIR}/ManualPage.cmake
  DEPENDS boolfit_cli ${CMAKE_CURRENT_LIST_DIR}/ManualPage.cmake ${CMAKE_CURRENT_LIST_DIR}/boolfit.1.in
  VERBATIM)
add_custom_target(manual ALL DEPENDS ${manual_page})
install(FILES ${manual_page} DESTINATION share/man/man1 COMPONENT runtime)

get_target_property(libraries boolfit INTERFACE_LINK_LIBRARIES)
list(FILTER libraries INCLUDE REGEX "^boolfit_")
foreach(library IN LISTS libraries)
  string(REPLACE boolfit_ "" name ${library})
  set_target_properties(${library} PROPERTIES EXPORT_NAME ${name})
endforeach()
install(TARGETS boolfit ${libraries} EXPORT boolfit INCLUDES DESTINATION include
        ARCHIVE DESTINATION lib COMPONENT development)
install(DIRECTORY include/boolfit DESTINATION include COMPONENT development)
install(EXPORT boolfit NAMESPACE boolfit:: FILE boolfitTargets.cmake DESTINATION lib/cmake/boolfit
        COMPONENT development)
write_basic_package_version_file(boolfitConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/boolfitConfig.cmake ${PROJECT_BINARY_DIR}/boolfitConfigVersion.cmake
        DESTINATION lib/cmake/boolfit COMPONENT development)

set(CPACK_GENERATOR DEB)
set(CPACK_COMPONENTS_ALL runtime development)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The boolfit project")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME boolfit)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION science)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_DEPENDS graphviz)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION "The boolfit command, its manual and its example data.")
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libboolfit-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION "Headers, static libraries and a CMake package.")
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS "boolfit (= ${PROJECT_VERSION}), libboost-dev, libcsv-dev, \
libssl-dev")
include(CPack)
