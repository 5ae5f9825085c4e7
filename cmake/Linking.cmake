# Gives a program or a module its own copy of the C++ runtime. It then runs where the system's is older than GCC 16's,
# and starts sooner. Sanitizers need the shared one. Further arguments are link options.
function(boolfit_own_runtime target)
  if(NOT BOOLFIT_SANITIZE)
    target_link_options(${target} PRIVATE -static-libstdc++ ${ARGN} LINKER:--exclude-libs,ALL,--gc-sections,--as-needed)
  endif()
endfunction()

# Loading a shared C++ library takes as long as solving a small problem. So each goes behind a module, the file
# modules/NAME.cpp of a component, which is loaded on first use. Further arguments are what it links to.
function(boolfit_module component name)
  add_library(boolfit_${name} MODULE modules/${name}.cpp)
  set_target_properties(boolfit_${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/boolfit)
  target_include_directories(boolfit_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(boolfit_${name} PRIVATE ${ARGN})
  boolfit_own_runtime(boolfit_${name})
  install(TARGETS boolfit_${name} LIBRARY DESTINATION lib/boolfit COMPONENT runtime)
  set_property(GLOBAL APPEND PROPERTY BOOLFIT_MODULES boolfit_${name})
  add_dependencies(boolfit_${component} boolfit_${name})
endfunction()
