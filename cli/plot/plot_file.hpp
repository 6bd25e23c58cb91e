#pragma once

#include "cisoid/io.hpp"
#include "failure.hpp"
#include "platform/interrupts.hpp"
#include "plot/figure.hpp"
#include "text.hpp"

namespace cisoid::cli {

// The file of --plot. It is gone without a trace unless commit is reached.
class PlotFile {
 public:
  // Refuses a path that cannot be written.
  explicit PlotFile(const std::string& path) : path_(path) {
    const auto lock = platform::defer_interrupts();
    writer_.emplace(path);
  }
  PlotFile(const PlotFile&) = delete;
  PlotFile& operator=(const PlotFile&) = delete;
  ~PlotFile() {
    const auto lock = platform::defer_interrupts();
    writer_.reset();
  }

  void write(const Figure& figure) {
    const PictureType type = extension_of(path_) == ".svg" ? PictureType::svg : PictureType::png;
    const std::string bytes = naming(path_, [&] { return draw(figure, type); });
    const auto lock = platform::defer_interrupts();
    writer_->write(bytes);
  }

  void commit() {
    const auto lock = platform::defer_interrupts();
    writer_->commit();
  }

 private:
  std::string path_;
  std::optional<io::ByteWriter> writer_;
  platform::InterruptCleanup cleanup_{[this] { writer_.reset(); }};
};

}  // namespace cisoid::cli
