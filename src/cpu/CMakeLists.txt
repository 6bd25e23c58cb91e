find_package(hwy 1.0.3 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cpp)
target_sources(cisoid PRIVATE ${sources})
target_link_libraries(cisoid PRIVATE hwy::hwy)

# None of these flags changes a value; they let the compiler put scalar loops on vectors.
set(vectorize -fno-math-errno -fno-trapping-math -ftree-vectorize
  $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
# Element-wise arithmetic rounds every step, so that z * conj(z) is real on every machine.
set_source_files_properties(${kernels} TARGET_DIRECTORY cisoid
  PROPERTIES COMPILE_OPTIONS "${vectorize};-ffp-contract=off" SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(kernels/fft.cpp kernels/filter.cpp TARGET_DIRECTORY cisoid
  PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
