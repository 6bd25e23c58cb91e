// Files. Paths and a file's own text cross as bytes, since neither need be UTF-8. cisoid/io.py
// locks each reader and writer, since calls run without the GIL.
#include <nanobind/stl/shared_ptr.h>

#include "binding/binding.hpp"
#include "cisoid/io.hpp"

namespace cisoid::python {

template <>
io::RawFormat Parser<io::RawFormat>::parse(Call& call, const Argument& argument) {
  return Parser<std::string>::parse(call, argument);
}

// Tags cross as pairs of a name and a text.
template <>
io::Tags Parser<io::Tags>::parse(Call& call, const Argument& argument) {
  io::Tags tags;
  for (const auto& [name, value] :
       Parser<std::vector<std::pair<Bytes, Bytes>>>::parse(call, argument)) {
    tags.emplace(name.text, value.text);
  }
  return tags;
}

namespace {

template <typename Format>
std::optional<std::string> name_of(const std::optional<Format>& format) {
  return format ? std::optional(std::string(format->name())) : std::nullopt;
}

// What a FileInfo and a Recording share.
template <typename Described>
auto metadata_of(const Described& file) {
  std::vector<Bytes> names;
  names.reserve(file.channel_names.size());
  for (const std::string& name : file.channel_names) names.push_back({name});
  std::vector<std::pair<Bytes, Bytes>> tags;
  tags.reserve(file.tags.size());
  for (const auto& [name, text] : file.tags) tags.emplace_back(Bytes{name}, Bytes{text});
  return std::tuple(file.rate, name_of(file.format), name_of(file.raw_format), file.frequency,
                    file.start_time, names, Bytes{file.sigmf_json}, tags);
}

void bind_reading(nb::module_& module) {
  const nb::class_<io::Reader> handle(module, "ReaderHandle");
  def(module, "read_file", "path", [](const Bytes& path, const io::ReadOptions& options) {
    const io::Recording whole = io::read(path.text, options);
    return std::pair(whole.samples, metadata_of(whole));
  });
  def(module, "Reader", "path", [](const Bytes& path, const io::ReadOptions& options) {
    const auto reader = std::make_shared<io::Reader>(path.text, options);
    const io::FileInfo& info = reader->info();
    return std::tuple(
        reader,
        std::tuple(name(info.type), info.frames, info.frame_shape, info.channels, info.dtype),
        metadata_of(info));
  });
  // The device only decides whether the block goes to NumPy.
  def(module, "read", "reader frames device",
      [](io::Reader* reader, Count frames, Device /*device*/) { return reader->read(frames); });
  def(module, "seek", "reader frame", [](io::Reader* reader, Count frame) { reader->seek(frame); });
  def(module, "position", "reader", [](io::Reader* reader) { return reader->position(); });
}

void bind_writing(nb::module_& module) {
  const nb::class_<io::Writer> handle(module, "WriterHandle");
  def(module, "Writer", "path", [](const Bytes& path, const io::WriteOptions& options) {
    // The Python class gives the warning for a forgotten commit itself.
    return std::shared_ptr<io::Writer>(new io::Writer(path.text, options), [](io::Writer* writer) {
      writer->discard();
      delete writer;
    });
  });
  const auto write = [](io::Writer* writer, const Array& block) { writer->write(block); };
  def(module, "write", "writer samples", write, {.unmoved = "samples"});
  def(module, "commit", "writer", [](io::Writer* writer) {
    const io::WriteReport report = writer->commit();
    return std::tuple(report.frames, report.clipped, name_of(report.format),
                      name_of(report.raw_format));
  });
}

}  // namespace

CISOID_BIND(io) {
  bind_reading(module);
  bind_writing(module);
}

}  // namespace cisoid::python
