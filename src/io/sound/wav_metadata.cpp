// The chunks of WAV files that hold tags: LIST, bext, auxi and id3.
#include <algorithm>
#include <cmath>

#include "io/bytes.hpp"
#include "io/date_time.hpp"
#include "io/sound/metadata.hpp"

namespace cisoid::io {
namespace {

// libsndfile silently cuts a header that outgrows its buffer, from about 50 KB.
constexpr std::size_t max_header_bytes = 40'000;

struct InfoField {
  std::string_view id;
  std::string_view tag;
};

// Any other is named for its id, as in "info_isbj".
constexpr InfoField info_fields[] = {
    {"INAM", "title"},    {"IART", "artist"},  {"IPRD", "album"},    {"ITRK", "tracknumber"},
    {"ICRD", "date"},     {"IGNR", "genre"},   {"ICMT", "comment"},  {"ICOP", "copyright"},
    {"ISFT", "software"}, {"ISBJ", "subject"}, {"IKEY", "keywords"}, {"IENG", "engineer"}};
constexpr std::string_view info_prefix = "info_";

// The bext chunk, of EBU Tech 3285.
struct BwfField {
  const char* tag;
  std::size_t offset;
  std::size_t width;
};

constexpr std::size_t bwf_time_offset = 338;
constexpr std::size_t bwf_version_offset = 346;
constexpr BwfField bwf_umid = {"bwf_umid", 348, 64};
constexpr BwfField bwf_loudness = {"BWF loudness", 412, 10};
constexpr std::size_t bwf_history_offset = 602;
constexpr BwfField bwf_texts[] = {{"bwf_description", 0, 256},
                                  {"bwf_originator", 256, 32},
                                  {"bwf_originator_reference", 288, 32},
                                  {"bwf_origination_date", 320, 10},
                                  {"bwf_origination_time", 330, 8},
                                  {"bwf_coding_history", bwf_history_offset, max_header_bytes / 2}};

// The auxi chunk, which SpectraVue began and other receivers' programs follow: the start and the
// stop as Windows' SYSTEMTIME, nine numbers of 32 bits, and the next file's name.
constexpr std::size_t auxi_frequency_offset = 32;
constexpr std::size_t auxi_rate_offset = 36;
constexpr std::size_t auxi_bytes = 164;
// Our own, for a centre frequency that is no whole number of 32 bits. It holds a double.
constexpr std::string_view frequency_id = "cfrq";

bool is_blank(std::string_view bytes) { return bytes.find_first_not_of('\0') == std::string::npos; }

void read_info(std::string_view list, std::endian order, Tags& tags) {
  for (std::size_t at = 4; at + 8 <= list.size() && list[at] != '\0';) {
    const std::string_view id = list.substr(at, 4);
    const std::size_t size = number_at(list, at + 4, 4, order);
    const auto* field = std::ranges::find(info_fields, id, &InfoField::id);
    if (const std::string_view text = text_at(list, at + 8, size); !text.empty()) {
      tags.emplace(
          field != std::end(info_fields) ? field->tag : std::string(info_prefix) + lower_case(id),
          text);
    }
    at += 8 + size;
    if (size % 2 == 1 && is_blank(bytes_at(list, at, 1))) ++at;
  }
}

void read_bwf(std::string_view body, std::endian order, double rate, Tags& tags) {
  for (const BwfField& field : bwf_texts) {
    const std::size_t width = field.offset == bwf_history_offset ? body.size() : field.width;
    const std::string_view text = text_at(body, field.offset, width);
    if (!text.empty()) tags.emplace(field.tag, text);
  }
  const std::uint64_t frame = number_at(body, bwf_time_offset, 4, order) |
                              number_at(body, bwf_time_offset + 4, 4, order) << 32;
  if (frame > 0) {
    tags.emplace("bwf_time_reference", fmt::format("{}", static_cast<double>(frame) / rate));
  }
  if (const auto umid = bytes_at(body, bwf_umid.offset, bwf_umid.width); !is_blank(umid)) {
    std::string digits;
    for (const unsigned char byte : umid) digits += fmt::format("{:02x}", byte);
    tags.emplace(bwf_umid.tag, digits);
  }
  if (!is_blank(bytes_at(body, bwf_loudness.offset, bwf_loudness.width))) {
    tags.emplace(unread_tag, bwf_loudness.tag);
  }
}

void read_auxi(std::string body, FileInfo& info) {
  std::optional<double> frequency;
  // SDR Console writes XML there instead, in UTF-16, perhaps after a byte order mark.
  if (body.find('<') < 4) {
    constexpr std::string_view key = "RadioCenterFreq=\"";
    std::erase(body, '\0');
    if (const std::size_t at = body.find(key); at != std::string::npos) {
      const std::string_view rest = bytes_at(body, at + key.size());
      frequency = parse_number(rest.substr(0, rest.find('"')));
    }
    info.tags.emplace(unread_tag, "the receiver's XML");
  } else {
    frequency = static_cast<double>(number_at(body, auxi_frequency_offset, 4));
    const auto field = [&](std::size_t k) { return number_at(body, 2 * k, 2); };
    const auto start =
        DateTime::parse(fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}", field(0), field(1),
                                    field(3), field(4), field(5), field(6), field(7)));
    if (start) info.tags.emplace("receiver_start_time", start->text());
  }
  if (frequency > 0 && !info.frequency) info.frequency = frequency;
}

