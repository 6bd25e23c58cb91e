cisoid_add_tests(graph)
