// A mono FM receiver that runs block by block, on a band with two stations that it makes.
#include <cisoid/cisoid.hpp>
#include <cmath>
#include <iostream>
#include <numbers>
#include <vector>

namespace cs = cisoid;

namespace {

constexpr double radio_rate = 2.4e6;
constexpr double channel_rate = 240e3;
constexpr double audio_rate = 48e3;
constexpr double full_deviation = 75e3;  // In hertz, for the loudest sound.
constexpr int block = 240'000;           // A tenth of a second.

std::vector<cs::SignalStream> receiver(double station) {
  // De-emphasis, with a time constant of 75 us. Its gain also makes the loudest sound 1.
  const double pole = std::exp(-1 / (channel_rate * 75e-6));
  const cs::Array b = cs::array({(1 - pole) / full_deviation});
  const cs::Array a = cs::array({1.0, -pole});
  return {cs::FrequencyShifter(-station, {.fs = radio_rate}),  // Tune
          cs::Resampler(1, 10),                                // Keep one channel
          cs::FmDiscriminator({.fs = channel_rate}),           // Its frequency, in hertz
          cs::IirFilter(b, a, {.dtype = cs::float32}),         // De-emphasise
          cs::Resampler(1, 5)};                                // Down to the audio rate
}

// A station that plays a tone at half the full deviation.
cs::Array broadcast(const cs::Array& t, double station, double tone) {
  constexpr double turn = 2 * std::numbers::pi;
  const cs::Array phase = turn * station * t + full_deviation / 2 / tone * cs::sin(turn * tone * t);
  return cs::make_complex(cs::cos(phase), cs::sin(phase));
}

// A block of I/Q samples, as a radio would deliver it. The second station is ten times as strong.
cs::Array capture(int number) {
  const cs::Array t = (cs::arange(block) + number * block) / radio_rate;
  return cs::astype(broadcast(t, 300e3, 440) + 10 * broadcast(t, -500e3, 1000), cs::complex64);
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): an error should end the example, with its message.
int main() {
  std::vector<cs::SignalStream> chain = receiver(300e3);
  std::vector<cs::Array> audio;
  for (int number = 0; number < 11; ++number) {
    cs::Array x = capture(number);
    for (cs::SignalStream& stage : chain) x = stage.process(x);
    audio.push_back(x);
  }

  // The last second, by which the filters have settled. Its bins are 1 Hz apart.
  const cs::Array second = cs::concatenate(audio)[cs::Slice{-static_cast<int>(audio_rate)}];
  const cs::Array amplitude = 2 * cs::abs(cs::rfft(second)) / audio_rate;
  const cs::Array others = cs::where(amplitude < cs::max(amplitude), amplitude, 0);
  std::cout << "tone: " << cs::argmax(amplitude) << " Hz, amplitude " << cs::max(amplitude) << '\n'
            << "strongest other: " << 20 * cs::log10(cs::max(others) / cs::max(amplitude))
            << " dB\n";
}
