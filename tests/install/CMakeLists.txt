if(CISOID_IO)
  add_test(NAME install COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh
    ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER} ${CMAKE_INSTALL_LIBDIR})

  # Never built here. It gives the outside programs a compile command, for the linter.
  add_library(install_consumer OBJECT EXCLUDE_FROM_ALL consumer/core.cpp consumer/files.cpp)
  target_link_libraries(install_consumer PRIVATE cisoid::io)
endif()
