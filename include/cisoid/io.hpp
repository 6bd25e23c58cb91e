// Signals in files. This is a library of its own: link cisoid::io, or -lcisoid_io -lcisoid.
//
// Time runs along the first axis, and a frame is one sample of every channel. The path "-" is
// standard input or output.
#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cisoid/array.hpp"
#include "cisoid/options.hpp"

#pragma GCC visibility push(default)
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

/// A filter may lift a peak this far past full scale, and an integer format then clips it.
inline constexpr double max_clipped_peak = 2;

/// A sample is over max_clipped_peak, and the format is of integers: so the samples are in some
/// other unit, and clipping would ruin them.
class FullScaleError : public FileError {
 public:
  using FileError::FileError;
};

enum class FileType { wav, npy, text, flac, sigmf, raw, csv, tsv, aiff, w64, caf, au, ogg, mp3 };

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

/// The enumerator's name, such as "wav".
[[nodiscard]] std::string_view name(FileType type);

/// WAV, FLAC, AIFF, W64, CAF, AU, Ogg or MP3. These have a rate, and full scale at 1.
[[nodiscard]] bool is_sound(FileType type);

/// What a sound file says of itself, by names in lower case: "title", "artist", "channel_mask",
/// "bwf_description" and so on. docs/reference/files.md lists them.
using Tags = std::multimap<std::string, std::string>;

