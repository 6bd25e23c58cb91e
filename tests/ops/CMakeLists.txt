cisoid_add_tests(ops)
