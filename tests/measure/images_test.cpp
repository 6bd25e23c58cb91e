// register_translation, fourier_shift and match_template.
#include <functional>
#include <map>

#include "cisoid/fft.hpp"
#include "measure/scenes.hpp"

namespace cisoid::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::IsNan;

void expect_shift(const Translation& found, double down, double right) {
  EXPECT_THAT(doubles(found.shift), ElementsAre(DoubleNear(down, 0.02), DoubleNear(right, 0.02)));
  EXPECT_GT(found.confidence.item<double>(), 0.4);  // A sum of 40 waves can nearly repeat.
}

CISOID_DEVICE_SUITE(RegisterTranslation);

TEST_P(RegisterTranslation, FindsTheShiftOfACropAtAnyBrightness) {
  Uniform draw(3);
  for (const Shape& shape : {Shape{64, 64}, {61, 283}}) {
    for (const double highest : {0.02, 0.1, 0.3}) {
      for (std::uint64_t seed = 0; seed < 4; ++seed) {
        const double down = draw(-20, 20);
        const double right = draw(-25, 25);
        SCOPED_TRACE(testing::Message() << shape[1] << " " << highest << " " << seed);
        const Array a = waves(shape, 0, 0, highest, seed);
        const Array b = 0.3 * waves(shape, down, right, highest, seed) + 20;
        expect_shift(register_translation(on(device(), float32, a), on(device(), float32, b)), down,
                     right);
      }
    }
  }
}

TEST_P(RegisterTranslation, IsNotPulledByTheEdgesOfAWideGaussian) {
  const auto spot = [](double row, double column) {
    const Array squares = square(expand_dims(places(64, row), 1)) + square(places(64, column));
    return on(device(), float32, exp(squares / -288));
  };
  expect_shift(register_translation(spot(30, 30), spot(34, 27)), 4, -3);
}

TEST_P(RegisterTranslation, FitsALargeImageWhereItHasDetail) {
  const auto star = [](double row, double column) {
    const Array squares = square(expand_dims(places(301, row), 1)) + square(places(523, column));
    return on(device(), float32, exp(-minimum(squares / 4, 80)) + 3);
  };
  Uniform draw(5);
  for (int trial = 0; trial < 8; ++trial) {
    const double row = draw(50, 250);
    const double column = draw(50, 470);
    const double down = draw(-40, 40);
    const double right = draw(-40, 40);
    const Array a = star(row, column);
    const Array b = star(row + down, column + right);
    expect_shift(register_translation(a, b, {.fit_pixels = 8000}), down, right);
  }
}

TEST_P(RegisterTranslation, MatchesTheRightStarsOfASparseField) {
  Uniform draw(7);
  for (int trial = 0; trial < 6; ++trial) {
    const Array y = draw.column(30, -60, 360);
    const Array x = draw.column(30, -100, 620);
    const auto sky = [&](double down, double right) {
      const auto profile = [](const Array& to) { return exp(-minimum(square(to) / 3, 40)); };
      const Array rows = expand_dims(profile(places(301, down) - y), 2);
      const Array columns = expand_dims(profile(places(523, right) - x), 1);
      return on(device(), float32, fuse([&] { return sum(rows * columns, {.axis = 0}); })());
    };
    const double down = draw(-60, 60);
    const double right = draw(-100, 100);
    expect_shift(register_translation(sky(0, 0), sky(down, right), {.fit_pixels = 8000}), down,
                 right);
  }
}

TEST_P(RegisterTranslation, FindsFineDetailThatBinningErases) {
  const auto grain = [&](double down, double right) {
    const Array carrier = phasor(0.2 * (expand_dims(places(301, down), 1) + places(523, right)));
    const Array fading =
        make_complex(waves({301, 523}, down, right, 0.06), waves({301, 523}, down, right, 0.06, 2));
    return on(device(), float32, carrier * fading);
  };
  Uniform draw(9);
  for (int trial = 0; trial < 4; ++trial) {
    const double down = draw(-60, 60);
    const double right = draw(-100, 100);
    expect_shift(register_translation(grain(0, 0), grain(down, right), {.fit_pixels = 8000}), down,
                 right);
  }
}

