cisoid_add_tests(matlab)
