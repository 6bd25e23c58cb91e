find_package(CLI11 2.1 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(pictures REQUIRED IMPORTED_TARGET cairo>=1.16 libjpeg libpng libtiff-4 stb)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(cisoid_tool ${sources})
file(RELATIVE_PATH libraries_from_tool ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(cisoid_tool PROPERTIES
  OUTPUT_NAME cisoid
  INSTALL_RPATH $ORIGIN/${libraries_from_tool})
target_include_directories(cisoid_tool PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cisoid_tool PRIVATE
  cisoid::io cisoid_platform CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json PkgConfig::pictures
  Threads::Threads)
cisoid_precompile_headers(cisoid_tool <filesystem>)
