// Signals in files. This is a library of its own: link cisoid::io, or -lcisoid_io -lcisoid.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"

namespace cisoid::io {

/// A file cannot be read or written. The message is the path, a colon and the cause.
class FileError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Text is written, not read.
enum class FileType { wav, npy, text };

/// The type that a path's extension names, in any letter case: .wav, .npy or .txt. Throws FileError
/// for any other.
[[nodiscard]] FileType file_type(const std::string& path);

/// How a WAV file stores a sample.
enum class SampleFormat { uint8, int16, int24, int32, float32, float64 };

}  // namespace cisoid::io

template <>
struct cisoid::ChoiceNames<cisoid::io::SampleFormat> {
  static constexpr std::string_view argument = "format";
  static constexpr std::string_view names[] = {"uint8", "int16",   "int24",
                                               "int32", "float32", "float64"};
};

namespace cisoid::io {

/// What a file holds.
struct Recording {
  Array samples{};
  std::optional<double> rate{};                  ///< In hertz, if the file carries one.
  std::optional<Choice<SampleFormat>> format{};  ///< Of a WAV file; int16 for mu-law and A-law.
  std::vector<std::string> warnings{};           ///< Each starts with the path.
};

struct ReadOptions {
  std::optional<Device> device{};  ///< Default: default_device().
};

/// Reads a whole file.
///
/// WAV gives the shape (frames, channels), or (frames,) for one channel. Integer samples are
/// divided by 2^(bits - 1). The dtype is float64 for 32-bit integers and 64-bit floats, and
/// otherwise float32, so nothing is rounded. A file that was cut short is read, with a warning.
///
/// NPY gives its own shape, dtype and numbers; float16 is widened to float32.
///
/// Throws FileError, before any large allocation, if the file is missing, damaged, of a kind that
/// is not supported, or past a limit: 1024 WAV channels, 32 axes, an NPY header of 64 KiB.
///
///     io::Recording voice = io::read("voice.wav");
[[nodiscard]] Recording read(const std::string& path, const ReadOptions& options = {});

/// Only WAV stores these; the other types have no place for them.
struct WriteOptions {
  std::optional<double> rate{};  ///< In hertz. WAV needs it, and rounds it with a warning.
  std::optional<Choice<SampleFormat>> format{};  ///< Default: floats as wide as the samples'.
};

struct WriteReport {
  std::int64_t clipped = 0;             ///< How many samples did not fit an integer format.
  std::vector<std::string> warnings{};  ///< Each starts with the path.
};

/// Writes any view, from any device. The file appears whole or not at all. One that exists is
/// replaced and keeps its permissions, and a symbolic link is followed.
///
/// WAV takes floating-point samples of shape (frames,) or (frames, channels), with full scale at 1.
/// Integer formats are rounded and clipped, with a warning. A complex channel becomes two, real
/// then imaginary, with a warning. From 4 GiB the file is RF64.
///
/// Text takes up to two axes, and has a row on each line, as numpy.loadtxt reads it.
///
/// Throws FileError if the file cannot be written or its type cannot hold the samples.
///
///     io::write("quiet.wav", voice.samples / 2, {.rate = voice.rate, .format = voice.format});
WriteReport write(const std::string& path, const Array& samples, const WriteOptions& options = {});

/// Throws the FileError that write would for this path alone, and changes nothing. Call it before
/// long work.
void check_output(const std::string& path);

}  // namespace cisoid::io
