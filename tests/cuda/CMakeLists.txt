# What only a real card can show: streams, its memory and its compiled kernels.
if(NOT CUDAToolkit_FOUND)
  add_test(NAME cuda COMMAND ${CMAKE_COMMAND} -E echo "Skipped: the build has no CUDA")
  set_tests_properties(cuda PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
  return()
endif()
cisoid_add_tests(cuda)
target_link_libraries(cuda_tests PRIVATE CUDA::cudart_static)
add_dependencies(cuda_tests example_correlate_2d)
# Some of its tests read the whole card's free memory.
set_tests_properties(cuda PROPERTIES RUN_SERIAL ON)
