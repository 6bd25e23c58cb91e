// Samples with no header: raw files and pipes, and the data of SigMF recordings.
#pragma once

#include <optional>
#include <vector>

#include "io/file.hpp"
#include "io/formats.hpp"
#include "io/samples.hpp"

namespace cisoid::io {

class RawSource : public Source {
 public:
  // It leaves info.frames to the caller.
  RawSource(std::unique_ptr<InputFile> file, RawFormat format, std::int64_t channels);

  Array read(std::int64_t first, std::int64_t count) override;

  [[nodiscard]] const InputFile& file() const { return *file_; }
  [[nodiscard]] std::int64_t frame_bytes() const { return frame_numbers_ * width_; }

  // Says that some bytes before a frame are not samples. Call it with frames in order.
  void add_gap(std::int64_t frame, std::int64_t bytes);
  void warn_of_partial_frame(std::int64_t bytes);

 protected:
  // Is shown the frames' bytes, as they lie at an offset in the file.
  virtual void inspect(std::int64_t /*first*/, std::int64_t /*offset*/,
                       std::span<const std::byte> /*bytes*/) {}

 private:
  // From its first frame to the next run's, the samples lie together.
  struct Run {
    std::int64_t first_frame;
    std::int64_t gap_bytes;  // In all the gaps before it.
  };

  // Returns how many whole frames there were.
  std::int64_t read_batch(std::int64_t first, std::int64_t count, void* numbers);

  std::unique_ptr<InputFile> file_;
  RawFormat format_;
  int width_;
  std::int64_t frame_numbers_;
  std::vector<Run> runs_{{0, 0}};
  std::vector<std::byte> stored_;
  bool has_ended_ = false;
};

class RawSink : public Sink {
 public:
  RawSink(const std::string& path, Pipes pipes, const WriteOptions& options);

  void start(const BlockLayout& layout) override;
  void append(const Array& block) override;
  void commit() override;

 protected:
  OutputFile file_;
  std::optional<Encoder> encoder_;
};

}  // namespace cisoid::io
