// Writes CSV and TSV, which have a header and may have times, and text, which has numbers alone.
#include <fmt/format.h>

#include "io/formats.hpp"
#include "io/table/labels.hpp"

namespace cisoid::io {
namespace {

class TableSink : public Sink {
 public:
  TableSink(const std::string& path, FileType type, const WriteOptions& options)
      : file_(path),
        is_txt_(type == FileType::text),
        separator_(is_txt_ ? ' ' : (type == FileType::csv ? ',' : '\t')),
        rate_(is_txt_ ? std::nullopt : options.rate),
        start_time_(options.start_time.value_or(0)),
        frequency_(options.frequency),
        names_(is_txt_ ? std::vector<std::string>() : options.channel_names) {
    if (rate_ && !(*rate_ > 0 && std::isfinite(*rate_) && std::isfinite(start_time_))) {
      file_.fail("times need a rate above 0 and a finite start, not {} Hz and {} s", *rate_,
                 start_time_);
    }
  }

  void start(const BlockLayout& layout) override {
    if (layout.ndim > 2) file_.fail("text holds up to 2 axes, not {}; use .npy", layout.ndim);
    channels_ = layout.channels();
    const int parts = is_complex(layout.dtype) ? 2 : 1;
    if (!is_txt_ && (channels_ < 1 || channels_ * parts > max_channels)) {
      file_.fail("a table holds 1 to {} columns, not {}; time runs along the first axis",
                 max_channels, channels_ * parts);
    }
    if (!names_.empty() && std::ssize(names_) != channels_) {
      file_.fail("there are {} names for {} channels", names_.size(), channels_);
    }
    if (rate_) header_.emplace_back("time_s");
    for (std::int64_t k = 0; k < channels_ * parts; ++k) {
      const std::string name = names_.empty() ? fmt::format("ch{}", k / parts) : names_[k / parts];
      if (name.find('\0') != std::string::npos) file_.fail("a name cannot hold a null character");
      header_.push_back(
          table::name_to_cell(parts == 1 ? name : table::part_name(name, k % 2 == 0, frequency_)));
    }
  }

  void append(const Array& block) override {
    switch (block.dtype()) {
      case uint64: return write_rows<std::uint64_t>(block);
      case float32: return write_rows<float>(block);
      case float64: return write_rows<double>(block);
      case complex64: return write_rows<std::complex<float>>(block);
      case complex128: return write_rows<std::complex<double>>(block);
      default: return write_rows<std::int64_t>(block);
    }
  }

  void commit() override {
    flush();
    OutputFile::commit({&file_});
  }

 private:
  // A first channel that has only risen would be read as the axis, unless the header says not.
  void flush() {
    const bool looks_like_axis = !rate_ && channels_ > 1 && rises_ > 2;
    if (looks_like_axis && !is_txt_ && !table::names_channel(header_[0], header_[1])) {
      if (!header_[0].starts_with('"')) header_[0] = '"' + header_[0] + '"';
    }
    if (!header_.empty() && (looks_like_axis || !is_txt_)) {
      const std::string_view between(&separator_, 1);
      file_.write(fmt::format("{}{}\n", is_txt_ ? "# " : "", fmt::join(header_, between)));
    }
    header_.clear();
    rises_ = -1;
    file_.write(text_.data(), text_.size());
    text_.clear();
  }

  template <typename T>
  void write_rows(const Array& block) {
    constexpr std::size_t flush_bytes = 1 << 22;
    const fmt::appender end(text_);
    std::int64_t count = report.frames * channels_;
    for (const T& value : block.to_vector<T>()) {
      const auto [row, column] = std::div(count++, channels_);
      if (rate_ && column == 0) fmt::format_to(end, "{}{}", start_time_ + row / *rate_, separator_);
      if constexpr (!is_complex(dtype_of<T>)) {
        fmt::format_to(end, "{}", value);
        if (column == 0 && rises_ >= 0) rises_ = value < last_ ? -1 : rises_ + 1;
        if (column == 0) last_ = value;
      } else if (is_txt_) {
        fmt::format_to(end, "{}{:+}j", value.real(), value.imag());
      } else {
        fmt::format_to(end, "{}{}{}", value.real(), separator_, value.imag());
      }
      text_.push_back(column + 1 == channels_ ? '\n' : separator_);
      if (text_.size() >= flush_bytes) flush();
    }
  }

  OutputFile file_;
  bool is_txt_;
  char separator_;
  std::optional<double> rate_;
  double start_time_;
  std::optional<double> frequency_;
  std::vector<std::string> names_;
  std::int64_t channels_ = 1;
  std::vector<std::string> header_;
  fmt::memory_buffer text_;
  std::int64_t rises_ = 0;  // Of the first channel, or -1 once that cannot matter.
  double last_ = -INFINITY;
};

}  // namespace

std::unique_ptr<Sink> create_table(const std::string& path, FileType type,
                                   const WriteOptions& options) {
  return std::make_unique<TableSink>(path, type, options);
}

}  // namespace cisoid::io
