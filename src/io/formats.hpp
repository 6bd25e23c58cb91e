// What Reader and Writer ask of each type of file. Arrays here are on the CPU.
#pragma once

#include <memory>

#include "cisoid/io.hpp"

namespace cisoid::io {

// Of SigMF, raw and tables. WAV and FLAC have lower limits of their own.
inline constexpr std::int64_t max_channels = 1 << 16;

// A tag whose values name the parts of a file that no other tag holds, so that their loss can be
// told.
inline constexpr const char* unread_tag = "unread";

class Source {
 public:
  virtual ~Source() = default;

  // A new array of frames that lie within info.frames. A pipe gives its next, and may give fewer.
  virtual Array read(std::int64_t first, std::int64_t count) = 0;

  FileInfo info;
  std::vector<std::string> warnings;
  bool is_scalar = false;  // An NPY array with no axes, which is read as one frame.
  bool holds_iq = false;   // The file says that its real channels are pairs of I and Q.

 protected:
  void set_channels(std::int64_t channels);
  [[nodiscard]] Array new_block(std::int64_t frames) const;
};

std::unique_ptr<Source> open_sound(const std::string& path, FileType type);
// With the type raw, it gives null for what is not WAV.
std::unique_ptr<Source> open_wav(const std::string& path, FileType type);
std::unique_ptr<Source> open_mp3(const std::string& path);
std::unique_ptr<Source> open_npy(const std::string& path);
std::unique_ptr<Source> open_raw(const std::string& path, RawFormat format, int channels);
std::unique_ptr<Source> open_sigmf(const std::string& path);
std::unique_ptr<Source> open_table(const std::string& path, FileType type,
                                   const ReadOptions& options);

std::unique_ptr<Source> pair_as_iq(const std::string& name, std::unique_ptr<Source> source);

// What the first block fixes.
struct BlockLayout {
  DType dtype = float32;
  int ndim = 1;
  Shape frame_shape{};

  bool operator==(const BlockLayout&) const = default;
  // For the types that hold up to two axes.
  [[nodiscard]] std::int64_t channels() const { return ndim == 2 ? frame_shape[0] : 1; }
};

class Sink {
 public:
  virtual ~Sink() = default;

  // Once, before the others.
  virtual void start(const BlockLayout& layout) = 0;
  // Contiguous frames. report.frames counts those before them.
  virtual void append(const Array& block) = 0;
  virtual void commit() = 0;

  WriteReport report;
};

std::unique_ptr<Sink> create_sound(const std::string& path, FileType type,
                                   const WriteOptions& options);
std::unique_ptr<Sink> create_npy(const std::string& path);
std::unique_ptr<Sink> create_raw(const std::string& path, const WriteOptions& options);
std::unique_ptr<Sink> create_sigmf(const std::string& path, const WriteOptions& options);
std::unique_ptr<Sink> create_table(const std::string& path, FileType type,
                                   const WriteOptions& options);

// Adds a warning that names the tags, unless they only say which program wrote the source.
void warn_of_dropped_tags(const std::string& name, const Tags& tags, WriteReport& report);

// What GQRX says in a recording's name.
struct Tuning {
  double frequency;
  double rate;
};
std::optional<Tuning> tuning_in_name(const std::string& path);

bool is_sigmf_archive(const std::string& path);

// The two files of the SigMF recording that either of them names.
struct SigmfPaths {
  explicit SigmfPaths(const std::string& either);

  std::string meta;
  std::string data;
};

}  // namespace cisoid::io
