cisoid_add_tests(measure)
