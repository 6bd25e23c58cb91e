#include "io/file.hpp"

namespace cisoid::io {

struct ByteWriter::State {
  std::string path;
  std::unique_ptr<OutputFile> file;

  // Whoever takes the file gives it back only on success, so that a failure discards it.
  std::unique_ptr<OutputFile> take_file() {
    if (!file) throw FileError(path + ": the writer has failed or finished, and takes no more");
    return std::move(file);
  }
};

ByteWriter::ByteWriter(const std::string& path)
    : state_(std::make_unique<State>(State{path, std::make_unique<OutputFile>(path)})) {}
ByteWriter::ByteWriter(ByteWriter&&) noexcept = default;
ByteWriter& ByteWriter::operator=(ByteWriter&&) noexcept = default;
ByteWriter::~ByteWriter() = default;

void ByteWriter::write(std::string_view bytes) {
  std::unique_ptr<OutputFile> file = state_->take_file();
  file->write(bytes);
  state_->file = std::move(file);
}

void ByteWriter::commit() { OutputFile::commit({state_->take_file().get()}); }

}  // namespace cisoid::io
