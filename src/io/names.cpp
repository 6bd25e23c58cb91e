// The names of types of file, and of formats of raw samples.
#include <algorithm>
#include <array>
#include <charconv>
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

constexpr Named<FileType> extensions[] = {{".wav", FileType::wav},
                                          {".rf64", FileType::wav},
                                          {".bw64", FileType::wav},
                                          {".bwf", FileType::wav},
                                          {".flac", FileType::flac},
                                          {".aiff", FileType::aiff},
                                          {".aif", FileType::aiff},
                                          {".aifc", FileType::aiff},
                                          {".w64", FileType::w64},
                                          {".caf", FileType::caf},
                                          {".au", FileType::au},
                                          {".ogg", FileType::ogg},
                                          {".oga", FileType::ogg},
                                          {".opus", FileType::ogg},
                                          {".mp3", FileType::mp3},
                                          {".npy", FileType::npy},
                                          {".csv", FileType::csv},
                                          {".tsv", FileType::tsv},
                                          {".txt", FileType::text},
                                          {".sigmf-meta", FileType::sigmf},
                                          {".sigmf-data", FileType::sigmf},
                                          {".sigmf", FileType::sigmf},
                                          {".raw", FileType::raw},
                                          {".bin", FileType::raw},
                                          {".iq", FileType::raw},
                                          {".dat", FileType::raw},
                                          {".pcm", FileType::raw}};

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

// The name is gqrx_DATE_TIME_FREQUENCY_RATE_fc.raw, in which users replace the first word.
std::optional<Tuning> tuning_in_name(const std::string& path) {
  constexpr std::string_view ending = "_fc.raw";
  const std::string name = lower_case(std::filesystem::path(path).filename().native());
  if (!name.ends_with(ending)) return std::nullopt;
  std::string_view rest(name.data(), name.size() - ending.size());
  std::array<std::uint64_t, 4> numbers{};  // From the last.
  for (std::uint64_t& number : numbers) {
    const std::size_t mark = rest.rfind('_');
    if (mark == std::string_view::npos) return std::nullopt;
    const char* end = rest.data() + rest.size();
    const auto [stop, error] = std::from_chars(rest.data() + mark + 1, end, number);
    if (error != std::errc() || stop != end) return std::nullopt;
    rest = rest.substr(0, mark);
  }
  if (numbers[0] == 0) return std::nullopt;
  return Tuning{.frequency = static_cast<double>(numbers[1]),
                .rate = static_cast<double>(numbers[0])};
}

std::optional<RawFormat> raw_format_of(const std::string& path) {
  if (tuning_in_name(path)) return "cf32";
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
  if (raw_format || names_pipe(path) || raw_format_of(path)) return FileType::raw;
  throw FileError(
      path + ": unknown type of file; the name must end in the likes of .wav, .flac, " +
      ".npy, .csv, .txt, .sigmf-meta or .cf32, or the samples be raw and their format given");
}

bool is_sigmf_archive(const std::string& path) { return extension_of(path) == ".sigmf"; }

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