TEST_P(RegisterTranslation, FindsFineDetailOnASmoothGlow) {
  const auto scene = [&](double down, double right, std::uint64_t seed) {
    return on(device(), float32,
              waves({301, 283}, down, right, 0.3, seed) +
                  30 * waves({301, 283}, down, right, 0.002, seed));
  };
  Uniform draw(11);
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const double down = draw(-60, 60);
    const double right = draw(-60, 60);
    // So few waves nearly repeat, which the confidence may show.
    EXPECT_THAT(doubles(register_translation(scene(0, 0, seed), scene(down, right, seed)).shift),
                ElementsAre(DoubleNear(down, 0.02), DoubleNear(right, 0.02)));
  }
}

TEST_P(RegisterTranslation, LooksPastWhatStaysInPlace) {
  const Shape shape = {301, 283};
  const Array squares = square(expand_dims(places(301, 150), 1)) + square(places(283, 140));
  const std::map<std::string, std::function<Array(Array)>> blemishes = {
      {"vignetting", [&](const Array& x) { return (x + 250) * (1 - 2.5e-6 * squares); }},
      {"a stuck pixel",
       [](const Array& x) {
         x(100, 200).assign(2000);
         return x;
       }},
      {"a frame",
       [](const Array& x) { return pad(x(Slice{6, -6}, Slice{6, -6}) + 15, {{6, 6}, {6, 6}}); }}};
  Uniform draw(13);
  for (const auto& [blemish, spoilt] : blemishes) {
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
      const double down = draw(-25, 25);
      const double right = draw(-25, 25);
      const Translation found = register_translation(
          on(device(), float32, spoilt(waves(shape, 0, 0, 0.15, seed))),
          on(device(), float32, spoilt(waves(shape, down, right, 0.15, seed))));
      EXPECT_THAT(doubles(found.shift),
                  ElementsAre(DoubleNear(down, 0.02), DoubleNear(right, 0.02)))
          << blemish;
    }
  }
}

TEST_P(RegisterTranslation, SeesThroughWhatStaysInPlaceAndIsFarStronger) {
  const Shape shape = {200, 230};
  const Array y = expand_dims(places(200, 100), 1);
  const Array x = places(230, 115);
  const auto grain = [](const Shape& size) { return noise(size, float64, Device::cpu(), 7); };
  const std::map<std::string, std::function<Array(Array)>> blemishes = {
      {"black bars", [&](const Array& s) { return where(abs(y) < 75, s + 100, 0); }},
      {"a round mask", [&](const Array& s) { return where(hypot(y, x) < 90, s + 100, 0); }},
      {"a logo",
       [&](const Array& s) {
         return where(abs(y - 40) < 12 && abs(x) < 40, 100 * grain(shape), s);
       }},
      {"columns", [&](const Array& s) { return s + 20 * grain({230}); }},
      {"stripes", [&](const Array& s) { return s + 20 * sin(0.5 * x + 0.2 * y); }},
      {"a fixed pattern", [&](const Array& s) { return s + 5 * grain(shape); }}};
  Uniform draw(15);
  for (const auto& [blemish, spoilt] : blemishes) {
    for (std::uint64_t seed = 0; seed < 3; ++seed) {
      const double down = seed == 0 ? 0 : draw(-25, 25);
      const double right = seed == 0 ? 0 : draw(-25, 25);
      const Array scene = fft2(noise({256, 256}, float64, Device::cpu(), seed + 1));
      const auto view = [&](double dy, double dx) {
        const Array moved = real(ifft2(fourier_shift(scene, {dy, dx})));
        const Array soft = moved + roll(moved, 1, {.axis = 0});
        return on(device(), float32,
                  spoilt(4 * (soft + roll(soft, 1, {.axis = 1}))(Slice{0, 200}, Slice{0, 230})));
      };
      const Translation found = register_translation(view(0, 0), view(down, right));
      EXPECT_THAT(doubles(found.shift), ElementsAre(DoubleNear(down, 0.5), DoubleNear(right, 0.5)))
          << blemish;
      if (seed > 0) {
        EXPECT_GT(found.confidence.item<double>(), 0.5) << blemish;
      }
    }
  }
}

