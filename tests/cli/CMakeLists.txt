if(CISOID_IO)
  find_package(nlohmann_json REQUIRED)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(fftw3l REQUIRED IMPORTED_TARGET fftw3l)
  pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libpng libtiff-4 stb)

  cisoid_add_tests(cli)
  target_link_libraries(cli_tests PRIVATE
    cisoid::io nlohmann_json::nlohmann_json PkgConfig::codecs PkgConfig::fftw3l)
  add_dependencies(cli_tests cisoid_tool)
endif()
