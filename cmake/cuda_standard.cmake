# Makes CUDA sources that link the library C++20. What that takes depends on the user's CMake, so
# this file is installed with the package.
if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.25.2)
  # An older nvcc must not stop a target whose sources are all C++.
  get_target_property(cisoid_aliased cisoid::cisoid ALIASED_TARGET)
  if(NOT cisoid_aliased)
    set(cisoid_aliased cisoid::cisoid)
  endif()
  set_property(TARGET ${cisoid_aliased} APPEND PROPERTY INTERFACE_COMPILE_FEATURES
    "$<BUILD_INTERFACE:$<$<VERSION_GREATER_EQUAL:$<CUDA_COMPILER_VERSION>,12>:cuda_std_20>>")
  unset(cisoid_aliased)
  return()
endif()

# Earlier versions do not know that nvcc has C++20, and refuse cuda_std_20. Once they have its flag,
# a target with no CUDA_STANDARD follows its C++ standard. One that links us is raised as well.
function(cisoid_raise_cuda_standard folder)
  get_directory_property(version DIRECTORY ${folder} DEFINITION CMAKE_CUDA_COMPILER_VERSION)
  if(version VERSION_GREATER_EQUAL 12)
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
    get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      get_target_property(libraries ${target} LINK_LIBRARIES)
      if(libraries MATCHES "(^|;)cisoid(::cisoid|::io|_io)?(;|$)")
        set_property(TARGET ${target} PROPERTY CUDA_STANDARD 20)
      endif()
    endforeach()
  endif()
  get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(below IN LISTS folders)
    cisoid_raise_cuda_standard("${below}")
  endforeach()
endfunction()
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
  CALL cisoid_raise_cuda_standard "${CMAKE_SOURCE_DIR}")
