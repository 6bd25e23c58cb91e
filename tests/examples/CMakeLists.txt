cisoid_add_tests(examples)
get_directory_property(examples DIRECTORY ${PROJECT_SOURCE_DIR}/examples BUILDSYSTEM_TARGETS)
add_dependencies(examples_tests ${examples})

if(CMAKE_CUDA_COMPILER)
  add_executable(nvcc_tests nvcc_test.cu)
  target_link_libraries(nvcc_tests PRIVATE cisoid_test_support)
  add_dependencies(nvcc_tests ${examples})
  add_test(NAME nvcc COMMAND nvcc_tests)
else()
  add_test(NAME nvcc COMMAND ${CMAKE_COMMAND} -E echo "skipped: the build has no nvcc")
  set_tests_properties(nvcc PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
endif()

add_test(NAME job_pages COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
  -P ${CMAKE_CURRENT_SOURCE_DIR}/check_pages.cmake)
