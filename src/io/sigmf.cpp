// SigMF recordings: raw samples in one file, and JSON about them in another.
#include <algorithm>

#include "io/raw.hpp"
#include "io/sha512.hpp"
#include "io/sigmf_metadata.hpp"
#include "io/tar.hpp"

namespace cisoid::io {
namespace {

// The files of a recording, which lie side by side in a folder or in an archive.
class SigmfFiles {
 public:
  explicit SigmfFiles(const std::string& path) : path_(path) {
    if (!is_sigmf_archive(path)) {
      meta_ = std::make_unique<InputFile>(SigmfPaths(path).meta);
      return;
    }
    meta_ = std::make_unique<InputFile>(path);
    meta_->check_not_empty();
    members_ = list_tar(*meta_);
    // macOS packs a file's attributes beside it, under its name with "._" in front.
    const auto is_meta = [](const TarMember& member) {
      return lower_case(member.name).ends_with(".sigmf-meta") && !member.name.starts_with("._");
    };
    if (const auto count = std::ranges::count_if(members_, is_meta); count != 1) {
      meta_->fail("the archive holds {} recordings, not one{}", count,
                  count > 1 ? "; unpack it with tar" : "");
    }
    const TarMember& member = *std::ranges::find_if(members_, is_meta);
    meta_->narrow(member.offset, member.size);
    meta_name_ = member.name;
  }

  [[nodiscard]] const InputFile& meta() const { return *meta_; }

  [[nodiscard]] std::unique_ptr<InputFile> open_data(
      const std::optional<std::string>& dataset) const {
    if (dataset && dataset->find('/') != std::string::npos) {
      meta_->fail("core:dataset must name a file in the same folder, not '{}'", excerpt(*dataset));
    }
    if (members_.empty()) {
      // The folder keeps a file named "-" from being standard input.
      const std::size_t slash = path_.rfind('/');
      const std::string folder = slash == std::string::npos ? "./" : path_.substr(0, slash + 1);
      return std::make_unique<InputFile>(dataset ? folder + *dataset : SigmfPaths(path_).data);
    }
    const std::string usual = SigmfPaths(meta_name_).data;
    auto member = std::ranges::find(members_, dataset.value_or(usual), &TarMember::name);
    if (member == members_.end()) member = std::ranges::find(members_, usual, &TarMember::name);
    if (member == members_.end())
      meta_->fail("the archive lacks '{}'", excerpt(dataset.value_or(usual)));
    auto data = std::make_unique<InputFile>(path_);
    data->narrow(member->offset, member->size);
    return data;
  }

 private:
  std::string path_;
  std::unique_ptr<InputFile> meta_;
  std::vector<TarMember> members_;
  std::string meta_name_;
};

// Checks core:sha512 once every frame has been read, from the first and with none skipped.
class SigmfSource : public RawSource {
 public:
  SigmfSource(std::unique_ptr<InputFile> data, const SigmfMetadata& metadata)
      : RawSource(std::move(data), metadata.format, metadata.channels),
        expected_(lower_case(metadata.sha512)) {
    if (!expected_.empty()) hash_.emplace(file());
  }

  Array read(std::int64_t first, std::int64_t count) override {
    const Array block = RawSource::read(first, count);
    if (hash_ && hashed_frames_ == info.frames) {
      is_damaged_ = hash_->finish() != expected_;
      hash_.reset();
    }
    if (is_damaged_) {
      file().fail("the data does not match core:sha512, so it is damaged or has been changed");
    }
    return block;
  }

 private:
  void inspect(std::int64_t first, std::int64_t offset, std::span<const std::byte> bytes) override {
    if (!hash_ || first > hashed_frames_) return;
    hash_->add(offset, bytes);
    hashed_frames_ = std::max(hashed_frames_, first + std::ssize(bytes) / frame_bytes());
  }

  std::string expected_;
  std::optional<Sha512> hash_;
  std::int64_t hashed_frames_ = 0;
  bool is_damaged_ = false;
};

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
  const SigmfFiles files(path);
  const InputFile& meta = files.meta();
  meta.check_not_empty();
  if (meta.size() > max_sigmf_json_bytes) {
    meta.fail("the metadata takes {} bytes, over the limit of {}", meta.size(),
              max_sigmf_json_bytes);
  }
  std::string json = meta.peek(0, meta.size());
  const SigmfMetadata metadata = parse_sigmf(meta, json);

  auto source = std::make_unique<SigmfSource>(files.open_data(metadata.dataset), metadata);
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
  std::optional<double> tuned = info.frequency;
  for (const SigmfCapture& capture : metadata.captures) {
    if (!capture.frequency || capture.frequency == tuned) continue;
    tuned = info.retunings[capture.first_frame] = *capture.frequency;
  }
  if (!info.retunings.empty()) {
    const auto [frame, hertz] = *info.retunings.begin();
    source->warnings.push_back(
        meta.message("the centre frequency changes to {} Hz at frame {}", hertz, frame));
  }
  return source;
}

std::unique_ptr<Sink> create_sigmf(const std::string& path, const WriteOptions& options) {
  return std::make_unique<SigmfSink>(SigmfPaths(path), options);
}

}  // namespace cisoid::io
