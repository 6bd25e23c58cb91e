# What only a real card can show: streams, its memory and its compiled kernels.
if(NOT CUDAToolkit_FOUND)
  add_test(NAME cuda COMMAND ${CMAKE_COMMAND} -E echo "Skipped: the build has no CUDA")
  set_tests_properties(cuda PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
  return()
endif()
cisoid_add_tests(cuda)
target_link_libraries(cuda_tests PRIVATE CUDA::cudart_static)
