find_package(GTest REQUIRED)
find_package(fmt REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(cisoid_test_support STATIC ${support_sources})
target_include_directories(cisoid_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cisoid_test_support PUBLIC cisoid::cisoid fmt::fmt GTest::gmock GTest::gtest_main)
# Tests spend their time in the library, so they are compiled for a quick build.
target_compile_options(cisoid_test_support INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-O0>)

# Makes the program NAME_tests from the *_test.cpp files in and below the current folder.
function(cisoid_add_tests name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
  list(FILTER sources EXCLUDE REGEX "/emulator/")
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE cisoid_test_support)
  add_test(NAME ${name} COMMAND ${name}_tests)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
