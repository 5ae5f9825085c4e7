# The command and the libraries contain code of these projects, as headers or statically linked, so their notices are
# installed too. Debian keeps one for each package, and refers from there to the texts of the common licences.
# Further arguments go to install().
function(boolfit_install_notices destination)
  set(notices
      Boost=libboost${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR}-dev CLI11=libcli11-dev Eigen=libeigen3-dev fmt=libfmt-dev
      Highway=libhwy-dev nlohmann-json=nlohmann-json3-dev oneTBB=libtbb-dev OpenSSL=libssl-dev)
  list(TRANSFORM notices REPLACE "=(.*)" "=/usr/share/doc/\\1/copyright")
  # GCC's runtime library exception asks for no notice of libstdc++.
  list(APPEND notices Apache-2.0=/usr/share/common-licenses/Apache-2.0 MPL-2.0=/usr/share/common-licenses/MPL-2.0)

  foreach(notice IN LISTS notices)
    string(REGEX MATCH "(.*)=(.*)" notice ${notice})
    if(EXISTS ${CMAKE_MATCH_2})
      file(REAL_PATH ${CMAKE_MATCH_2} text)
      install(FILES ${text} DESTINATION ${destination} RENAME ${CMAKE_MATCH_1}.txt ${ARGN})
    else()
      install(CODE "message(WARNING \"There is no ${CMAKE_MATCH_2}; add the notice of ${CMAKE_MATCH_1} before you pass boolfit on\")"
              ${ARGN})
    endif()
  endforeach()
endfunction()