// Takes out the first of a name's values, if `put` has a place for it.
template <typename Put>
bool take(Tags& tags, const std::string& name, const Put& put) {
  const auto tag = tags.lower_bound(name);
  if (tag == tags.end() || tag->first != name || !put(tag->second)) return false;
  tags.erase(tag);
  return true;
}

std::string system_time(const DateTime& moment) {
  using namespace std::chrono;
  std::string bytes;
  for (const std::int64_t field : std::initializer_list<std::int64_t>{
           static_cast<int>(moment.date.year()), static_cast<unsigned>(moment.date.month()),
           weekday(moment.date).c_encoding(), static_cast<unsigned>(moment.date.day()),
           moment.time.hours().count(), moment.time.minutes().count(),
           moment.time.seconds().count(), moment.time.subseconds() / 1ms}) {
    bytes += number_bytes(field, 2);
  }
  return bytes;
}

void add_auxi(SoundMetadata& metadata, std::vector<Chunk>& chunks) {
  std::string body(auxi_bytes, '\0');
  take(metadata.tags, "receiver_start_time", [&](const std::string& text) {
    const auto start = DateTime::parse(text);
    const auto stop = DateTime::parse(later_date_time(text, metadata.seconds).value_or(text));
    if (start && stop)
      body.replace(0, auxi_frequency_offset, system_time(*start) + system_time(*stop));
    return start && stop;
  });
  const double frequency = metadata.frequency.value_or(0);
  const std::int64_t whole = frequency > 0 && frequency <= 0xffffffff ? std::llround(frequency) : 0;
  body.replace(auxi_frequency_offset, 4, number_bytes(whole, 4));
  body.replace(auxi_rate_offset, 4, number_bytes(std::llround(metadata.rate), 4));
  chunks.push_back({"auxi", body});
  if (metadata.frequency && (whole == 0 || static_cast<double>(whole) != frequency)) {
    chunks.push_back(
        {std::string(frequency_id), number_bytes(std::bit_cast<std::uint64_t>(frequency), 8)});
  }
}

