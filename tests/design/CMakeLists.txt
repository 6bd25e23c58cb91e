cisoid_add_tests(design)
