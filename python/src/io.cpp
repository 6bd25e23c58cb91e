// Files. Paths and a file's own text cross as bytes, since neither need be UTF-8.
#include "cisoid/io.hpp"

#include <memory>

#include "binding.hpp"
#include "modules.hpp"

namespace cisoid::python {

struct Bytes {
  std::string text;
};

// cisoid/io.py locks each of these, since calls run without the GIL.
struct ReaderHandle {
  std::shared_ptr<io::Reader> reader;
};
struct WriterHandle {
  std::shared_ptr<io::Writer> writer;
};

}  // namespace cisoid::python

template <>
struct nanobind::detail::type_caster<cisoid::python::Bytes> {
  NB_TYPE_CASTER(cisoid::python::Bytes, const_name("bytes"))

  static handle from_cpp(const Value& bytes, rv_policy /*policy*/,
                         cleanup_list* /*list*/) noexcept {
    return PyBytes_FromStringAndSize(bytes.text.data(), std::ssize(bytes.text));
  }
};

namespace cisoid::python {

template <>
Bytes Parser<Bytes>::parse(Call& /*call*/, const Argument& argument) {
  const auto bytes = nb::cast<nb::bytes>(argument.object);
  return {std::string(bytes.c_str(), bytes.size())};
}

template <>
ReaderHandle Parser<ReaderHandle>::parse(Call& /*call*/, const Argument& argument) {
  return nb::cast<ReaderHandle>(argument.object);
}

template <>
WriterHandle Parser<WriterHandle>::parse(Call& /*call*/, const Argument& argument) {
  return nb::cast<WriterHandle>(argument.object);
}

template <>
io::RawFormat Parser<io::RawFormat>::parse(Call& call, const Argument& argument) {
  return Parser<std::string>::parse(call, argument);
}

namespace {

using OptionalRaw = std::optional<io::RawFormat>;
using OptionalReal = std::optional<double>;

std::vector<Bytes> as_bytes(const std::vector<std::string>& texts) {
  std::vector<Bytes> all;
  all.reserve(texts.size());
  for (const std::string& text : texts) all.push_back({text});
  return all;
}

// Tags cross as one list, in which each name is followed by its text.
std::vector<std::string> flattened(const io::Tags& tags) {
  std::vector<std::string> list;
  for (const auto& [name, text] : tags) list.insert(list.end(), {name, text});
  return list;
}

io::Tags as_tags(const std::vector<Bytes>& list) {
  io::Tags tags;
  for (std::size_t k = 0; k + 1 < list.size(); k += 2) tags.emplace(list[k].text, list[k + 1].text);
  return tags;
}

template <typename Format>
std::optional<std::string> name_of(const std::optional<Format>& format) {
  return format ? std::optional(std::string(format->name())) : std::nullopt;
}

// What a FileInfo and a Recording share.
template <typename Described>
auto metadata_of(const Described& file) {
  return std::tuple(file.rate, name_of(file.format), name_of(file.raw_format), file.frequency,
                    file.start_time, as_bytes(file.channel_names), Bytes{file.sigmf_json},
                    as_bytes(flattened(file.tags)));
}

void bind_reading(nb::module_& module) {
  const nb::class_<ReaderHandle> handle(module, "ReaderHandle");
  def(module, "read_file", "path raw_format channels conjugate iq even device",
      [](const Bytes& path, OptionalRaw raw_format, std::optional<int> channels, bool conjugate,
         bool iq, bool even, Device device) {
        const io::Recording whole =
            io::read(path.text, {device, raw_format, channels, conjugate, iq, even});
        return std::pair(whole.samples, metadata_of(whole));
      });
  def(module, "Reader", "path raw_format channels conjugate iq even device",
      [](const Bytes& path, OptionalRaw raw_format, std::optional<int> channels, bool conjugate,
         bool iq, bool even, Device device) {
        const auto reader = std::make_shared<io::Reader>(
            path.text, io::ReadOptions{device, raw_format, channels, conjugate, iq, even});
        const io::FileInfo& info = reader->info();
        return std::tuple(ReaderHandle{reader},
                          std::tuple(std::string(name(info.type)), info.frames, info.frame_shape,
                                     info.channels, info.dtype),
                          metadata_of(info));
      });
  // The device only decides whether the block goes to NumPy.
  def(module, "read", "reader frames device",
      [](const ReaderHandle& self, std::int64_t frames, Device /*device*/) {
        return self.reader->read(frames);
      });
  def(module, "seek", "reader frame",
      [](const ReaderHandle& self, std::int64_t frame) { self.reader->seek(frame); });
  def(module, "position", "reader",
      [](const ReaderHandle& self) { return self.reader->position(); });
}

void bind_writing(nb::module_& module) {
  const nb::class_<WriterHandle> handle(module, "WriterHandle");
  def(module, "Writer",
      "path rate format raw_format frequency start_time channel_names sigmf_json max_frames tags "
      "source_frames",
      [](const Bytes& path, OptionalReal rate, std::optional<Choice<io::SampleFormat>> format,
         OptionalRaw raw_format, OptionalReal frequency, OptionalReal start_time,
         const std::vector<std::string>& channel_names, const std::string& sigmf_json,
         std::optional<std::int64_t> max_frames, const std::vector<Bytes>& tags,
         std::optional<std::pair<double, double>> source_frames) {
        return WriterHandle{std::make_shared<io::Writer>(
            path.text,
            io::WriteOptions{rate, format, raw_format, frequency, start_time, channel_names,
                             sigmf_json, max_frames, as_tags(tags), source_frames})};
      });
  def(module, "write", "writer samples",
      [](const WriterHandle& self, const Unmoved& block) { self.writer->write(block.array); });
  def(module, "commit", "writer", [](const WriterHandle& self) {
    const io::WriteReport report = self.writer->commit();
    return std::tuple(report.frames, report.clipped, name_of(report.format),
                      name_of(report.raw_format));
  });
}

}  // namespace

void bind_io(nb::module_& module) {
  bind_reading(module);
  bind_writing(module);
}

}  // namespace cisoid::python
