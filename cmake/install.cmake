# The libraries, the headers, the tool and the package that find_package(cisoid) finds.
include(CMakePackageConfigHelpers)

install(TARGETS cisoid EXPORT cisoid_targets)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/cisoid TYPE INCLUDE PATTERN io.hpp EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
if(CISOID_IO)
  install(TARGETS cisoid_io EXPORT cisoid_targets)
  install(TARGETS cisoid_tool)
  install(FILES ${PROJECT_SOURCE_DIR}/include/cisoid/io.hpp
    DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/cisoid)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cisoid)
install(EXPORT cisoid_targets NAMESPACE cisoid:: FILE cisoid-targets.cmake
  DESTINATION ${package_folder})
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/cisoid-config.cmake.in cisoid-config.cmake
  INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(cisoid-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/cisoid-config.cmake
  ${PROJECT_BINARY_DIR}/cisoid-config-version.cmake DESTINATION ${package_folder})
