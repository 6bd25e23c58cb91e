find_package(fmt REQUIRED)

add_executable(fft_beside_fftw fft_beside_fftw.cpp)
target_link_libraries(fft_beside_fftw PRIVATE cisoid::cisoid fmt::fmt)
foreach(name fftw3_omp fftw3f_omp fftw3 fftw3f)
  find_library(library_${name} ${name} REQUIRED)
  target_link_libraries(fft_beside_fftw PRIVATE ${library_${name}})
endforeach()

find_package(benchmark QUIET)
if(benchmark_FOUND AND CUDAToolkit_FOUND AND CMAKE_CUDA_COMPILER)
  add_executable(gpu_benchmark gpu_benchmark.cpp cufft_pipelines.cu)
  target_link_libraries(gpu_benchmark
    PRIVATE cisoid::cisoid benchmark::benchmark CUDA::cufft CUDA::cudart_static)
endif()
