// The names of types of file, and of formats of raw samples.
#include <algorithm>
#include <array>
#include <filesystem>

#include "io/file.hpp"
#include "io/formats.hpp"

namespace cisoid::io {
namespace {

template <typename T>
struct Named {
  std::string_view name;
  T value;
};

constexpr std::array<Named<SampleFormat>, 8> raw_parts = {{{"f32", SampleFormat::float32},
                                                           {"f64", SampleFormat::float64},
                                                           {"i32", SampleFormat::int32},
                                                           {"i16", SampleFormat::int16},
                                                           {"i8", SampleFormat::int8},
                                                           {"u32", SampleFormat::uint32},
                                                           {"u16", SampleFormat::uint16},
                                                           {"u8", SampleFormat::uint8}}};

constexpr Named<FileType> extensions[] = {
    {".wav", FileType::wav},          {".rf64", FileType::wav}, {".flac", FileType::flac},
    {".npy", FileType::npy},          {".csv", FileType::csv},  {".tsv", FileType::tsv},
    {".sigmf-meta", FileType::sigmf}, {".txt", FileType::text}, {".raw", FileType::raw},
    {".sigmf-data", FileType::sigmf}, {".bin", FileType::raw},  {".iq", FileType::raw},
    {".dat", FileType::raw},          {".pcm", FileType::raw}};

// Other programs' extensions, with SigMF's names for them: GNU Radio's, UHD's and SoX's.
constexpr Named<std::string_view> raw_extensions[] = {
    {".cfile", "cf32"}, {".fc32", "cf32"}, {".fc64", "cf64"}, {".sc32", "ci32"}, {".sc16", "ci16"},
    {".sc8", "ci8"},    {".f32", "rf32"},  {".f64", "rf64"},  {".s32", "ri32"},  {".s16", "ri16"},
    {".s8", "ri8"},     {".u32", "ru32"},  {".u16", "ru16"},  {".u8", "ru8"}};

std::string extension_of(const std::string& path) {
  return lower_case(std::filesystem::path(path).extension().native());
}

// From a name in lower case.
std::optional<RawFormat> find_raw_format(std::string_view name) {
  const bool big_endian = name.ends_with("_be");
  if (big_endian || name.ends_with("_le")) name.remove_suffix(3);
  if (!name.starts_with('c') && !name.starts_with('r')) return std::nullopt;
  std::string code(name.substr(1));
  if (code.starts_with('s')) code[0] = 'i';
  const auto* part = std::ranges::find(raw_parts, code, &Named<SampleFormat>::name);
  if (part == raw_parts.end()) return std::nullopt;
  return RawFormat(part->value, name[0] == 'c', big_endian && !name.ends_with('8'));
}

}  // namespace

std::string_view name(FileType type) {
  constexpr std::array names = {"wav", "npy",  "text", "flac", "sigmf", "raw", "csv",
                                "tsv", "aiff", "w64",  "caf",  "au",    "ogg", "mp3"};
  return names.at(static_cast<std::size_t>(type));
}

bool is_sound(FileType type) {
  return type == FileType::wav || type == FileType::flac || type >= FileType::aiff;
}

RawFormat RawFormat::parse(std::string_view name) {
  if (const auto format = find_raw_format(lower_case(name))) return *format;
  throw std::invalid_argument(fmt::format(
      "'{}' is no raw format: give c (complex) or r (real); f32, f64, i32, i16, i8, u32, u16 or "
      "u8; and _be if it is big-endian, as in cu8, ci16 or rf32_be",
      excerpt(name)));
}

std::string RawFormat::name() const {
  const auto* part = std::ranges::find(raw_parts, format, &Named<SampleFormat>::value);
  const std::string_view code = part == raw_parts.end() ? "i24" : part->name;
  const std::string_view order = big_endian ? "_be" : "_le";
  return fmt::format("{}{}{}", complex ? 'c' : 'r', code, code.ends_with('8') ? "" : order);
}

std::optional<RawFormat> raw_format_of(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension.empty() || std::ranges::count(extensions, extension, &Named<FileType>::name) > 0) {
    return std::nullopt;
  }
  const auto* other = std::ranges::find(raw_extensions, extension, &Named<std::string_view>::name);
  return find_raw_format(other != std::end(raw_extensions) ? other->value
                                                           : std::string_view(extension).substr(1));
}

FileType file_type(const std::string& path, const std::optional<RawFormat>& raw_format) {
  const std::string extension = extension_of(path);
  const auto* known = std::ranges::find(extensions, extension, &Named<FileType>::name);
  if (known != std::end(extensions)) return known->value;
  if (extension == ".sigmf") {
    throw FileError(path + ": a SigMF archive is not supported; use the .sigmf-meta and " +
                    ".sigmf-data pair, which tar packs and unpacks");
  }
  if (raw_format || names_pipe(path) || raw_format_of(path)) return FileType::raw;
  throw FileError(path + ": unknown type of file; the name must end in .wav, .flac, .npy, .csv, " +
                  ".tsv, .txt or .sigmf-meta, or the samples be raw and their format given");
}

SigmfPaths::SigmfPaths(const std::string& either) : meta(either), data(either) {
  // "meta" and "data" differ in their first two letters, each of which keeps its case.
  for (const int k : {0, 1}) {
    const std::size_t at = either.size() - 4 + k;
    const bool is_capital = either[at] < 'a';
    meta[at] = (is_capital ? "ME" : "me")[k];
    data[at] = (is_capital ? "DA" : "da")[k];
  }
}

}  // namespace cisoid::io
