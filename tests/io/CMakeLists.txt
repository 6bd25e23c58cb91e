if(CISOID_IO)
  cisoid_add_tests(io)
  target_link_libraries(io_tests PRIVATE cisoid::io)
endif()
