// The samples of a sound file, as libsndfile decodes them.
#pragma once

#include "io/formats.hpp"
#include "io/sound/codec.hpp"

namespace cisoid::io {

class SoundSource : public Source {
 public:
  Array read(std::int64_t first, std::int64_t count) override;

 protected:
  SoundSource(std::unique_ptr<InputFile> file, FileType type);

  // Shows libsndfile a header of our making, a stretch of the file and some zeros, and fills in
  // info.
  void open(const std::string& header, std::int64_t start, std::int64_t bytes,
            std::int64_t zeros = 0);
  // Goes on with the same encoding on samples with no header, whose number libsndfile then does
  // not limit. The encoding must have a frame_bytes().
  void open_bare(std::endian order, std::int64_t bytes, Codec::Transfer transfer);
  void open_bare(std::endian order, std::int64_t start, std::int64_t bytes);

  // 0 for compressed samples.
  [[nodiscard]] int frame_bytes() const;
  // Of compressed samples. It checks the header's count, or else decodes them all.
  std::int64_t count_frames();
  void warn_of_uncounted_frames(std::int64_t counted, std::int64_t read);

  [[nodiscard]] const InputFile& file() const { return *file_; }
  [[nodiscard]] const Codec& codec() const { return *codec_; }

 private:
  void restart();
  [[nodiscard]] bool can_seek() const;
  bool may_hold(std::int64_t frames);
  bool go_to(std::int64_t frame);
  std::int64_t fill(const Array& block);

  std::unique_ptr<InputFile> file_;
  SF_INFO wanted_{};
  std::int64_t size_ = 0;
  Codec::Transfer transfer_;
  std::unique_ptr<Codec> codec_;
  std::int64_t position_ = 0;
};

}  // namespace cisoid::io
