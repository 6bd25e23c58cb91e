// The metadata blocks of FLAC files, as RFC 9639 has them.
#include <algorithm>
#include <cstdlib>

#include "io/bytes.hpp"
#include "io/sound/metadata.hpp"

namespace cisoid::io {
namespace {

enum BlockType { application = 2, vorbis_comment = 4, cue_sheet = 5, picture = 6 };

constexpr std::size_t max_block_bytes = (1 << 24) - 1;
constexpr std::string_view mask_field = "waveformatextensible_channel_mask";
// Our own. It says that the channels are pairs of I and Q, and may hold the centre frequency.
constexpr std::string_view iq_field = "iq_center_frequency";

void read_comments(std::string_view block, Source& source) {
  std::size_t at = 4 + number_at(block, 0, 4);  // Past the encoder's name.
  std::uint64_t count = number_at(block, at, 4);
  for (at += 4; count > 0 && at < block.size(); --count) {
    const std::string_view field = bytes_at(block, at + 4, number_at(block, at, 4));
    at += 4 + field.size();
    const std::size_t equals = field.find('=');
    if (equals == std::string_view::npos) continue;
    const std::string name = lower_case(field.substr(0, equals));
    const std::string text(field.substr(equals + 1));
    if (name == mask_field) {
      add_channel_mask(source.info.tags, std::strtoull(text.c_str(), nullptr, 16),
                       source.info.channels);
    } else if (name == iq_field && source.info.channels % 2 == 0) {
      source.holds_iq = true;
      source.info.frequency = parse_number(text);
    } else {
      source.info.tags.emplace(name, text);
    }
  }
}

std::string block(BlockType type, const std::string& body) {
  return static_cast<char>(type) + number_bytes(body.size(), 3, std::endian::big) + body;
}

std::string counted(const std::string& text) { return number_bytes(text.size(), 4) + text; }

// A picture's type, its MIME type, its description, four numbers and the image. libFLAC refuses a
// file in which their lengths do not add up.
bool is_picture(std::string_view body) {
  std::size_t at = 4;
  for (const int between : {0, 16, 0}) at += 4 + number_at(body, at, 4, std::endian::big) + between;
  return at == body.size() && at <= max_block_bytes;
}

bool is_comment(const std::string& name, const std::string& text) {
  const auto is_in_name = [](char c) { return c >= ' ' && c <= '}' && c != '='; };
  for (const std::string_view other : std::initializer_list<std::string_view>{
           unread_tag, "picture", "id3", "channel_mask", mask_field, iq_field, ""}) {
    if (name == other) return false;
  }
  return std::ranges::all_of(name, is_in_name) && text.find('\0') == std::string::npos;
}

}  // namespace

void read_flac_metadata(const InputFile& file, Source& source) {
  std::int64_t at = 4;
  if (const std::string id3 = file.peek(0, 10); id3.starts_with("ID3")) {
    at += 10;
    for (int k = 0; k < 4; ++k)
      at += static_cast<std::int64_t>(number_at(id3, 9 - k, 1) & 127) << 7 * k;
    source.info.tags.emplace(unread_tag, "ID3 tag");
  }
  std::int64_t taken = 0;
  for (bool is_last = false; !is_last && at < file.size();) {
    const std::string header = file.peek(at, 4);
    const std::uint64_t type = number_at(header, 0, 1) & 127;
    const auto size = static_cast<std::int64_t>(number_at(header, 1, 3, std::endian::big));
    check_metadata_bytes(file, taken += metadata_entry_bytes + size);
    if (type == vorbis_comment) read_comments(file.peek(at + 4, size), source);
    if (type == picture) source.info.tags.emplace("picture", file.peek(at + 4, size));
    if (type == cue_sheet) source.info.tags.emplace(unread_tag, "cue sheet");
    if (type == application) source.info.tags.emplace(unread_tag, "application block");
    is_last = number_at(header, 0, 1) > 127;
    at += 4 + size;
  }
}

std::string make_flac_blocks(SoundMetadata& metadata) {
  const std::string encoder = counted("Cisoid");
  std::string fields;
  std::uint32_t count = 0;
  const auto add = [&](std::string_view name, const std::string& text) {
    const std::string field = counted(upper_case(name) + "=" + text);
    if (encoder.size() + 4 + fields.size() + field.size() > max_block_bytes) return false;
    fields += field;
    ++count;
    return true;
  };
  if (metadata.is_iq)
    add(iq_field, metadata.frequency ? fmt::format("{}", *metadata.frequency) : "");
  if (metadata.channel_mask) add(mask_field, fmt::format("0x{:04X}", *metadata.channel_mask));
  std::string pictures;
  std::erase_if(metadata.tags, [&](const auto& tag) {
    const auto& [name, text] = tag;
    if (name != "picture" || !is_picture(text)) return is_comment(name, text) && add(name, text);
    pictures += block(picture, text);
    return true;
  });
  if (count == 0) return pictures;
  return block(vorbis_comment, encoder + number_bytes(count, 4) + fields) + pictures;
}

}  // namespace cisoid::io
