// SigMF recordings: raw samples in one file, and JSON about them in another.
#include <algorithm>

#include "io/raw.hpp"
#include "io/sigmf_metadata.hpp"

namespace cisoid::io {
namespace {

std::string data_path(const InputFile& meta, const SigmfPaths& paths,
                      const std::optional<std::string>& dataset) {
  if (!dataset) return paths.data;
  if (dataset->find('/') != std::string::npos) {
    meta.fail("core:dataset must name a file in the same folder, not '{}'", excerpt(*dataset));
  }
  // The folder keeps a file named "-" from being standard input.
  const std::size_t slash = paths.meta.rfind('/');
  return (slash == std::string::npos ? "./" : paths.meta.substr(0, slash + 1)) + *dataset;
}

std::int64_t count_frames(RawSource& source, const SigmfMetadata& metadata) {
  const InputFile& data = source.file();
  std::int64_t bytes = data.size() - metadata.trailing_bytes;
  for (const SigmfCapture& capture : metadata.captures) {
    bytes -= capture.header_bytes;
    if (bytes < 0) break;
    if (capture.header_bytes > 0) source.add_gap(capture.first_frame, capture.header_bytes);
  }
  if (bytes < 0) {
    data.fail(
        "the file is cut short: its {} bytes are fewer than the headers and trailer that the "
        "metadata promises",
        data.size());
  }
  const std::int64_t frames = bytes / source.frame_bytes();
  if (bytes % source.frame_bytes() != 0) {
    data.fail("the file is cut short, or is not {}: its last frame has {} of its {} bytes",
              metadata.format.name(), bytes % source.frame_bytes(), source.frame_bytes());
  }
  if (!metadata.captures.empty() && metadata.captures.back().first_frame > frames) {
    data.fail("the file is cut short: it holds {} frames, and a capture starts at frame {}", frames,
              metadata.captures.back().first_frame);
  }
  return frames;
}

class SigmfSink : public RawSink {
 public:
  SigmfSink(const SigmfPaths& paths, const WriteOptions& options)
      : RawSink(paths.data, Pipes::refused, options), meta_(paths.meta), options_(options) {
    // A trial, so that bad options fail before the work.
    WriteReport trial{.raw_format = "rf32"};
    format_sigmf(meta_, options_, channels_, trial);
  }

  void start(const BlockLayout& layout) override {
    RawSink::start(layout);
    channels_ = layout.channels();
  }

  void commit() override {
    encoder_->finish(report);
    meta_.write(format_sigmf(meta_, options_, channels_, report));
    OutputFile::commit({&file_, &meta_});
  }

 private:
  OutputFile meta_;
  WriteOptions options_;
  std::int64_t channels_ = 1;
};

}  // namespace

std::unique_ptr<Source> open_sigmf(const std::string& path) {
  const SigmfPaths paths(path);
  const InputFile meta(paths.meta);
  meta.check_not_empty();
  if (meta.size() > max_sigmf_json_bytes) {
    meta.fail("the metadata takes {} bytes, over the limit of {}", meta.size(),
              max_sigmf_json_bytes);
  }
  std::string json = meta.peek(0, meta.size());
  const SigmfMetadata metadata = parse_sigmf(meta, json);

  auto source = std::make_unique<RawSource>(data_path(meta, paths, metadata.dataset),
                                            Pipes::refused, metadata.format, metadata.channels);
  FileInfo& info = source->info;
  info.type = FileType::sigmf;
  info.frames = count_frames(*source, metadata);
  info.rate = metadata.rate;
  info.frequency = metadata.frequency();
  info.sigmf_json = std::move(json);
  if (metadata.annotated_frames > *info.frames) {
    source->warnings.push_back(
        meta.message("an annotation runs to frame {}, and the data has {}; it may be cut short",
                     metadata.annotated_frames, *info.frames));
  }
  const auto retuned = std::ranges::find_if(metadata.captures, [&](const SigmfCapture& capture) {
    return capture.frequency && capture.frequency != info.frequency;
  });
  if (retuned != metadata.captures.end()) {
    source->warnings.push_back(meta.message("the centre frequency changes to {} Hz at frame {}",
                                            *retuned->frequency, retuned->first_frame));
  }
  return source;
}

std::unique_ptr<Sink> create_sigmf(const std::string& path, const WriteOptions& options) {
  return std::make_unique<SigmfSink>(SigmfPaths(path), options);
}

}  // namespace cisoid::io
