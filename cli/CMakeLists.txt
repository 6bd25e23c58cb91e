find_package(CLI11 2.1 QUIET)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(pictures IMPORTED_TARGET cairo>=1.16 libjpeg libpng libtiff-4)
if(NOT CLI11_FOUND OR NOT pictures_FOUND)
  set(needs "The tool needs CLI11 2.1, Cairo 1.16, libjpeg, libpng and libtiff; see docs/installing.md.")
  if(NOT SKBUILD)
    message(FATAL_ERROR "${needs} To leave it out, give CMake -DCISOID_TOOL=OFF.")
  endif()
  message(WARNING "${needs} The Python package is built without it.")
  set(CISOID_TOOL OFF PARENT_SCOPE)
  return()
endif()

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

# The tool writes its own manual page and shell completion.
if(NOT CMAKE_CROSSCOMPILING)
  set(manual ${PROJECT_BINARY_DIR}/share/man/man1)
  set(completions ${PROJECT_BINARY_DIR}/share/bash-completion/completions)
  add_custom_command(TARGET cisoid_tool POST_BUILD VERBATIM
    COMMAND ${CMAKE_COMMAND} -E make_directory ${manual} ${completions}
    COMMAND cisoid_tool --manual > ${manual}/cisoid.1
    COMMAND cisoid_tool --completion > ${completions}/cisoid)
endif()