TEST_P(RegisterTranslation, DoubtsWhatTheImagesCannotDecide) {
  using Scene = std::function<Array(const Array& y, const Array& x)>;
  const std::map<std::string, Scene> scenes = {
      {"a grid", [](const Array& y, const Array& x) { return sin(0.4 * y) * sin(0.3 * x); }},
      {"a chessboard",
       [](const Array& y, const Array& x) { return tanh(9 * sin(0.2 * y) * sin(0.2 * x)); }},
      {"stripes", [](const Array& y, const Array& x) { return sin(0.3 * y + 0.2 * x); }},
      {"an edge", [](const Array& y, const Array& x) { return tanh(0.3 * y - 0.2 * x); }}};
  Uniform draw(17);
  for (const auto& [kind, scene] : scenes) {
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
      const auto view = [&](double reach, std::uint64_t hiss) {
        const Array y = expand_dims(places(200, 100 + draw(-reach, reach)), 1);
        return on(device(), float32, scene(y, places(230, 115 + draw(-reach, reach)))) +
               0.01 * noise({200, 230}, float32, device(), hiss);
      };
      const Array a = view(0, seed + 1);
      const Array b = view(seed == 0 ? 0 : 20, seed + 11);
      EXPECT_LT(register_translation(a, b).confidence.item<double>(), 0.5) << kind << " " << seed;
    }
  }
}

TEST_P(RegisterTranslation, DiscountsAPatchThatIsNearlyBlankInOneImage) {
  const auto scene = [&](double down, double right, std::uint64_t seed) {
    return on(device(), float32, waves({301, 283}, down, right, 0.15)) +
           1.3 * noise({301, 283}, float32, device(), seed);
  };
  for (std::uint64_t seed = 1; seed < 5; ++seed) {
    Array b = scene(7.3, -11.6, 10 + seed);
    b(Slice{50, 230}, Slice{50, 230})
        .assign(on(device(), float32, 0.02 * waves({180, 180}, 0, 0, 0.15, 20 + seed)));
    EXPECT_THAT(doubles(register_translation(scene(0, 0, seed), b).shift),
                ElementsAre(DoubleNear(7.3, 0.02), DoubleNear(-11.6, 0.02)));
  }
}

TEST_P(RegisterTranslation, FitsAVerySmoothNoisyImageAcrossItsTiles) {
  const auto scene = [&](double down, double right, std::uint64_t seed) {
    return on(device(), float32, waves({301, 283}, down, right, 0.002)) +
           0.01 * noise({301, 283}, float32, device(), seed);
  };
  for (std::uint64_t seed = 1; seed < 5; ++seed) {
    expect_shift(register_translation(scene(0, 0, seed), scene(7.3, -11.6, 10 + seed)), 7.3, -11.6);
  }
}

TEST_P(RegisterTranslation, BroadcastsViewsInsideFuse) {
  const auto turned = [](double down, double right) {
    return transpose(waves({40, 33}, down, right, 0.2));
  };
  const Array a = on(device(), float64, turned(0, 0));
  const Array b = on(device(), float64, 1e200 * stack({turned(1.5, -2), turned(-7, 0.25)}));
  const Translation found =
      fuse([&] { return register_translation(transpose(a), swapaxes(b, 1, 2)); })();
  EXPECT_EQ(found.shift.device(), device());
  expect_shift({found.shift[0], found.confidence[0]}, 1.5, -2);
  expect_shift({found.shift[1], found.confidence[1]}, -7, 0.25);
  EXPECT_EQ(register_translation(a, b[Slice{0, 0}]).shift.shape(), (Shape{0, 2}));
}

TEST_P(RegisterTranslation, ReadsAnyTwoFramesOfOneArray) {
  const Shape shape = {61, 283};
  const std::vector<double> downs = {0, 2.5, -4.25};
  std::vector<Array> frames;
  frames.reserve(downs.size());
  for (const double down : downs) frames.push_back(waves(shape, down, 3 * down, 0.1));
  const Array film = on(device(), float32, stack(frames));
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      const double down = downs[j] - downs[i];
      expect_shift(register_translation(film[i], film[j]), down, 3 * down);
    }
  }
  const Translation steps = register_translation(film[Slice{0, 2}], film[Slice{1}]);
  expect_shift({steps.shift[1], steps.confidence[1]}, -6.75, -20.25);
  expect_shift(register_translation(flip(film[0]), flip(film[1])), -2.5, -7.5);
  expect_shift(register_translation(astype(1000 * film[0], int16), film[1]), 2.5, 7.5);
  EXPECT_EQ(register_translation(film[0], film[Slice{0, 0}]).shift.shape(), (Shape{0, 2}));
}

