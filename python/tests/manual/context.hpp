// What the manual's C++ fragments take for granted. Each becomes a member function of a struct that
// derives from the one named after its page, or else from Context.
#pragma once

#include <cisoid/cisoid.hpp>
#include <cisoid/io.hpp>
#include <iostream>
#include <numbers>

#ifdef __CUDACC__
#include <cufft.h>

#include <cisoid/complex.hpp>
#endif

namespace cs = cisoid;

inline cs::Array noise(const cs::Shape& shape) {
  std::int64_t size = 1;
  for (const std::int64_t length : shape) size *= length;
  return cs::reshape(cs::sin(cs::square(cs::arange(size, {cs::float64}))), shape);
}

struct Context {
  cs::Array x = noise({4096}), y = cs::zeros_like(x), iq = cs::make_complex(x, x);
  cs::Array audio = x, brightness = x, days = x, ecg = x, left = x, position = x, right = x;
  cs::Array signal = x, spectrum = x, u = x;
  cs::Array taps = noise({31}), v = taps, filter_bank = noise({4, 31}), zi = cs::zeros({2, 2});
  cs::Array rows = noise({4, 4096}), m = rows, pulses = rows, z = rows;
  cs::Array image = noise({64, 64}), first = image, reference = image, second = image;
  cs::Array kernel = noise({8, 8}), pattern = kernel;
  cs::Array frames = noise({2, 64, 64}), blocks = frames;
  std::vector<float> samples = std::vector<float>(64);
  int blocks_left = 2;

  bool wait_for_block() { return blocks_left-- > 0; }
  void show(const cs::Array&) {}
  void use(const cs::Array&) {}
};

struct ConvolutionPage : Context {
  cs::Array tiles = frames, pattern = cs::expand_dims(image, 0);
};

struct PeaksPage : Context {
  cs::Array peaks = cs::find_peaks(x).peaks;
};

struct DevicesPage : Context {
  std::vector<float> taps = {1, 2, 1};
#ifdef __CUDACC__
  cs::Stream stream = cs::Stream::create();
  cudaStream_t producer;
  cudaGraph_t graph;
  cuComplex* buffer;
  int rows, columns;
  cs::Array envelope(const cs::Array&);
#endif
};

#ifdef __CUDACC__
__global__ void multiply_by_conjugate(cufftComplex*, const cufftComplex*, int, int);
__global__ void scaled_magnitude(float*, const cufftComplex*, float, int);

struct ComingFromPage {
  cufftComplex *x, *work, *spectrum;
  float* y;
  int n, rows, blocks;
};
#endif
