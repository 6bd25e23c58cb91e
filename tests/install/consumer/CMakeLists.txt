# A user's project, which is C++17 until it links the library.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)

if(CISOID_CHECKOUT)
  include(FetchContent)
  FetchContent_Declare(cisoid SOURCE_DIR ${CISOID_CHECKOUT})
  FetchContent_MakeAvailable(cisoid)
else()
  find_package(cisoid 0.1 REQUIRED COMPONENTS io)
  add_executable(files files.cpp)
  target_link_libraries(files PRIVATE cisoid::io)
endif()

add_executable(core core.cpp)
target_link_libraries(core PRIVATE cisoid::cisoid)

if(CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
  # These objects can be compiled before the library is.
  add_library(kernel_objects OBJECT kernel.cu)
  set_target_properties(kernel_objects PROPERTIES OPTIMIZE_DEPENDENCIES ON)
  target_link_libraries(kernel_objects PRIVATE cisoid::cisoid)
  add_executable(kernel)
  target_link_libraries(kernel PRIVATE kernel_objects)

  add_library(old_kernel OBJECT EXCLUDE_FROM_ALL old_kernel.cu)
  target_link_libraries(old_kernel PRIVATE cisoid::headers)
endif()
