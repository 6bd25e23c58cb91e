// Reads MP3 through mpg123. libsndfile uses it too, but where a file does not state its length,
// libsndfile stops at a guess from the first frame's bit rate, and so loses the end.
#include <mpg123.h>

#include <algorithm>
#include <span>
#include <utility>

#include "io/bytes.hpp"
#include "io/sound/metadata.hpp"

namespace cisoid::io {
namespace {

constexpr std::pair<std::string_view, const char*> id3_frames[] = {
    {"TIT2", "title"},    {"TPE1", "artist"},      {"TALB", "album"},    {"TRCK", "tracknumber"},
    {"TYER", "date"},     {"TDRC", "date"},        {"TCON", "genre"},    {"TCOP", "copyright"},
    {"TSSE", "software"}, {"TPE2", "albumartist"}, {"TCOM", "composer"}, {"TPOS", "discnumber"}};

class Mp3Source : public Source {
 public:
  explicit Mp3Source(const std::string& path) : file_(path) {
    file_.check_not_empty();
    int error = MPG123_OK;
    decoder_.reset(mpg123_new(nullptr, &error));
    if (!decoder_) file_.fail("cannot be read as MP3: {}", mpg123_plain_strerror(error));
    mpg123_handle* decoder = decoder_.get();
    check(mpg123_param(decoder, MPG123_ADD_FLAGS,
                       MPG123_QUIET | MPG123_FORCE_FLOAT | MPG123_PICTURE, 0));
    check(mpg123_param(decoder, MPG123_REMOVE_FLAGS, MPG123_AUTO_RESAMPLE, 0));
    // A frame's bits may lie in earlier ones, so a seek must start well before it.
    check(mpg123_param(decoder, MPG123_PREFRAMES, 32, 0));
    check(mpg123_open_fd(decoder, file_.descriptor()));
    long rate = 0;
    int channels = 0;
    int encoding = 0;
    if (mpg123_getformat(decoder, &rate, &channels, &encoding) != MPG123_OK ||
        encoding != MPG123_ENC_FLOAT_32) {
      file_.fail("not an MP3 file: it has no frame of MPEG audio");
    }
    const std::int64_t promised = states_length() ? mpg123_length(decoder) : 0;
    check(mpg123_scan(decoder));
    const std::int64_t frames = mpg123_length(decoder);
    if (frames < 0) check(MPG123_ERR);
    if (frames < promised) {
      warnings.push_back(
          file_.message("the file is cut short: read {} of the {} frames that its header promises",
                        frames, promised));
    }
    set_channels(channels);
    info.type = FileType::mp3;
    info.frames = frames;
    info.rate = rate;
    read_tags();
  }

  Array read(std::int64_t first, std::int64_t count) override {
    const Array block = new_block(count);
    if (count == 0) return block;
    if (first != mpg123_tell(decoder_.get()) &&
        mpg123_seek(decoder_.get(), first, SEEK_SET) != first) {
      check(MPG123_ERR);
    }
    const std::size_t bytes = block.size() * sizeof(float);
    std::size_t done = 0;
    const int status =
        mpg123_read(decoder_.get(), static_cast<unsigned char*>(block.data<void>()), bytes, &done);
    if (done == bytes) return block;
    file_.fail(
        "the file is damaged between frames {} and {}: {}", first, first + count,
        status == MPG123_NEW_FORMAT ? "the rate or the channels change" : "some are missing");
  }

 private:
  void check(int status) const {
    if (status != MPG123_OK)
      file_.fail("cannot be read as MP3: {}", mpg123_strerror(decoder_.get()));
  }

  // An encoder that writes its delay writes the number of frames too.
  [[nodiscard]] bool states_length() const {
    long delay = -1;
    mpg123_getstate(decoder_.get(), MPG123_ENC_DELAY, &delay, nullptr);
    return delay >= 0;
  }

  void read_tags() {
    mpg123_id3v1* first = nullptr;
    mpg123_id3v2* second = nullptr;
    check(mpg123_id3(decoder_.get(), &first, &second));
    const auto text_of = [](const mpg123_string& text) { return text_at({text.p, text.fill}, 0); };
    const auto add = [&](const std::string& name, std::string_view text) {
      if (!text.empty()) info.tags.emplace(name, text);
    };
    if (second != nullptr) {
      for (const mpg123_text& frame : std::span(second->text, second->texts)) {
        const std::string_view id(frame.id, sizeof frame.id);
        const auto* known =
            std::ranges::find_if(id3_frames, [&](const auto& entry) { return entry.first == id; });
        add(known != std::end(id3_frames) ? known->second : "id3_" + lower_case(id),
            text_of(frame.text));
      }
      for (const mpg123_text& frame : std::span(second->comment_list, second->comments)) {
        add("comment", text_of(frame.text));
      }
      for (const mpg123_text& frame : std::span(second->extra, second->extras)) {
        add(lower_case(text_of(frame.description)), text_of(frame.text));
      }
      if (second->pictures > 0) add(unread_tag, "picture");
    }
    if (first != nullptr && info.tags.empty()) {
      const auto add_field = [&](const char* name, const auto& field) {
        const std::string_view text = text_at({field, sizeof field}, 0);
        add(name, text.substr(0, text.find_last_not_of(' ') + 1));
      };
      add_field("title", first->title);
      add_field("artist", first->artist);
      add_field("album", first->album);
      add_field("date", first->year);
      add_field("comment", first->comment);
    }
  }

  InputFile file_;
  std::unique_ptr<mpg123_handle, void (*)(mpg123_handle*)> decoder_{nullptr, mpg123_delete};
};

}  // namespace

std::unique_ptr<Source> open_mp3(const std::string& path) {
  return std::make_unique<Mp3Source>(path);
}

}  // namespace cisoid::io
