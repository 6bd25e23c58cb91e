#include "io/sound/wav_chunks.hpp"

#include <algorithm>
#include <cstdlib>

#include "io/bytes.hpp"
#include "io/sound/metadata.hpp"

namespace cisoid::io {
namespace {

constexpr std::int64_t unknown_size = 0xffffffff;
constexpr std::int64_t max_size = std::int64_t{1} << 60;  // So that sums do not overflow.

// Padding, and what is worked out from the samples.
constexpr std::string_view skipped_ids[] = {"JUNK", "junk", "PAD ", "FLLR", "fact",
                                            "PEAK", "levl", "MD5 ", "ds64"};
// What programs append to a file without raising the size that its header states.
constexpr std::string_view appended_ids[] = {"LIST", "id3 ", "ID3 ", "cue ", "smpl",
                                             "bext", "iXML", "auxi", "JUNK", "PEAK"};

std::int64_t size_at(std::string_view bytes, int offset, int width, std::endian order) {
  return static_cast<std::int64_t>(
      std::min<std::uint64_t>(number_at(bytes, offset, width, order), max_size));
}

// A program that cannot go back to its header writes the largest size, signed or not. SoX and
// arecord write one just beside 2 GiB.
bool is_placeholder(std::int64_t size) {
  return size == unknown_size || size >= max_size - 24 || std::abs(size - (1LL << 31)) <= 1 << 14;
}

bool is_id(std::string_view id) {
  return std::ranges::all_of(id, [](char c) { return c >= ' ' && c <= '~'; });
}

}  // namespace

bool is_end_of_sound(const InputFile& file, std::int64_t offset) {
  constexpr std::size_t id3v1_bytes = 128;
  constexpr std::size_t block_bytes = 4096;
  const std::string rest = file.peek(offset, block_bytes);
  // Some recorders fill the disk's last sector or block with zeros.
  const bool may_be_padding =
      rest.size() < 8 || (rest.size() < block_bytes && (offset + rest.size()) % 512 == 0);
  return (may_be_padding && rest.find_first_not_of('\0') == std::string::npos) ||
         (rest.size() == id3v1_bytes && rest.starts_with("TAG")) || rest.starts_with("APETAGEX") ||
         (rest.starts_with("ID3") && number_at(rest, 3, 2) >= 2 && number_at(rest, 3, 2) <= 4);
}

bool WavChunks::starts(const InputFile& file) {
  const std::string start = file.peek(0, 28);
  const std::string_view id = bytes_at(start, 0, 4);
  if (id == "riff") return bytes_at(start, 24) == "wave";
  return (id == "RIFF" || id == "RIFX" || id == "RF64" || id == "BW64") &&
         bytes_at(start, 8, 4) == "WAVE";
}

WavChunks::WavChunks(const InputFile& file) : file_(file) {
  const std::string start = file.peek(0, 24);
  is_w64_ = start.starts_with("riff");
  if (start.starts_with("RIFX")) order = std::endian::big;
  const std::int64_t size = is_w64_ ? size_at(start, 16, 8, order) : size_at(start, 4, 4, order);
  if (!is_placeholder(size)) stated_end_ = size + (is_w64_ ? 0 : 8);

  std::optional<Header> header = header_at(is_w64_ ? 40 : 12);
  for (; header && header->id != "data"; header = header_after(*header)) {
    take(*header);
  }
  if (!header) file.fail("cannot be read as WAV: the file ends before its data chunk");
  data_start = header->body;
  data_bytes =
      header->size == unknown_size && long_data_bytes_ >= 0 ? long_data_bytes_ : header->size;
  is_size_known = !is_placeholder(data_bytes);

  // Some programs go on past 4 GiB, and keep the low 32 bits of each size.
  const std::int64_t wrapped = file.size() - stated_end_;
  if (stated_end_ > 0 && wrapped > 0 && wrapped % (unknown_size + 1) == 0 && is_size_known) {
    stated_end_ = file.size();
    data_bytes += (stated_end_ - data_start - data_bytes) & ~unknown_size;
  }
}

// W64 has a GUID, which starts with the id, and a size of 64 bits that counts the header.
std::optional<WavChunks::Header> WavChunks::header_at(std::int64_t offset) const {
  const int header_bytes = is_w64_ ? 24 : 8;
  const std::string bytes = file_.peek(offset, header_bytes);
  if (std::ssize(bytes) < header_bytes) return std::nullopt;
  return Header{bytes.substr(0, 4), offset + header_bytes,
                is_w64_ ? std::max<std::int64_t>(size_at(bytes, 16, 8, order) - header_bytes, 0)
                        : size_at(bytes, 4, 4, order)};
}

// A chunk of odd size is padded, but some programs leave that out.
std::optional<WavChunks::Header> WavChunks::header_after(const Header& header) const {
  const std::int64_t end = header.body + header.size;
  if (is_w64_) return header_at((end + 7) / 8 * 8);
  const std::string next = file_.peek(end, 4);
  const bool is_padded = header.size % 2 == 1 && (next.starts_with(' ') || !is_id(next));
  return header_at(end + (is_padded ? 1 : 0));
}

void WavChunks::take(const Header& header) {
  const bool is_read = header.id == "ds64" || std::ranges::count(skipped_ids, header.id) == 0;
  taken_bytes_ += metadata_entry_bytes + (is_read ? header.size : 0);
  check_metadata_bytes(file_, taken_bytes_);
  if (!is_read) return;
  std::string body = file_.peek(header.body, header.size);
  if (header.id == "ds64") {
    const std::int64_t size = size_at(body, 0, 8, order);
    stated_end_ = is_placeholder(size) ? 0 : size + 8;
    long_data_bytes_ = size_at(body, 8, 8, order);
  } else if (header.id != "fmt ") {
    others.push_back({header.id, std::move(body)});
  } else if (format.empty()) {
    format = std::move(body);
  }
}

// Samples may happen to spell an id, but hardly with a size that suits the file as well.
bool WavChunks::is_chunk(const Header& header) const {
  const std::int64_t end = header.body + header.size;
  return std::ranges::count(appended_ids, header.id) > 0 ||
         (is_id(header.id) && (end <= stated_end_ || end + header.size % 2 == file_.size()));
}

bool WavChunks::read_past_samples() {
  const std::int64_t end = data_start + data_bytes;
  const std::int64_t padded = is_w64_ ? (end + 7) / 8 * 8 : end + data_bytes % 2;
  if (is_end_of_sound(file_, end) || is_end_of_sound(file_, padded)) return true;
  std::optional<Header> header = header_at(padded);
  if (!header || !is_chunk(*header)) header = header_at(end);
  if (!header || !is_chunk(*header)) {
    if (header && header->id == (is_w64_ ? "riff" : "RIFF"))
      file_.fail("a second header follows the first; split the file there");
    return false;
  }
  for (; header && is_chunk(*header); header = header_after(*header)) {
    if (header->id == "RIFF" || header->id == "data") {
      file_.fail("a second set of samples follows the first; split them");
    }
    take(*header);
  }
  return true;
}

std::string WavChunks::bare_header(std::int64_t bytes) const {
  const auto size = [&](std::int64_t value) { return number_bytes(value, 4, order); };
  const std::string chunks = "WAVEfmt " + size(std::ssize(format)) + format +
                             std::string(format.size() % 2, '\0') + "data" + size(bytes);
  return (order == std::endian::big ? "RIFX" : "RIFF") + size(std::ssize(chunks) + bytes) + chunks;
}

}  // namespace cisoid::io
