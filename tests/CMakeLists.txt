find_package(GTest REQUIRED)
find_package(fmt REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(cisoid_test_support STATIC ${support_sources})
target_include_directories(cisoid_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cisoid_test_support PUBLIC cisoid::cisoid fmt::fmt GTest::gmock GTest::gtest_main)
# Tests spend their time in the library, so they are compiled for a quick build: not optimised, with
# g++'s garbage collector held back, and with the system's headers precompiled once for all suites.
set(quick $<$<COMPILE_LANGUAGE:CXX>:-O0> $<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=1000000>)
target_compile_options(cisoid_test_support INTERFACE ${quick})
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(cisoid_test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_compile_options(cisoid_test_headers PRIVATE ${quick})
target_link_libraries(cisoid_test_headers PRIVATE GTest::gmock)
target_precompile_headers(cisoid_test_headers PRIVATE
  <gmock/gmock.h> <algorithm> <complex> <filesystem> <fstream> <numeric> <random>)

# Makes the program NAME_tests from the *_test.cpp files in and below the current folder.
function(cisoid_add_tests name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
  list(FILTER sources EXCLUDE REGEX "/emulator/")
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE cisoid_test_support)
  target_precompile_headers(${name}_tests REUSE_FROM cisoid_test_headers)
  add_test(NAME ${name} COMMAND ${name}_tests)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
