find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
add_subdirectory(platform)

# Makes a versioned shared library that exports only the public names.
function(cisoid_add_library name)
  add_library(${name} SHARED ${ARGN})
  set(exports ${PROJECT_SOURCE_DIR}/src/exports.map)
  set_target_properties(${name} PROPERTIES
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    LINK_DEPENDS ${exports})
  target_compile_options(${name} PRIVATE -fno-semantic-interposition)
  target_link_options(${name} PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined)
  target_link_libraries(${name} PRIVATE cisoid_platform fmt::fmt)
  cisoid_precompile_headers(${name})
endfunction()

# For complex.hpp and view.hpp, which need neither the library nor C++20.
add_library(cisoid_headers INTERFACE)
add_library(cisoid::headers ALIAS cisoid_headers)
set_target_properties(cisoid_headers PROPERTIES EXPORT_NAME headers)
target_include_directories(cisoid_headers INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

cisoid_add_library(cisoid)
add_library(cisoid::cisoid ALIAS cisoid)
target_compile_features(cisoid PUBLIC cxx_std_20)
target_compile_definitions(cisoid PRIVATE CISOID_VERSION="${PROJECT_VERSION}")
target_link_libraries(cisoid PUBLIC cisoid::headers)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/*.cpp backend/*.cpp graph/*.cpp ops/*.cpp
  signal/*.cpp measure/*.cpp matlab/*.cpp)
target_sources(cisoid PRIVATE ${sources})

# These have dependencies of their own.
add_subdirectory(cpu)
add_subdirectory(cuda)
add_subdirectory(design)
if(CISOID_IO OR CISOID_PYTHON)
  add_subdirectory(io)
endif()
