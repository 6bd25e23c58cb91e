// What an expert writes by hand: cuFFT plans and tables made once, with small kernels between the
// transforms, and no allocation in a call. All pointers are to device memory.
#pragma once

#include <cufft.h>

#include <functional>

namespace cisoid::benchmarks {

// Queues one run on the default stream.
using Pipeline = std::function<void()>;

// y = ifft(fft(x) * h) in each row.
Pipeline cufft_match_rows(const cufftComplex* x, const cufftComplex* h, cufftComplex* y, int rows,
                          int length);

// y = hilbert(x) in each row of even length, through a real-to-complex transform.
Pipeline cufft_hilbert_rows(const float* x, cufftComplex* y, int rows, int length);

// The full convolution, by overlap-save on blocks of 4096. Padding x is done once, and is not
// timed.
Pipeline cufft_convolve(const cufftComplex* x, int samples, const cufftComplex* h, int taps,
                        cufftComplex* y);

}  // namespace cisoid::benchmarks
