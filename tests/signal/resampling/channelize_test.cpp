#include "cisoid/channelize.hpp"

#include "signal/fixture.hpp"

namespace cisoid::test {
namespace {

using reference::Grid;
using reference::Row;

// Channel k of one row: mix, filter and decimate.
Row channel(const Row& x, const Row& h, std::int64_t k, std::int64_t channels, std::int64_t down) {
  Row y(x.size() / down);
  for (std::int64_t i = 0; i < std::ssize(y); ++i) {
    const std::int64_t newest = (i + 1) * down - 1;
    for (std::int64_t j = newest; j >= 0 && newest - j < std::ssize(h); --j) {
      const long double turns = static_cast<long double>(k * (j + 1) % channels) / channels;
      y[i] += x[j] * std::polar(1.0L, -2 * std::numbers::pi_v<long double> * turns) * h[newest - j];
    }
  }
  return y;
}

CISOID_DEVICE_SUITE(Channelize);

TEST_P(Channelize, TakesAnyNumberOfTapsAndCountsChannelsUpwards) {
  Values tone(400);
  for (int j = 0; j < 400; ++j) tone[j] = std::polar(1.0, std::numbers::pi / 2 * (j % 4));
  const Array y =
      channelize_poly(make(tone, complex128, device()), ones({163}, {float64, device()}), 4);
  EXPECT_EQ(y.shape(), (Shape{4, 100}));
  EXPECT_LT(relative_l2_error(abs(transpose(y)[-1]), Values{1, 163, 1, 1}), 1e-14);
}

TEST_P(Channelize, MatchesTheDefinitionWholeAndCutAnywhere) {
  Draws draws(1);
  for (int round = 0; round < (device().is_cpu() ? 150 : 6); ++round) {
    SCOPED_TRACE(round);
    const std::int64_t n = draws.between(1, 300);
    const std::int64_t channels = draws.one_of<std::int64_t>({1, 2, 5, 8, 12});
    const std::int64_t down = draws.one_of({channels, draws.between(1, channels)});
    const int axis = round % 2;
    const Array x = draws.view(axis == 0 ? Shape{n, 2} : Shape{2, n},
                               draws.one_of({int16, float32, complex64, complex128}), device());
    const Array h =
        draws.view({draws.between(1, 70)}, draws.one_of({float32, complex64}), Device::cpu());

    const Array whole = channelize_poly(x, h, channels, {down, axis});
    Channelizer stream(h, channels, {down, axis - 2});
    const std::int64_t cut = draws.between(0, n);
    std::vector<Array> pieces;
    for (const Slice part : {Slice{0, cut / 2}, Slice{cut / 2, cut}, Slice{cut}})
      pieces.push_back(stream.process(slice(x, part, axis)));
    pieces.push_back(stream.flush());

    for (const Array& y : {whole, concatenate(pieces, {axis + 1})}) {
      EXPECT_EQ(y.dtype(), x.dtype() == complex128 ? complex128 : complex64);
      ASSERT_EQ(y.shape()[axis], channels);
      for (std::int64_t k = 0; k < channels; ++k) {
        const Grid expected = reference::map_rows(x, axis, [&](const Row& row) {
          return channel(row, Grid(h).values, k, channels, down);
        });
        expect_filtered(moveaxis(y, axis, 0)[k], expected, x, h);
      }
    }
  }
}

TEST_P(Channelize, RefusesBadArguments) {
  const Array x = ones({8}, {float32, device()});
  EXPECT_ERROR(channelize_poly(x, x, 0), std::invalid_argument, "n_chans is 0");
  EXPECT_ERROR(channelize_poly(x, x, 4, {.down = 5}), std::invalid_argument, "down is 5");
  EXPECT_ERROR(Channelizer(reshape(x, {2, 4}), 4), std::invalid_argument, "Channelizer");
}

}  // namespace
}  // namespace cisoid::test
