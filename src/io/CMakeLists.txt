find_package(fmt REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(PkgConfig REQUIRED)
pkg_check_modules(mpg123 REQUIRED IMPORTED_TARGET libmpg123>=1.27)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)

file(GLOB sources CONFIGURE_DEPENDS *.cpp sound/*.cpp table/*.cpp)
add_library(cisoid_io SHARED ${sources})
add_library(cisoid::io ALIAS cisoid_io)
set_target_properties(cisoid_io PROPERTIES
  EXPORT_NAME io
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  INSTALL_RPATH $ORIGIN)
target_compile_options(cisoid_io PRIVATE -fno-semantic-interposition -fvisibility-inlines-hidden)
target_include_directories(cisoid_io PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(cisoid_io PUBLIC cisoid::cisoid
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json OpenSSL::Crypto PkgConfig::mpg123
    PkgConfig::sndfile)

# These put the loops that convert samples on vectors, and change no value.
set_source_files_properties(samples.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")
