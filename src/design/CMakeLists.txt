# Eigen's package would refuse a request for another major version.
find_package(Eigen3 REQUIRED NO_MODULE)
if(Eigen3_VERSION VERSION_LESS 3.3)
  message(FATAL_ERROR "Eigen is ${Eigen3_VERSION}, and 3.3 or later is needed")
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
target_sources(cisoid PRIVATE ${sources})
target_link_libraries(cisoid PRIVATE Eigen3::Eigen)

# Without optimisation, Eigen's intrinsics do not compile once fmt 12's header has been read.
set_source_files_properties(solve.cpp iir/matrices.cpp TARGET_DIRECTORY cisoid
  PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
