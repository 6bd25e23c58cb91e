#include "cisoid/io.hpp"

#include <algorithm>
#include <filesystem>

#include "file.hpp"
#include "formats.hpp"

namespace cisoid::io {

FileType file_type(const std::string& path, const std::optional<RawFormat>& /*raw_format*/) {
  std::string extension = std::filesystem::path(path).extension();
  std::ranges::transform(extension, extension.begin(),
                         [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; });
  if (extension == ".wav") return FileType::wav;
  if (extension == ".npy") return FileType::npy;
  if (extension == ".txt") return FileType::text;
  throw FileError(path + ": unknown type of file; the name must end in .wav or .npy, or in .txt " +
                  "for an output");
}

Recording read(const std::string& path, const ReadOptions& options) {
  const InputFile file(path);
  Recording recording;
  switch (file_type(path)) {
    case FileType::wav: recording = read_wav(file); break;
    case FileType::npy: recording = read_npy(file); break;
    default: file.fail("text is written but not read; give a .wav or .npy file");
  }
  recording.samples = recording.samples.to(options.device ? *options.device : default_device());
  return recording;
}

WriteReport write(const std::string& path, const Array& samples, const WriteOptions& options) {
  const FileType type = file_type(path);
  OutputFile file(path);
  WriteReport report;
  switch (type) {
    case FileType::wav: report = write_wav(file, samples, options); break;
    case FileType::npy: write_npy(file, samples); break;
    default: write_text(file, samples); break;
  }
  file.commit();
  return report;
}

void check_output(const std::string& path, const std::optional<RawFormat>& /*raw_format*/) {
  static_cast<void>(file_type(path));
  const OutputFile never_committed(path);
}

}  // namespace cisoid::io