/// How samples with no header are stored, by SigMF's names: `.raw_format = "ci16_le"`.
struct RawFormat {
  /// From c or r; f32, f64, i32, i16, i8, u32, u16 or u8; and _le, _be or nothing, which means _le.
  /// s may stand for i, as in cs16. Any letter case will do. Throws std::invalid_argument for
  /// another name.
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

/// The raw format that a path's extension names, in any letter case: .cu8, .cs16, .cf32, .cfile,
/// .f32 and their kin. GQRX's names for its recordings give cf32. Any other path gives none.
[[nodiscard]] std::optional<RawFormat> raw_format_of(const std::string& path);

/// The type that a path's extension names, in any letter case: .wav, .flac, .aiff, .ogg, .mp3,
/// .npy, .csv, .tsv, .txt, .sigmf-meta and so on. Raw are "-", .raw, .bin, .iq, .dat, .pcm and what
/// raw_format_of knows. Any other name is raw too if it is a pipe's or there is a raw format, and
/// otherwise throws FileError. A Reader takes a pipe with no raw format for WAV.
[[nodiscard]] FileType file_type(const std::string& path,
                                 const std::optional<RawFormat>& raw_format = {});

struct ReadOptions {
  std::optional<Device> device{};  ///< Of the arrays. Default: default_device().
  /// A raw file needs this unless its name gives one, and it makes a .sigmf-data file raw. Other
  /// types refuse it.
  std::optional<RawFormat> raw_format{};
  std::optional<int> channels{};  ///< How many a raw file interleaves. Default: 1.
  Flag conjugate = false;         ///< For receivers that invert Q. Real samples refuse it.
  /// Pairs real channels as I and Q, so that two make one complex channel. Complex samples stay as
  /// they are, and an odd number of channels is refused.
  Flag iq = false;
  /// Interpolates a table whose times are uneven onto an even grid. Other types ignore it.
  Flag even = false;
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
  std::optional<Choice<SampleFormat>> format{};  ///< Of most sound, and of SigMF and raw.
  std::optional<RawFormat> raw_format{};         ///< Of SigMF and raw files.
  std::optional<double> frequency{};             ///< The centre frequency, in hertz.
  std::optional<double> start_time{};            ///< The first of a table's times, in seconds.
  std::vector<std::string> channel_names{};      ///< From a table's header.
  std::string sigmf_json{};                      ///< The text of a .sigmf-meta file.
  Tags tags{};                                   ///< Of a sound file.
  /// The frames at which a SigMF recording's centre frequency changes, each with the new one.
  std::map<std::int64_t, double> retunings{};
};

/// Reads a file block by block, in memory that does not grow with the file. One thread may use it
/// at a time.
///
/// Sound, SigMF and raw integers are divided by 2^(bits - 1). They give double precision for
/// 32-bit integers and 64-bit floats, and otherwise single, so nothing is rounded. NPY gives its
/// own dtype and numbers, with float16 widened to float32. Tables give float64, or complex128.
///
///     io::Reader capture("-", {.raw_format = "ci16"});
///     for (Array block = capture.read(65536); block.shape()[0] > 0; block = capture.read(65536))
class Reader {
 public:
  /// Reads the header; a table is checked to its end. Raw samples and WAV may come from a pipe.
  /// Throws FileError, before any large allocation, if the file is missing, damaged, of a kind that
  /// is not supported, or past a limit. Most sound and raw files that were cut short are read, with
  /// a warning.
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

/// Ends the input of every Reader of a pipe that is now open, as if its writer had closed it. A
/// read that waits returns the frames that have come, and later ones return none. It may be called
/// from any thread, or from a signal handler. Returns whether there was such a Reader.
bool end_pipe_input() noexcept;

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
  Tags tags{};
};

/// Reads all that a Reader would, into an array of shape (frames, channels), or (frames,) for one
/// channel. NPY gives its own shape.
///
///     io::Recording voice = io::read("voice.wav");
[[nodiscard]] Recording read(const std::string& path, const ReadOptions& options = {});

/// Each type of file ignores what it has no place for, but warns of tags that it drops.
struct WriteOptions {
  /// In hertz. WAV and FLAC need it, and round it by up to 0.01%, with a warning. CSV and TSV get a
  /// column of times.
  std::optional<double> rate{};
  /// For WAV, FLAC, SigMF and raw. A type that lacks it takes its nearest, with a warning. Default:
  /// the samples' own, or int24 for floats in FLAC.
  std::optional<Choice<SampleFormat>> format{};
  /// For SigMF and raw, in place of format. It must be complex if and only if the samples are.
  /// A raw file's extension may name one, and another is then refused.
  std::optional<RawFormat> raw_format{};
  std::optional<double> frequency{};  ///< The centre frequency, in hertz.
  /// The time of the first frame, in seconds. For SigMF and sound, from the start of the recording
  /// that sigmf_json or the tags come from.
  std::optional<double> start_time{};
  std::vector<std::string> channel_names{};  ///< For CSV and TSV: none, or one for each channel.
  /// The SigMF recording that the samples come from. Its descriptions are kept, and its captures
  /// and annotations are moved to suit rate, frequency and start_time.
  std::string sigmf_json{};
  /// A bound on the frames that a Writer will get. Under it a WAV file has the plainest header;
  /// without it the header leaves room to become RF64.
  OptionalCount max_frames{};
  /// Those that the file cannot hold, or that no longer fit the samples, are named in a warning.
  Tags tags{};
  /// (first, step): frame k lies at frame first + k * step of the recording that sigmf_json comes
  /// from. It places the annotations, in place of the rates and start_time, so it needs no rate.
  std::optional<std::pair<double, double>> source_frames{};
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
/// Sound, SigMF and raw take samples on one or two axes. Floats have full scale at 1, and integers
/// of up to 32 bits at their type's. Integer formats are rounded and clipped, with a warning, but
/// samples far past full scale throw FullScaleError. In sound files and tables a complex channel
/// becomes two, real then imaginary, and reads back as one. From 4 GiB a WAV file is RF64.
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
  /// Without a commit, nothing is left of the file. If a block was written, that gives a warning,
  /// unless discard was called or an exception is on its way.
  ~Writer();

  /// Appends any view, from any device. The first block, which may have no frames, fixes the dtype
  /// and the shape of a frame. Throws FileError if the type cannot hold the samples or the write
  /// fails; the Writer then takes nothing more.
  void write(const Array& block);

  /// Finishes the file and gives it its name.
  WriteReport commit();

  /// Drops all that was written, unless it has been committed.
  void discard();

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
#pragma GCC visibility pop
