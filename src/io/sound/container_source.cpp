// Reads FLAC, AIFF, CAF, AU and Ogg, whose headers libsndfile reads too, with checks for the losses
// that it would let pass.
#include <algorithm>
#include <utility>

#include "io/bytes.hpp"
#include "io/sound/metadata.hpp"
#include "io/sound/sound_source.hpp"

namespace cisoid::io {
namespace {

struct Container {
  FileType type;
  int major_format;
  std::string_view signature;
  std::string_view other_signature;
};

constexpr Container containers[] = {{FileType::flac, SF_FORMAT_FLAC, "fLaC", "ID3"},
                                    {FileType::aiff, SF_FORMAT_AIFF, "FORM", "FORM"},
                                    {FileType::caf, SF_FORMAT_CAF, "caff", "caff"},
                                    {FileType::au, SF_FORMAT_AU, ".snd", "dns."},
                                    {FileType::ogg, SF_FORMAT_OGG, "OggS", "OggS"}};

constexpr std::pair<int, const char*> strings[] = {
    {SF_STR_TITLE, "title"},     {SF_STR_ARTIST, "artist"},
    {SF_STR_ALBUM, "album"},     {SF_STR_TRACKNUMBER, "tracknumber"},
    {SF_STR_DATE, "date"},       {SF_STR_GENRE, "genre"},
    {SF_STR_COMMENT, "comment"}, {SF_STR_COPYRIGHT, "copyright"},
    {SF_STR_LICENSE, "license"}, {SF_STR_SOFTWARE, "software"}};

class ContainerSource : public SoundSource {
 public:
  ContainerSource(const std::string& path, const Container& container)
      : SoundSource(std::make_unique<InputFile>(path), container.type) {
    file().check_not_empty();
    // libsndfile goes by content, and would take any format that it knows.
    const std::string start = file().peek(0, 4);
    const std::string name = sound_name(info.type);
    const std::string_view article = name.starts_with('A') || name.starts_with('O') ? "an" : "a";
    if (!start.starts_with(container.signature) && !start.starts_with(container.other_signature)) {
      file().fail("not {} {} file: it does not start with {}", article, name, container.signature);
    }
    if (info.type == FileType::ogg) check_ogg_pages();
    const std::string header = mended_header();
    open(header, std::ssize(header), file().size() - std::ssize(header));
    if ((codec().header().format & SF_FORMAT_TYPEMASK) != container.major_format) {
      file().fail("not {} {} file: something else follows its first bytes", article, name);
    }
    info.type == FileType::flac ? read_flac_metadata(file(), *this) : read_strings();
    const std::int64_t first_sample = codec().offset();
    info.frames = frame_bytes() > 0 ? codec().header().frames : count_frames();
    if (info.frames < 0 || (frame_bytes() > 0 && first_sample > file().size())) {
      file().fail("the file is damaged: its samples start past its end");
    }
    if (const auto end = stated_end()) compare_with_header(first_sample, *end);
  }

 private:
  void read_strings() {
    for (const auto& [kind, name] : strings) {
      const char* text = sf_get_string(codec().get(), kind);
      if (text != nullptr && *text != '\0') info.tags.emplace(name, text);
    }
  }

  // libsndfile reads only the first of several streams, and skips pages that are damaged.
  void check_ogg_pages() {
    constexpr std::size_t header_bytes = 27;
    constexpr std::uint64_t first_page = 2;
    constexpr std::uint64_t last_page = 4;
    std::uint64_t flags = 0;
    std::int64_t at = 0;
    while (at < file().size() && !((flags & last_page) != 0 && file().peek(at, 4) != "OggS")) {
      const std::string page = file().peek(at, header_bytes + 255);
      if (page.size() >= 4 && !page.starts_with("OggS"))
        file().fail("the file is damaged at byte {}", at);
      flags = number_at(page, 5, 1);
      if (at > 0 && (flags & first_page) != 0)
        file().fail("the file holds several streams; split them");
      at += header_bytes;
      for (const unsigned char size : bytes_at(page, header_bytes, number_at(page, 26, 1)))
        at += 1 + size;
    }
    if ((flags & last_page) == 0 || at > file().size()) {
      warnings.push_back(file().message("the file is cut short, and was read as far as it goes"));
    }
  }