void add_bwf(SoundMetadata& metadata, std::vector<Chunk>& chunks) {
  std::string body(bwf_history_offset, '\0');
  body[bwf_version_offset] = 1;  // The version with a UMID and no loudness.
  const std::size_t before = metadata.tags.size();
  for (const BwfField& field : bwf_texts) {
    take(metadata.tags, field.tag, [&](const std::string& text) {
      if (text.size() > field.width || text.find('\0') != std::string::npos) return false;
      body.replace(field.offset, text.size(), text);
      return true;
    });
  }
  take(metadata.tags, "bwf_time_reference", [&](const std::string& text) {
    const double frame = parse_number(text).value_or(-1) * metadata.rate;
    if (frame < 0 || frame > 0x1p62) return false;
    body.replace(bwf_time_offset, 8, number_bytes(std::llround(frame), 8));
    return true;
  });
  take(metadata.tags, bwf_umid.tag, [&](const std::string& digits) {
    if (digits.size() > 2 * bwf_umid.width || digits.size() % 2 == 1 ||
        digits.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos) {
      return false;
    }
    for (std::size_t k = 0; k < digits.size(); k += 2) {
      body[bwf_umid.offset + k / 2] =
          static_cast<char>(std::stoi(digits.substr(k, 2), nullptr, 16));
    }
    return true;
  });
  if (metadata.tags.size() < before) chunks.push_back({"bext", body});
}

std::string info_id(const std::string& tag) {
  const auto* field = std::ranges::find(info_fields, tag, &InfoField::tag);
  if (field != std::end(info_fields)) return std::string(field->id);
  const bool is_id = tag.starts_with(info_prefix) && tag.size() == info_prefix.size() + 4;
  return is_id ? upper_case(tag.substr(info_prefix.size())) : "";
}

void add_info(Tags& tags, std::size_t room, std::vector<Chunk>& chunks) {
  std::string body;
  std::erase_if(tags, [&](const auto& tag) {
    const auto& [name, text] = tag;
    const std::string id = info_id(name);
    // A null ends the text. More of them follow, as libsndfile pads a chunk to four bytes.
    const std::size_t size = text.size() / 4 * 4 + 4;
    if (id.empty() || text.find('\0') != std::string::npos || body.size() + size > room)
      return false;
    body += id + number_bytes(size, 4) + text + std::string(size - text.size(), '\0');
    return true;
  });
  if (!body.empty()) chunks.push_back({"LIST", "INFO" + body});
}

}  // namespace

void read_wav_metadata(const WavChunks& chunks, Source& source) {
  constexpr std::uint64_t extensible = 0xfffe;
  FileInfo& info = source.info;
  if (number_at(chunks.format, 0, 2, chunks.order) == extensible) {
    add_channel_mask(info.tags, number_at(chunks.format, 20, 4, chunks.order), info.channels);
  }
  for (const auto& [id, body] : chunks.others) {
    const double exact = std::bit_cast<double>(number_at(body, 0, 8));
    if (id == "LIST" && body.starts_with("INFO")) {
      read_info(body, chunks.order, info.tags);
    } else if (id == "bext") {
      read_bwf(body, chunks.order, info.rate.value_or(1), info.tags);
    } else if (id == "auxi") {
      read_auxi(body, info);
      source.holds_iq = info.channels % 2 == 0;
    } else if (id == frequency_id && std::isfinite(exact)) {
      info.frequency = exact;
    } else if (lower_case(id) == "id3 ") {
      info.tags.emplace("id3", body);
    } else if (!is_blank(body)) {
      const std::string shown = excerpt(id == "LIST" ? body.substr(0, 4) : id);
      info.tags.emplace(unread_tag, shown.substr(0, shown.find_last_not_of(' ') + 1) + " chunk");
    }
  }
}

std::vector<Chunk> make_wav_chunks(SoundMetadata& metadata) {
  std::vector<Chunk> chunks;
  const auto room = [&] {
    std::size_t used = 0;
    for (const Chunk& chunk : chunks) used += chunk.body.size();
    return max_header_bytes - std::min(used, max_header_bytes);
  };
  if (metadata.is_iq) add_auxi(metadata, chunks);
  add_bwf(metadata, chunks);
  add_info(metadata.tags, room(), chunks);
  take(metadata.tags, "id3", [&](const std::string& bytes) {
    if (bytes.size() > room()) return false;
    chunks.push_back({"id3 ", bytes});
    return true;
  });
  // libsndfile would read the padding from past the end.
  for (Chunk& chunk : chunks) chunk.body.resize((chunk.body.size() + 3) / 4 * 4);
  return chunks;
}

}  // namespace cisoid::io
