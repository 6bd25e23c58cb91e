find_package(nlohmann_json 3.9 REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(PkgConfig REQUIRED)
pkg_check_modules(mpg123 REQUIRED IMPORTED_TARGET libmpg123>=1.27)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)

file(GLOB sources CONFIGURE_DEPENDS *.cpp sound/*.cpp table/*.cpp)
cisoid_add_library(cisoid_io ${sources})
add_library(cisoid::io ALIAS cisoid_io)
set_target_properties(cisoid_io PROPERTIES EXPORT_NAME io INSTALL_RPATH $ORIGIN)
target_link_libraries(cisoid_io PUBLIC cisoid::cisoid
  PRIVATE nlohmann_json::nlohmann_json OpenSSL::Crypto PkgConfig::mpg123 PkgConfig::sndfile)

# These put the loops that convert samples on vectors, and change no value.
set_source_files_properties(samples.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-fno-trapping-math" SKIP_PRECOMPILE_HEADERS ON)
