include(CMakeFindDependencyMacro)
foreach(dependency Boost Eigen3 fmt nlohmann_json TBB Threads)
  find_dependency(${dependency})
endforeach()

if(NOT TARGET boolfit::boolfit)
  include(${CMAKE_CURRENT_LIST_DIR}/boolfitTargets.cmake)
  # The readers load their SBML and Unicode modules from here.
  get_filename_component(boolfit_modules ${CMAKE_CURRENT_LIST_DIR}/../../boolfit ABSOLUTE)
  set_property(TARGET boolfit::io APPEND PROPERTY INTERFACE_LINK_OPTIONS "LINKER:-rpath,${boolfit_modules}")
endif()
