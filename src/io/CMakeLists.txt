find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)

add_library(cisoid_io SHARED file.cpp io.cpp npy.cpp text.cpp wav.cpp)
add_library(cisoid::io ALIAS cisoid_io)
set_target_properties(cisoid_io PROPERTIES
  EXPORT_NAME io
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  INSTALL_RPATH $ORIGIN)
target_link_libraries(cisoid_io PUBLIC cisoid::cisoid PRIVATE fmt::fmt PkgConfig::sndfile)
