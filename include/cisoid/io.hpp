// Signals in files. This is a library of its own: link cisoid::io, or -lcisoid_io -lcisoid.
//
// Time runs along the first axis, and a frame is one sample of every channel. The path "-" is
// standard input or output.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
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

/// The other end of an output pipe has closed. A program sees this only if it ignores SIGPIPE.
class PipeClosed : public FileError {
 public:
  using FileError::FileError;
};

enum class FileType { wav, npy, text, flac, sigmf, raw, csv, tsv };

/// How an audio or IQ file stores a real number. Unsigned integers have zero at 2^(bits - 1).
enum class SampleFormat { uint8, int16, int24, int32, float32, float64, int8, uint16, uint32 };

}  // namespace cisoid::io

template <>
struct cisoid::ChoiceNames<cisoid::io::SampleFormat> {
  static constexpr std::string_view argument = "format";
  static constexpr std::string_view names[] = {"uint8",   "int16", "int24",  "int32", "float32",
                                               "float64", "int8",  "uint16", "uint32"};
};

namespace cisoid::io {

/// "wav", "npy", "text", "flac", "sigmf", "raw", "csv" or "tsv".
[[nodiscard]] std::string_view name(FileType type);

/// How samples with no header are stored, by SigMF's names: `.raw_format = "ci16_le"`.
struct RawFormat {
  /// From c or r; f32, f64, i32, i16, i8, u32, u16 or u8; and _le, _be or nothing, which means _le.
  /// Any letter case will do. Throws std::invalid_argument for another name.
  template <std::convertible_to<std::string_view> Text>
  RawFormat(const Text& name) : RawFormat(parse(name)) {}
  RawFormat(SampleFormat part, bool is_complex, bool is_big_endian = false)
      : format(part), complex(is_complex), big_endian(is_big_endian) {}

  /// As SigMF spells it: "cu8", "rf32_le".
  [[nodiscard]] std::string name() const;
  bool operator==(const RawFormat&) const = default;

  SampleFormat format;
  bool complex;  ///< I, then Q.
  bool big_endian;

 private:
  static RawFormat parse(std::string_view name);
};

/// The type that a path's extension names, in any letter case: .wav, .rf64, .flac, .npy, .csv,
/// .tsv, .txt, .sigmf-meta or .sigmf-data. Raw are "-", .raw, .bin, .iq, .dat, .pcm, .cfile and the
/// likes of .cu8 and .cf32. Any other name is raw too if there is a raw format, and otherwise
/// throws FileError.
[[nodiscard]] FileType file_type(const std::string& path,
                                 const std::optional<RawFormat>& raw_format = {});

struct ReadOptions {
  std::optional<Device> device{};  ///< Of the arrays. Default: default_device().
  /// A raw file needs this, and it makes a .sigmf-data file raw. Other types refuse it.
  std::optional<RawFormat> raw_format{};
  std::optional<int> channels{};  ///< How many a raw file interleaves. Default: 1.
  Flag conjugate = false;         ///< For receivers that invert Q. Real samples refuse it.
};

/// What a file holds, apart from its samples.
struct FileInfo {
  FileType type = FileType::raw;
  std::optional<std::int64_t> frames{};  ///< Unknown for a pipe.
  /// A block's shape after its first axis: () for one channel and (channels,) for more. An NPY file
  /// has its own.
  Shape frame_shape{};
  std::int64_t channels = 1;                     ///< The product of frame_shape.
  DType dtype = float32;                         ///< Of the blocks that read gives.
  std::optional<double> rate{};                  ///< In hertz.
  std::optional<Choice<SampleFormat>> format{};  ///< Of WAV, FLAC, SigMF and raw files.
  std::optional<RawFormat> raw_format{};         ///< Of SigMF and raw files.
  std::optional<double> frequency{};             ///< SigMF's centre frequency, in hertz.
  std::optional<double> start_time{};            ///< The first of a table's times, in seconds.
  std::vector<std::string> channel_names{};      ///< From a table's header.
  std::string sigmf_json{};                      ///< The text of a .sigmf-meta file.
};

/// Reads a file block by block, in memory that does not grow with the file. One thread may use it
/// at a time.
///
/// WAV, FLAC, SigMF and raw integers are divided by 2^(bits - 1). They give double precision for
/// 32-bit integers and 64-bit floats, and otherwise single, so nothing is rounded. NPY gives its
/// own dtype and numbers, with float16 widened to float32. Tables give float64, or complex128.
///
///     io::Reader capture("-", {.raw_format = "ci16"});
///     for (Array block = capture.read(65536); block.shape()[0] > 0; block = capture.read(65536))
class Reader {
 public:
  /// Reads the header; a table is checked to its end. Only raw samples may come from a pipe. Throws
  /// FileError, before any large allocation, if the file is missing, damaged, of a kind that is not
  /// supported, or past a limit. A WAV or raw file that was cut short is read, with a warning.
  explicit Reader(const std::string& path, const ReadOptions& options = {});
  Reader(Reader&&) noexcept;
  Reader& operator=(Reader&&) noexcept;
  ~Reader();

  [[nodiscard]] const FileInfo& info() const;

  /// The next frames, as a new array. It waits for a pipe, and gives fewer only at the end.
  [[nodiscard]] Array read(std::int64_t frames);

