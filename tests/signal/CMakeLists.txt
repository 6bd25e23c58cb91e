cisoid_add_tests(signal)