TEST_P(RegisterTranslation, HasNoConfidenceInWhatIsBlankUnrelatedOrNotFinite) {
  const Array x = noise({64, 64}, float32, device());
  Array images = stack({0 * x, 0 * x + 0.1, x, x, noise({64, 64}, float32, device(), 2), x});
  images(2, 0, 0).assign(not_a_number);
  images(3, 63, 9).assign(-infinity);
  for (const Translation& found :
       {register_translation(x, images), register_translation(images, x)}) {
    EXPECT_THAT(doubles(found.shift[Slice{0, 4}]), testing::Each(IsNan()));
    EXPECT_THAT(doubles(found.confidence),
                ElementsAre(0, 0, 0, 0, testing::Lt(0.25), testing::Gt(0.99)));
  }
}

TEST_P(RegisterTranslation, NamesWhatIsWrong) {
  const Array x = noise({9, 8}, float32, device());
  EXPECT_ERROR(register_translation(x, transpose(x)), std::invalid_argument, "(9, 8) and (8, 9)");
  EXPECT_ERROR(register_translation(x[0], x[0]), std::invalid_argument, "height and width");
  EXPECT_ERROR(register_translation(x[Slice{2}], x[Slice{2}]), std::invalid_argument, "7 by 8");
  EXPECT_ERROR(register_translation(x, astype(x, complex64)), DTypeError, "register_translation");
  EXPECT_ERROR(register_translation(x, x, {31}), std::invalid_argument, "search_size is 31");
  EXPECT_ERROR(register_translation(x, x, {32, 0}), std::invalid_argument, "fit_pixels is 0");
}

CISOID_DEVICE_SUITE(FourierShift);

TEST_P(FourierShift, MatchesTheDefinition) {
  for (const DType dtype : {complex64, complex128}) {
    for (const std::int64_t n : {1, 6, 97}) {
      const Array x = transpose(noise({n, 4}, dtype, device()));
      const std::vector<double> shift = {-1.25, 1e9 + 0.375};
      const auto turns = [](std::int64_t bin, std::int64_t length, long double by) {
        return std::fmod((2 * bin < length ? bin : bin - length) * by, length) / length;
      };
      std::vector<Exact> expected;
      for (const auto value : values_of(x)) {
        const std::int64_t k = std::ssize(expected);
        const long double phase = turns(k / n, 4, shift[0]) + turns(k % n, n, shift[1]);
        expected.push_back(Exact(value) *
                           std::polar(1.0L, -2 * std::numbers::pi_v<long double> * phase));
      }
      const Array moved = fourier_shift(x, shift);
      EXPECT_EQ(moved.dtype(), dtype);
      EXPECT_LT(relative_l2_error(moved, expected), epsilon(dtype));
    }
  }
}

TEST_P(FourierShift, MovesEachRowOfAHalfSpectrumByItsOwnShift) {
  const Array x = noise({2, 15}, float64, device());
  const Array moved = fourier_shift(rfft(x), array({{2}, {-4}}, {.device = device()}), {.n = 15});
  EXPECT_LT(relative_l2_error(irfft(moved, {15}), stack({roll(x[0], 2), roll(x[1], -4)})), 1e-14);
}

TEST_P(FourierShift, NamesWhatIsWrong) {
  const Array x = noise({4}, complex64, device());
  EXPECT_ERROR(fourier_shift(x, {1, 2}), std::invalid_argument, "2 shifts do not suit");
  EXPECT_ERROR(fourier_shift(x, {1}, {.n = 0}), std::invalid_argument, "n is 0");
  EXPECT_ERROR(fourier_shift(x, x[0]), DTypeError, "must be real");
}

// Each patch's correlation coefficient with the template, straight from its pixels.
Array coefficients_by_definition(const Array& image, const Array& pattern) {
  const SumOptions pixels = {.axis = {-2, -1}};
  const auto unit = [&](const Array& x) {
    const Array centred = x - mean(x, pixels)(ellipsis, newaxis, newaxis);
    return centred / sqrt(sum(square(centred), pixels))(ellipsis, newaxis, newaxis);
  };
  const auto wide = [](const Array& x) { return astype(x.to(Device::cpu()), float64); };
  const Array patches = sliding_window_view(wide(image), pattern.shape(), {.axis = {-2, -1}});
  return sum(unit(patches) * unit(wide(pattern)), pixels);
}

