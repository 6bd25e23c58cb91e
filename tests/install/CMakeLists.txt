function(add_script name)
  add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

set(nvcc "")
if(CMAKE_CUDA_COMPILER)
  set(nvcc ${CMAKE_CUDA_COMPILER})
endif()
add_script(requirements ${CMAKE_COMMAND} ${CMAKE_CXX_COMPILER})
add_script(subproject ${CMAKE_COMMAND} ${CMAKE_CXX_COMPILER} ${nvcc})
if(CISOID_IO)
  add_script(install ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER} ${CMAKE_INSTALL_LIBDIR} ${nvcc})

  # Never built here. It gives the outside programs a compile command, for the linter.
  add_library(install_consumer OBJECT EXCLUDE_FROM_ALL consumer/core.cpp consumer/files.cpp)
  target_link_libraries(install_consumer PRIVATE cisoid::io)
endif()
if(CUDAToolkit_FOUND)
  add_script(nvidia_wheels ${CMAKE_CXX_COMPILER} ${CUDAToolkit_VERSION_MAJOR}
    $<TARGET_SONAME_FILE:cisoid> $<TARGET_FILE:example_hilbert_mask> ${PROJECT_BINARY_DIR}/tests/kernels/emulator)
endif()
