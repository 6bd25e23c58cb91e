if(CISOID_IO)
  find_package(nlohmann_json REQUIRED)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(fftw3l REQUIRED IMPORTED_TARGET fftw3l)

  cisoid_add_tests(cli)
  target_link_libraries(cli_tests PRIVATE cisoid::io nlohmann_json::nlohmann_json PkgConfig::fftw3l)
  add_dependencies(cli_tests cisoid_tool)
endif()