CISOID_DEVICE_SUITE(MatchTemplate);

TEST_P(MatchTemplate, MatchesTheDefinitionAtAnyOffset) {
  for (const DType dtype : {float32, float64}) {
    for (const Shape& shape : {Shape{1, 5}, {8, 13}, {37, 50}}) {
      for (const double offset : {0.0, 1e5}) {
        const Array images = swapaxes(noise({2, 50, 37}, dtype, device()) + offset, 1, 2);
        const Array pattern = images(1, Slice{-shape[0]}, Slice{0, shape[1]});
        const Array match = match_template(images, pattern);
        EXPECT_EQ(match.dtype(), dtype);
        EXPECT_LT(largest_miss(match, coefficients_by_definition(images, pattern)),
                  10 * epsilon(dtype));
        EXPECT_LE(largest_miss(match, 0), 1);
      }
    }
  }
}

TEST_P(MatchTemplate, PadsSoThatAMatchPeaksAtItsCentre) {
  const Array image = noise({20, 23}, uint8, device());
  const Array pattern = image(Slice{3, 8}, Slice{10, 14});
  for (const PadMode mode : {PadMode::constant, PadMode::reflect}) {
    const Array match = match_template(image, pattern, {true, mode});
    const Array padded = pad(image, {{2, 2}, {2, 1}}, {mode});
    EXPECT_LT(largest_miss(match, coefficients_by_definition(padded, pattern)), 1e-13);
    EXPECT_EQ(argmax(match).item<int>(), 5 * 23 + 12);
  }
}

TEST_P(MatchTemplate, GivesZeroForWhatIsFlatOrNotFinite) {
  for (const DType dtype : {float32, float64}) {
    Array image = 1e3 * noise({60, 70}, dtype, device());
    const Array pattern = noise({8, 8}, dtype, device(), 2);
    image(Slice{30}, Slice{20}).assign(12345.678);
    EXPECT_EQ(largest_miss(match_template(image, pattern)(Slice{30}, Slice{20}), 0), 0);
    EXPECT_EQ(largest_miss(match_template(image, 0 * pattern + 0.1), 0), 0);
    EXPECT_EQ(largest_miss(match_template(0 * image, pattern), 0), 0);
    EXPECT_EQ(largest_miss(match_template(not_a_number * image, pattern), 0), 0);
  }
}

TEST_P(MatchTemplate, LetsAPixelChangeOnlyThePatchesThatHoldIt) {
  for (const DType dtype : {float32, float64}) {
    for (const double wild : {1e4, 1e6, -1e12, 1e30, -3e38, not_a_number, -infinity}) {
      for (const std::int64_t rows : {1, 40}) {  // One pixel, or most of the image with no data.
        SCOPED_TRACE(testing::Message() << name(dtype) << " " << wild << " " << rows);
        Array image = noise({61, 150}, dtype, device()) + 100;
        const Array pattern = copy(image(Slice{50, 58}, Slice{10, 21}));
        const Array clean = match_template(image, pattern);
        image(Slice{0, rows}, rows == 1 ? Slice{70, 71} : Slice{}).assign(wild);
        const Array match = match_template(image, pattern);
        const Array fused = fuse([&] { return match_template(image, pattern); })();
        EXPECT_EQ(largest_miss(fused, match), 0);
        EXPECT_LT(largest_miss(match[Slice{rows}], clean[Slice{rows}]), 10 * epsilon(dtype));
        const Array holding = match(rows - 1, Slice{60, 71});
        const Array wanted = coefficients_by_definition(image, pattern)(rows - 1, Slice{60, 71});
        EXPECT_LT(largest_miss(holding, std::isfinite(wild) ? wanted : zeros_like(wanted)), 1e-4);
      }
    }
  }
}

TEST_P(MatchTemplate, NamesWhatIsWrong) {
  const Array x = noise({4, 5}, float32, device());
  EXPECT_ERROR(match_template(x, transpose(x)), std::invalid_argument, "shape (5, 4)");
  EXPECT_ERROR(match_template(x, x[Slice{0, 0}]), std::invalid_argument, "must not be empty");
  EXPECT_ERROR(match_template(x, astype(x, complex64)), DTypeError, "match_template");
}

}  // namespace
}  // namespace cisoid::test
