cmake_minimum_required(VERSION 3.22)
project(cisoid VERSION 0.1.0 LANGUAGES CXX)

include(GNUInstallDirs)

option(CISOID_CUDA "Build the GPU back end if a CUDA toolkit is found" ON)
option(CISOID_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CISOID_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;$<$<BOOL:${CISOID_WERROR}>:-Werror>>")

if(CISOID_CUDA)
  find_package(CUDAToolkit 12.1)
endif()

add_subdirectory(src)

if(CISOID_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