  // Where the header says that the file ends.
  [[nodiscard]] std::optional<std::uint64_t> stated_end() const {
    const std::string start = file().peek(0, 12);
    const std::endian order = start.starts_with("dns.") ? std::endian::little : std::endian::big;
    if (info.type == FileType::aiff) return 8 + number_at(start, 4, 4, order);
    const std::uint64_t size = number_at(start, 8, 4, order);
    if (info.type == FileType::au && size != 0xffffffff)
      return number_at(start, 4, 4, order) + size;
    return info.type == FileType::caf ? std::optional(walk_caf().end) : std::nullopt;
  }

  struct CafLayout {
    std::uint64_t end = 8;  // Of the chunks.
    std::int64_t open_data =
        0;  // Where the data chunk's body starts, if its size is -1: all the rest.
  };

  // A chunk has an id and a size of 64 bits.
  [[nodiscard]] CafLayout walk_caf() const {
    CafLayout layout;
    for (bool has_data = false; std::cmp_less(layout.end, file().size());) {
      const auto at = static_cast<std::int64_t>(layout.end);
      const std::string chunk = file().peek(at, 12);
      const std::uint64_t bytes = number_at(chunk, 4, 8, std::endian::big);
      if (chunk.starts_with("data") && bytes == ~std::uint64_t{0}) {
        return {static_cast<std::uint64_t>(file().size()), at + 12};
      }
      const bool has_id =
          std::ranges::all_of(chunk.substr(0, 4), [](char c) { return c >= ' ' && c <= '~'; });
      if (!has_id || bytes >> 62 != 0 || (has_data && std::cmp_greater(bytes, file().size() - at)))
        break;
      has_data = has_data || chunk.starts_with("data");
      layout.end += 12 + bytes;
    }
    return layout;
  }

  // libsndfile refuses the size of -1 that CAF has until a recording is finished.
  [[nodiscard]] std::string mended_header() const {
    const std::int64_t body = info.type == FileType::caf ? walk_caf().open_data : 0;
    if (body == 0) return "";
    check_metadata_bytes(file(), body);
    return file().peek(0, body - 8) + number_bytes(file().size() - body, 8, std::endian::big);
  }

  void compare_with_header(std::int64_t first_sample, std::uint64_t stated) {
    const auto end = static_cast<std::int64_t>(stated);
    const std::int64_t counted = info.frames.value_or(0);
    if (end > file().size()) {
      warnings.push_back(file().message(
          "the file is cut short: it has {} of the {} bytes that its header promises",
          file().size(), end));
    } else if (!is_end_of_sound(file(), end)) {
      if (frame_bytes() == 0 || first_sample + counted * frame_bytes() + 1 < end ||
          file().peek(end, 4) == file().peek(0, 4)) {
        file().fail("{} bytes follow the end that the header gives", file().size() - end);
      }
      const bool is_swapped =
          sf_command(codec().get(), SFC_RAW_DATA_NEEDS_ENDSWAP, nullptr, 0) != 0;
      open_bare(is_swapped ? std::endian::big : std::endian::little, first_sample,
                file().size() - first_sample);
      warn_of_uncounted_frames(counted, info.frames.value_or(0));
    }
  }
};

}  // namespace

std::unique_ptr<Source> open_sound(const std::string& path, FileType type) {
  if (type == FileType::wav || type == FileType::w64) return open_wav(path, type);
  if (type == FileType::mp3) return open_mp3(path);
  return std::make_unique<ContainerSource>(path,
                                           *std::ranges::find(containers, type, &Container::type));
}

}  // namespace cisoid::io
