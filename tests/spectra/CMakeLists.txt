cisoid_add_tests(spectra)
