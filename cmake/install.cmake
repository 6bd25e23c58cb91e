# The libraries, the headers, the tool, and the files by which CMake and pkg-config find them.
include(CMakePackageConfigHelpers)

function(cisoid_install_pc_file pc_name pc_library pc_requires pc_description)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
    OUTPUT_VARIABLE prefix_from_pc_file)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
    OUTPUT_VARIABLE headers_from_prefix)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/cisoid.pc.in ${pc_name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${pc_name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

install(TARGETS cisoid cisoid_headers EXPORT cisoid_targets)
cisoid_install_pc_file(cisoid cisoid "" "Signal processing on the GPU and the CPU, in C++20")
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/cisoid TYPE INCLUDE PATTERN io.hpp EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
if(CISOID_IO)
  install(TARGETS cisoid_io EXPORT cisoid_targets)
  cisoid_install_pc_file(cisoid-io cisoid_io cisoid "Files of signals for Cisoid")
  install(FILES ${PROJECT_SOURCE_DIR}/include/cisoid/io.hpp
    DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/cisoid)
endif()
if(CISOID_TOOL)
  install(TARGETS cisoid_tool)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/share/ TYPE DATA OPTIONAL)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cisoid)
install(EXPORT cisoid_targets NAMESPACE cisoid:: FILE cisoid-targets.cmake
  DESTINATION ${package_folder})
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/cisoid-config.cmake.in cisoid-config.cmake
  INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(cisoid-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/cuda_standard.cmake ${PROJECT_BINARY_DIR}/cisoid-config.cmake
  ${PROJECT_BINARY_DIR}/cisoid-config-version.cmake DESTINATION ${package_folder})
