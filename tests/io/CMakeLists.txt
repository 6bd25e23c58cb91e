if(CISOID_IO)
  cisoid_add_tests(io)
  # The tests make the types that are only read with libsndfile's encoders.
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)
  target_link_libraries(io_tests PRIVATE cisoid::io PkgConfig::sndfile)
  target_compile_definitions(io_tests PRIVATE
    CISOID_FUZZ_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/seeds")
  # Built so that it keeps compiling; scripts/fuzz makes the fuzzer itself.
  add_library(io_fuzz_entry OBJECT fuzz/fuzzer.cpp)
  target_link_libraries(io_fuzz_entry PRIVATE cisoid::io cisoid_test_support)
endif()
