include(CMakeFindDependencyMacro)
foreach(dependency Boost Threads)
  find_dependency(${dependency})
endforeach()

if(NOT TARGET boolfit::boolfit)
  include(${CMAKE_CURRENT_LIST_DIR}/boolfitTargets.cmake)
  # The library loads its modules for SBML, Unicode and threads from here.
  get_filename_component(boolfit_modules ${CMAKE_CURRENT_LIST_DIR}/../../boolfit ABSOLUTE)
  set_property(TARGET boolfit::runtime APPEND PROPERTY INTERFACE_LINK_OPTIONS "LINKER:-rpath,${boolfit_modules}")
endif()
