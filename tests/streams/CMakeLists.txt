cisoid_add_tests(streams)
target_include_directories(streams_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
