cisoid_add_tests(graph)
# Keys are tested by themselves too.
target_include_directories(graph_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