  /// Goes to a frame, or to the end if that comes first. A pipe can only go forwards.
  void seek(std::int64_t frame);
  /// The index of the next frame.
  [[nodiscard]] std::int64_t position() const;

  /// Those so far; the end of a pipe may add one. Each starts with the path.
  [[nodiscard]] const std::vector<std::string>& warnings() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// A whole file. The fields after the warnings are as in FileInfo.
struct Recording {
  Array samples{};
  std::optional<double> rate{};                  ///< In hertz, if the file carries one.
  std::optional<Choice<SampleFormat>> format{};  ///< int16 for mu-law and A-law.
  std::vector<std::string> warnings{};           ///< Each starts with the path.
  std::optional<RawFormat> raw_format{};
  std::optional<double> frequency{};
  std::optional<double> start_time{};
  std::vector<std::string> channel_names{};
  std::string sigmf_json{};
};

/// Reads all that a Reader would, into an array of shape (frames, channels), or (frames,) for one
/// channel. NPY gives its own shape.
///
///     io::Recording voice = io::read("voice.wav");
[[nodiscard]] Recording read(const std::string& path, const ReadOptions& options = {});

/// Each type of file ignores what it has no place for.
struct WriteOptions {
  /// In hertz. WAV and FLAC need it, and round it with a warning. CSV and TSV get a column of
  /// times.
  std::optional<double> rate{};
  /// For WAV, FLAC, SigMF and raw. A type that lacks it takes its nearest, with a warning. Default:
  /// floats as wide as the samples', or int24 for FLAC.
  std::optional<Choice<SampleFormat>> format{};
  /// For SigMF and raw, in place of format. It must be complex if and only if the samples are.
  std::optional<RawFormat> raw_format{};
  std::optional<double> frequency{};  ///< SigMF's centre frequency, in hertz.
  /// The time of the first frame, in seconds. For SigMF, from the start of sigmf_json's recording.
  std::optional<double> start_time{};
  std::vector<std::string> channel_names{};  ///< For CSV and TSV: none, or one for each channel.
  /// The SigMF recording that the samples come from. Its descriptions are kept, and its captures
  /// and annotations are moved to suit rate, frequency and start_time.
  std::string sigmf_json{};
  /// A bound on the frames that a Writer will get. Under it a WAV file has the plainest header;
  /// without it the header leaves room to become RF64.
  OptionalCount max_frames{};
};

struct WriteReport {
  std::int64_t clipped = 0;             ///< How many samples did not fit an integer format.
  std::vector<std::string> warnings{};  ///< Each starts with the path.
  std::int64_t frames = 0;
  std::optional<Choice<SampleFormat>> format{};  ///< As stored.
  std::optional<RawFormat> raw_format{};         ///< As stored.
};

/// Writes a file block by block. The file appears, whole, on commit; until then an existing one is
/// untouched, so it may be the input. One thread may use it at a time.
///
/// A replaced file keeps its permissions, and a symbolic link is followed. Raw samples may also go
/// to a pipe or a device, which gets each block at once.
///
/// WAV, FLAC, SigMF and raw take floating-point samples on one or two axes, with full scale at 1.
/// Integer formats are rounded and clipped, with a warning. In WAV, FLAC, CSV and TSV a complex
/// channel becomes two, real then imaginary, with a warning. From 4 GiB a WAV file is RF64.
///
///     io::Writer output("out.sigmf-meta", {.rate = 2e6, .frequency = 1090e6});
///     for (const Array& block : blocks) output.write(block);
///     output.commit();
class Writer {
 public:
  /// Throws FileError if the file cannot be written, or its type cannot take the options.
  explicit Writer(const std::string& path, const WriteOptions& options = {});
  Writer(Writer&&) noexcept;
  Writer& operator=(Writer&&) noexcept;
  /// Without a commit, nothing is left of the file.
  ~Writer();

  /// Appends any view, from any device. The first block, which may have no frames, fixes the dtype
  /// and the shape of a frame. Throws FileError if the type cannot hold the samples or the write
  /// fails; the Writer then takes nothing more.
  void write(const Array& block);

  /// Finishes the file and gives it its name.
  WriteReport commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Writes a whole file, as a Writer with one block.
///
///     io::write("quiet.wav", voice.samples / 2, {.rate = voice.rate, .format = voice.format});
WriteReport write(const std::string& path, const Array& samples, const WriteOptions& options = {});

/// Throws the FileError that write would for this path alone, and changes nothing. Call it before
/// long work. The raw format serves only to tell the type, as in file_type.
void check_output(const std::string& path, const std::optional<RawFormat>& raw_format = {});

/// Writes bytes as they are, whatever the extension. As with a Writer, the file appears whole on
/// commit, and without one nothing is left. Each call throws FileError if it fails.
///
///     io::ByteWriter notes("notes.md");
///     notes.write("# Results\n");
///     notes.commit();
class ByteWriter {
 public:
  explicit ByteWriter(const std::string& path);
  ByteWriter(ByteWriter&&) noexcept;
  ByteWriter& operator=(ByteWriter&&) noexcept;
  ~ByteWriter();

  void write(std::string_view bytes);
  void commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cisoid::io
