// The names of types of file, and of formats of raw samples.
#include <algorithm>
#include <array>
#include <filesystem>

#include "io/bytes.hpp"
#include "io/file.hpp"
#include "io/formats.hpp"

namespace cisoid::io {
namespace {

template <typename T>
struct Named {
  std::string_view name;
  T value;
};

constexpr Named<SampleFormat> raw_parts[] = {
    {"f32", SampleFormat::float32}, {"f64", SampleFormat::float64}, {"i32", SampleFormat::int32},
    {"i16", SampleFormat::int16},   {"i8", SampleFormat::int8},     {"u32", SampleFormat::uint32},
    {"u16", SampleFormat::uint16},  {"u8", SampleFormat::uint8}};

struct TypeNames {
  FileType type;
  std::string_view name;
  std::array<std::string_view, 5> extensions;
};

constexpr TypeNames types[] = {{FileType::wav, "wav", {".wav", ".rf64", ".bw64", ".bwf"}},
                               {FileType::flac, "flac", {".flac"}},
                               {FileType::aiff, "aiff", {".aiff", ".aif", ".aifc"}},
                               {FileType::w64, "w64", {".w64"}},
                               {FileType::caf, "caf", {".caf"}},
                               {FileType::au, "au", {".au"}},
                               {FileType::ogg, "ogg", {".ogg", ".oga", ".opus"}},
                               {FileType::mp3, "mp3", {".mp3"}},
                               {FileType::npy, "npy", {".npy"}},
                               {FileType::csv, "csv", {".csv"}},
                               {FileType::tsv, "tsv", {".tsv"}},
                               {FileType::text, "text", {".txt"}},
                               {FileType::sigmf, "sigmf", {".sigmf-meta", ".sigmf-data", ".sigmf"}},
                               {FileType::raw, "raw", {".raw", ".bin", ".iq", ".dat", ".pcm"}}};

// Other programs' extensions, with SigMF's names for them: GNU Radio's, UHD's and SoX's.
constexpr Named<std::string_view> raw_extensions[] = {
    {".cfile", "cf32"}, {".fc32", "cf32"}, {".fc64", "cf64"}, {".sc32", "ci32"}, {".sc16", "ci16"},
    {".sc8", "ci8"},    {".f32", "rf32"},  {".f64", "rf64"},  {".s32", "ri32"},  {".s16", "ri16"},
    {".s8", "ri8"},     {".u32", "ru32"},  {".u16", "ru16"},  {".u8", "ru8"}};

std::string extension_of(const std::string& path) {
  return lower_case(std::filesystem::path(path).extension().native());
}

std::optional<FileType> type_of(const std::string& extension) {
  for (const TypeNames& names : types) {
    if (!extension.empty() && std::ranges::count(names.extensions, extension) > 0)
      return names.type;
  }
  return std::nullopt;
}

// From a name in lower case.
std::optional<RawFormat> find_raw_format(std::string_view name) {
  const bool big_endian = name.ends_with("_be");
  if (big_endian || name.ends_with("_le")) name.remove_suffix(3);
  if (!name.starts_with('c') && !name.starts_with('r')) return std::nullopt;
  std::string code(name.substr(1));
  if (code.starts_with('s')) code[0] = 'i';
  const auto* part = std::ranges::find(raw_parts, code, &Named<SampleFormat>::name);
  if (part == std::end(raw_parts)) return std::nullopt;
  return RawFormat(part->value, name[0] == 'c', big_endian && !name.ends_with('8'));
}

}  // namespace

std::string_view name(FileType type) {
  return std::ranges::find(types, type, &TypeNames::type)->name;
}

bool is_sound(FileType type) {
  using enum FileType;
  return std::ranges::count(std::array{wav, flac, aiff, w64, caf, au, ogg, mp3}, type) > 0;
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
  const std::string_view code = part == std::end(raw_parts) ? "i24" : part->name;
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
    if (!parse_all(rest.substr(mark + 1), number)) return std::nullopt;
    rest = rest.substr(0, mark);
  }
  if (numbers[0] == 0) return std::nullopt;
  return Tuning{.frequency = static_cast<double>(numbers[1]),
                .rate = static_cast<double>(numbers[0])};
}

std::optional<RawFormat> raw_format_of(const std::string& path) {
  if (tuning_in_name(path)) return "cf32";
  const std::string extension = extension_of(path);
  if (extension.empty() || type_of(extension)) return std::nullopt;
  const auto* other = std::ranges::find(raw_extensions, extension, &Named<std::string_view>::name);
  return find_raw_format(other != std::end(raw_extensions) ? other->value
                                                           : std::string_view(extension).substr(1));
}

FileType file_type(const std::string& path, const std::optional<RawFormat>& raw_format) {
  if (const auto known = type_of(extension_of(path))) return *known;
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
