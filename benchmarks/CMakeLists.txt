find_package(benchmark REQUIRED)

add_executable(gpu_benchmark gpu_benchmark.cpp cufft_pipelines.cu)
target_link_libraries(gpu_benchmark PRIVATE cisoid::cisoid benchmark::benchmark CUDA::cufft CUDA::cudart_static)
