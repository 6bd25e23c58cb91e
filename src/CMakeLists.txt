find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

add_library(cisoid SHARED)
add_library(cisoid::cisoid ALIAS cisoid)
set_target_properties(cisoid PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(cisoid PUBLIC cxx_std_20)
target_compile_definitions(cisoid PRIVATE CISOID_VERSION="${PROJECT_VERSION}")
target_compile_options(cisoid PRIVATE -fno-semantic-interposition -fvisibility-inlines-hidden)
target_include_directories(cisoid
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cisoid PRIVATE fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})

file(GLOB sources CONFIGURE_DEPENDS core/*.cpp backend/*.cpp graph/*.cpp ops/*.cpp signal/*.cpp
  signal/measure/*.cpp signal/streams/*.cpp matlab/*.cpp)
target_sources(cisoid PRIVATE ${sources})

# These have dependencies of their own.
add_subdirectory(cpu)
add_subdirectory(cuda)
add_subdirectory(design)
