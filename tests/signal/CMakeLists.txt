cisoid_add_tests(signal)
# The streams' schedule is tested by itself too.
target_include_directories(signal_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
