// Each route of the CPU's transforms, on each vector set, against FFTW in long double.
#include <fftw3.h>

#include <numbers>
#include <random>

#include "vector_set.hpp"

namespace cisoid::test {
namespace {

using testing::HasSubstr;

// The forward transform over the last axes, with all its bins.
Array by_fftw(const Array& x, int axes = 1) {
  const Values values = values_of(x);
  std::vector<Exact> data(values.begin(), values.end());
  const std::vector<int> lengths(x.shape().end() - axes, x.shape().end());
  const int points = lengths.front() * (axes == 2 ? lengths.back() : 1);
  auto* raw = reinterpret_cast<fftwl_complex*>(data.data());
  fftwl_plan plan =
      fftwl_plan_many_dft(axes, lengths.data(), static_cast<int>(x.size() / points), raw, nullptr,
                          1, points, raw, nullptr, 1, points, FFTW_FORWARD, FFTW_ESTIMATE);
  fftwl_execute(plan);
  fftwl_destroy_plan(plan);
  return make(Values(data.begin(), data.end()), complex128, cpu, x.shape());
}

// Forward, backward, and there and back through a filter, with and without programs at the ends.
void check_rows(const Shape& shape) {
  SCOPED_TRACE(testing::PrintToString(shape));
  const std::int64_t n = shape.back();
  const Array z = noise(shape, complex64, cpu);
  const Array spectrum = by_fftw(z);
  const Array all_bins = by_fftw(real(z));
  const Array bins = all_bins(ellipsis, Slice{0, n / 2 + 1});
  const Array delay = exp(arange(n, {float64, cpu}) * std::complex(0.0, -2 * std::numbers::pi / n));
  for (const auto& [samples, points] : {std::pair(float32, complex64), {float64, complex128}}) {
    const auto expect_near = [&, tolerance = epsilon(samples)](
                                 const Array& got, const Array& expected, const char* what) {
      EXPECT_LT(relative_l2_error(got, expected), tolerance) << what << " as " << got.dtype();
    };
    const Array x = astype(z, points);
    const Array r = astype(real(z), samples);
    const Array h = astype(delay, points);
    expect_near(fft(x), spectrum, "fft");
    expect_near(ifft(astype(spectrum, points)), z, "ifft");
    expect_near(rfft(r), bins, "rfft");
    expect_near(fft(r), all_bins, "fft of real samples");
    expect_near(ifft(r, {.norm = Norm::forward}), conj(all_bins), "ifft of real samples");
    expect_near(irfft(astype(bins, points), {.n = n}), r, "irfft");
    expect_near(transpose(fft(copy(transpose(x)), {.axis = 0})), spectrum, "fft of columns");
    expect_near(transpose(rfft(copy(transpose(r)), {.axis = 0})), bins, "rfft of columns");
    expect_near(transpose(irfft(copy(transpose(astype(bins, points))), {n, 0})), r,
                "irfft of columns");
    expect_near(fuse([&] { return -ifft(fft(-x) * h); })(), roll(x, 1, {.axis = -1}), "filter");
    expect_near(fuse([&] { return -irfft(rfft(-r) * h[Slice{0, n / 2 + 1}], {.n = n}); })(),
                roll(r, 1, {.axis = -1}), "real filter");
  }
}

TEST_P(VectorSet, TransformsShortRowsOfEveryLength) {
  for (int n = 1; n <= 130; ++n) {
    for (const int rows : {1, 11}) check_rows({rows, n});
  }
}

TEST_P(VectorSet, TransformsManyShortRowsAcrossTheLanes) {
  for (const int n : {16, 20, 24, 28, 32, 40}) {
    for (const int rows : {64, 71}) check_rows({rows, n});
    for (const DType dtype : {complex64, complex128}) {
      const Array spaced = noise({71, n + 3}, dtype, cpu)(Slice{.step = -1}, Slice{1, n + 1});
      EXPECT_LT(relative_l2_error(fft(spaced), by_fftw(spaced)), epsilon(dtype)) << n;
    }
  }
}

TEST_P(VectorSet, TransformsRowsInTheCache) {
  for (const int n : {256, 1000, 2187, 4096, 61 * 8, 61 * 67, 3 * 11 * 131, 2 * 10 * 131, 127 * 6,
                      2 * 1009, 2 * 3 * 5 * 7 * 11 * 13}) {
    for (const int rows : {1, 5}) check_rows({rows, n});
  }
}

// A head of 6, 7, 9 or 10 rows is no whole number of vectors.
TEST_P(VectorSet, TransformsRowsThatNoVectorDivides) {
  for (const int n : {243, 250, 270, 343, 486, 500, 630, 2 * 1250, 22050}) {
    for (const int rows : {1, 5}) check_rows({rows, n});
  }
}

// Enough rows for tables, with a last vector that is not full.
TEST_P(VectorSet, TransformsManyRowsInTheLanes) {
  for (const int n : {3, 50, 99, 250}) check_rows({77, n});
}

TEST_P(VectorSet, CosineTransformsFoldTheirRows) {
  for (const Shape& shape : {Shape{37, 6}, {70, 51}, {70, 50}, {5, 300}, {4, 320}, {2, 1001}}) {
    const std::int64_t n = shape.back();
    const Array x = noise(shape, float64, cpu);
    const Array k = arange(n, {float64, cpu});
    const auto by_definition = [&](const Array& basis) {
      return 2 * sum(expand_dims(x, 1) * basis, {.axis = -1});
    };
    // Whole turns come off in exact arithmetic.
    const auto phases = [&](int first) {
      return remainder(expand_dims(k + first, 1) * (2 * k + 1), 4 * n) *
             (std::numbers::pi / (2 * n));
    };
    for (const DType dtype : {float32, float64}) {
      EXPECT_LT(relative_l2_error(dct(astype(x, dtype)), by_definition(cos(phases(0)))),
                epsilon(dtype));
      EXPECT_LT(relative_l2_error(dst(astype(x, dtype)), by_definition(sin(phases(1)))),
                epsilon(dtype));
    }
  }
}

// This load is a cosine transform's, but its two views do not interleave.
TEST_P(VectorSet, FoldsOnlyTheViewsOfOneRow) {
  for (const Shape& shape : {Shape{20, 64}, {2, 512}}) {
    const std::int64_t half = shape[1] / 2;
    const Array x = noise(shape, float32, cpu);
    const auto folded = [&](const Array& a, const Array& b) {
      return fft(pad(a(ellipsis, Slice{0, {}, 2}), {{0, 0}, {0, half}}) +
                 pad(b(ellipsis, Slice{-1, {}, -2}), {{0, 0}, {half, 0}}));
    };
    for (const Array& y : {x, noise(shape, float32, cpu, 2)}) {
      EXPECT_LT(relative_l2_error(fuse(folded)(x, y), folded(x, y)), 2e-6);
    }
  }
}

// Frames go along the rows or across them, and a long signal is cut among the threads.
TEST_P(VectorSet, AddsOverlappingFramesInTheCache) {
  for (const auto& [rows, n, length, hop] : {std::tuple(1, 30000, 512, 128),
                                             {3, 2000, 37, 11},
                                             {1, 40000, 64, 32},
                                             {2, 900, 300, 299}}) {
    for (const DType dtype : {float32, complex128}) {
      const Array x = noise({rows, n}, dtype, cpu);
      const auto there_and_back = fuse([&](const Array& signal) {
        const Array frames = stft(signal, {.window = "hamming",
                                           .nperseg = length,
                                           .noverlap = length - hop,
                                           .return_onesided = !is_complex(dtype)})
                                 .values;
        return istft(frames, {.window = "hamming",
                              .nperseg = length,
                              .noverlap = length - hop,
                              .input_onesided = !is_complex(dtype)})
            .x;
      });
      EXPECT_THAT(there_and_back.explain(x), HasSubstr("overlap-add"));
      EXPECT_LT(relative_l2_error(there_and_back(x)(ellipsis, Slice{0, n}), x), epsilon(dtype))
          << length;
    }
  }
}

// A large result bypasses the cache if it is aligned, which changes no bit.
TEST_P(VectorSet, StreamsLargeResults) {
  const Array z = ravel(noise({1536, 1}, complex64, cpu) + noise({1024}, complex64, cpu, 2));
  const Array room = empty({z.size() + 1}, {complex64, cpu});
  for (const auto& [rows, axis] : {std::pair(3072, 1), {48, 0}, {3, 1}}) {
    const auto transform = fuse([axis](const Array& x) { return ifft(x, {.axis = axis}); });
    const Array x = reshape(z, {rows, -1});
    const Array unaligned = reshape(room[Slice{1}], x.shape());
    transform(x, out(unaligned));
    EXPECT_TRUE(all(transform(x) == unaligned).item<bool>()) << rows;
  }
  const Array tiles = reshape(z, {-1, 32, 64});
  EXPECT_TRUE(all(fft2(tiles)[Slice{-64}] == fft2(tiles[Slice{-64}])).item<bool>());
  const Array x = reshape(concatenate({real(z), imag(z)}), {-1, 1024});
  EXPECT_TRUE(all(dct(x)[Slice{-8}] == dct(x[Slice{-8}])).item<bool>());
}

// A real row's split may have an even or an odd number of rows, and of columns.
TEST_P(VectorSet, TransformsLongRows) {
  for (const int n : {1 << 17, 2 * 59049, 78125, 257 * 263, 65537}) check_rows({1, n});
}

TEST_P(VectorSet, TransformsRowsOfRandomLengths) {
  std::mt19937 random(static_cast<unsigned>(GetParam() % 1009));
  for (int trial = 0; trial < 25; ++trial) {
    check_rows({1 + static_cast<int>(random() % 9), 131 + static_cast<int>(random() % 1500)});
  }
}

TEST_P(VectorSet, TransformsMatricesInOneStep) {
  for (const Shape& shape : {Shape{16, 64, 64}, {200, 17, 21}, {30, 67, 34}, {3, 150, 201}}) {
    SCOPED_TRACE(testing::PrintToString(shape));
    const Array z = noise(shape, complex64, cpu);
    const Array r = real(z);
    const Array bins = by_fftw(r, 2)(ellipsis, Slice{0, shape[2] / 2 + 1});
    const Array impulse = zeros(shape, {float32, cpu});
    impulse(ellipsis, 2, 5).assign(1);
    const auto shifted =
        fuse([&](const Array& x) { return circular_convolve(x, impulse, {.axes = {1, 2}}); });
    EXPECT_THAT(shifted.explain(r), HasSubstr("1 kernel, no temporary"));
    for (const Array& x : {r, z, astype(r, float64), astype(z, complex128)}) {
      const double tolerance = epsilon(x.dtype());
      EXPECT_LT(relative_l2_error(shifted(x), roll(roll(x, 2, {.axis = 1}), 5, {.axis = 2})),
                tolerance);
      if (is_complex(x.dtype())) {
        EXPECT_LT(relative_l2_error(fft2(x), by_fftw(z, 2)), tolerance);
        EXPECT_LT(
            relative_l2_error(irfft2(astype(bins, x.dtype()), {.s = Shape{shape[1], shape[2]}}), r),
            tolerance);
      } else {
        EXPECT_LT(relative_l2_error(rfft2(x), bins), tolerance);
        EXPECT_LT(relative_l2_error(fft2(x), by_fftw(r, 2)), tolerance);
        EXPECT_LT(relative_l2_error(ifft2(x, {.norm = Norm::forward}), conj(by_fftw(r, 2))),
                  tolerance);
      }
    }
  }
}

TEST_P(VectorSet, InverseRealTransformsIgnoreThePartsThatMustBeZero) {
  for (const std::int64_t n : {8, 63, 64, 1000, 2018, 78125, 2 * 59049, 1 << 17}) {
    const Array bins = rfft(noise({n}, float32, cpu));
    const Array expected = irfft(bins, {.n = n});
    const std::complex<float> junk(0, 1e30);
    bins[0] += junk;
    if (n % 2 == 0) bins[-1] += junk;
    EXPECT_EQ(relative_l2_error(irfft(bins, {.n = n}), expected), 0) << n;
  }
}

// Transforms write whole vectors straight into a result, so a stray one would show here.
TEST_P(VectorSet, TransformsWriteOnlyTheirOwnElements) {
  const auto check = [](const auto& transform, const Array& x) {
    const Array expected = transform(x);
    const Array padded = full({3, expected.shape()[1] + 20}, 7, {expected.dtype(), cpu});
    Array inside = padded(ellipsis, Slice{9, -11});
    fuse(transform)(x, out(inside));
    EXPECT_LT(relative_l2_error(inside, expected), 2e-6);
    inside.assign(7);
    EXPECT_TRUE(all(padded == 7).item<bool>());
  };
  for (const std::int64_t n : {9, 16, 17, 32, 50, 72, 100, 127, 250, 1001}) {
    SCOPED_TRACE(n);
    check([](const Array& x) { return fft(x); }, noise({3, n}, complex64, cpu));
    check([](const Array& x) { return rfft(x); }, noise({3, n}, float32, cpu));
    check([n](const Array& x) { return irfft(x, {.n = n}); },
          noise({3, n / 2 + 1}, complex64, cpu));
  }
}

}  // namespace
}  // namespace cisoid::test
