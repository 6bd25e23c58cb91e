# Each library and program takes what it uses from here, and exports none of it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cisoid_platform STATIC ${sources})
set_target_properties(cisoid_platform PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(cisoid_platform PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(cisoid_platform PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
