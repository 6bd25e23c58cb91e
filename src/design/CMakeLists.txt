find_package(Eigen3 3.3 REQUIRED NO_MODULE)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
target_sources(cisoid PRIVATE ${sources})
target_link_libraries(cisoid PRIVATE Eigen3::Eigen)
