// Writes CSV and TSV, which have a header and may have times, and text, which has numbers alone.
#include <fmt/format.h>

#include <cmath>
#include <complex>
#include <iterator>

#include "io/file.hpp"
#include "io/formats.hpp"
#include "io/table/cell.hpp"

namespace cisoid::io {
namespace {

class TableSink : public Sink {
 public:
  TableSink(const std::string& path, FileType type, const WriteOptions& options)
      : file_(path),
        is_plain_(type == FileType::text),
        separator_(is_plain_               ? ' '
                   : type == FileType::csv ? ','
                                           : '\t'),
        rate_(is_plain_ ? std::nullopt : options.rate),
        start_time_(options.start_time.value_or(0)),
        names_(options.channel_names) {
    if (rate_ && !(*rate_ > 0 && std::isfinite(*rate_) && std::isfinite(start_time_))) {
      file_.fail("times need a rate above 0 and a finite start, not {} Hz and {} s", *rate_,
                 start_time_);
    }
  }

  void start(const BlockLayout& layout) override {
    if (layout.ndim > 2) file_.fail("text holds up to 2 axes, not {}; use .npy", layout.ndim);
    channels_ = layout.channels();
    if (is_plain_) return;
    const bool complex = is_complex(layout.dtype);
    if (channels_ < 1 || channels_ * (complex ? 2 : 1) > max_channels) {
      file_.fail("a table holds 1 to {} columns, not {}; time runs along the first axis",
                 max_channels, channels_ * (complex ? 2 : 1));
    }
    if (!names_.empty() && std::ssize(names_) != channels_) {
      file_.fail("there are {} names for {} channels", names_.size(), channels_);
    }
    if (complex) {
      report.warnings.push_back(file_.message(
          "spreadsheets have no complex numbers, so each channel is stored as two: real, then "
          "imaginary"));
    }
    write_header(complex);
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

  void commit() override { OutputFile::commit({&file_}); }

 private:
  void write_header(bool complex) const {
    std::vector<std::string> cells;
    if (rate_) cells.emplace_back("time_s");
    for (std::int64_t k = 0; k < channels_; ++k) {
      const std::string name = names_.empty() ? fmt::format("ch{}", k) : names_[k];
      if (name.find('\0') != std::string::npos) file_.fail("a name cannot hold a null character");
      cells.push_back(table::name_to_cell(complex ? name + "_real" : name));
      if (complex) cells.push_back(table::name_to_cell(name + "_imag"));
    }
    file_.write(fmt::format("{}\n", fmt::join(cells, std::string_view(&separator_, 1))));
  }

  template <typename T>
  void write_rows(const Array& block) const {
    constexpr std::size_t flush_bytes = 1 << 16;
    fmt::memory_buffer text;
    const fmt::appender end(text);
    std::int64_t count = report.frames * channels_;
    for (const T& value : block.to_vector<T>()) {
      if (rate_ && count % channels_ == 0) {
        const std::int64_t row = count / channels_;
        fmt::format_to(end, "{}{}", start_time_ + row / *rate_, separator_);
      }
      if constexpr (!is_complex(dtype_of<T>)) {
        fmt::format_to(end, "{}", value);
      } else if (is_plain_) {
        fmt::format_to(end, "{}{:+}j", value.real(), value.imag());
      } else {
        fmt::format_to(end, "{}{}{}", value.real(), separator_, value.imag());
      }
      text.push_back(++count % channels_ == 0 ? '\n' : separator_);
      if (text.size() >= flush_bytes) {
        file_.write(text.data(), text.size());
        text.clear();
      }
    }
    file_.write(text.data(), text.size());
  }

  OutputFile file_;
  bool is_plain_;
  char separator_;
  std::optional<double> rate_;
  double start_time_;
  std::vector<std::string> names_;
  std::int64_t channels_ = 1;
};

}  // namespace

std::unique_ptr<Sink> create_table(const std::string& path, FileType type,
                                   const WriteOptions& options) {
  return std::make_unique<TableSink>(path, type, options);
}

}  // namespace cisoid::io
