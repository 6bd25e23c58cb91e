// What Reader and Writer promise for every type of file.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <random>
#include <thread>

#include "cisoid/cisoid.hpp"
#include "cisoid/io.hpp"
#include "io/bytes.hpp"
#include "io/fuzz/check.hpp"
#include "io/scratch.hpp"
#include "support/support.hpp"
#include "support/warnings.hpp"

namespace cisoid::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): that would fail the tests.
const std::vector<std::string> every_type = {"x.wav", "x.flac", "x.npy", "x.sigmf-meta",
                                             "x.raw", "x.csv",  "x.tsv", "x.txt"};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): that would fail the tests.
const io::WriteOptions sixteen_bits{.rate = 8000, .format = "int16"};

// Values that every type holds exactly.
Array levels(const Shape& shape, Device device, int seed = 1) {
  return astype(noise(shape, int16, device, seed), float64) / 128;
}

io::ReadOptions options_for(const std::string& name, int channels, Device device) {
  if (name != "x.raw") return {.device = device};
  return {.device = device, .raw_format = "ri16", .channels = channels};
}

CISOID_DEVICE_SUITE(Blocks);

TEST_P(Blocks, AnySplitOfWritingOrReadingGivesTheWhole) {
  const Scratch scratch;
  constexpr std::int64_t frames = 9001;  // Past two of a table's bookmarks.
  const Array x = transpose(levels({3, frames}, device()));
  const Array host = x.to(Device::cpu());
  std::mt19937 generator(1);
  for (const std::string& name : every_type) {
    SCOPED_TRACE(name);
    io::Writer writer(scratch / name, sixteen_bits);
    std::int64_t written = 0;
    for (const std::int64_t count : {0, 1, 4097, 0, 2, 4901}) {
      writer.write(x[Slice{written, written + count}]);
      written += count;
    }
    EXPECT_EQ(writer.commit().frames, frames);

    io::Reader reader(scratch / name, options_for(name, 3, device()));
    EXPECT_EQ(reader.info().type, io::file_type(name));
    EXPECT_EQ(reader.info().frames, frames);
    EXPECT_EQ(reader.info().frame_shape, Shape{3});
    for (int trial = 0; trial < 20; ++trial) {
      if (trial % 3 == 2) reader.seek(generator() % (frames + 500));
      const std::int64_t first = reader.position();
      const std::int64_t count = trial % 5 == 0 ? trial % 2 : generator() % 3000;
      const Array block = reader.read(count);
      EXPECT_EQ(block.device(), device());
      EXPECT_EQ(block.dtype(), reader.info().dtype);
      EXPECT_EQ(values_of(block), values_of(host[Slice{first, first + count}]));
      EXPECT_EQ(reader.position(), std::min(first + count, frames));
    }
    reader.seek(frames + 1);
    EXPECT_EQ(reader.read(5).shape(), (Shape{0, 3}));
    EXPECT_THAT(reader.warnings(), IsEmpty());
    EXPECT_THROW(reader.seek(-1), std::invalid_argument);
    EXPECT_THROW(static_cast<void>(reader.read(-1)), std::invalid_argument);
  }
}

class Outputs : public testing::Test {
 protected:
  Scratch scratch;
  Array x = levels({3000, 2}, Device::cpu());
};

TEST_F(Outputs, AFileWithNoFramesKeepsItsChannels) {
  for (const std::string& name : every_type) {
    if (name == "x.txt") continue;  // It has no header.
    io::Writer writer(scratch / name, sixteen_bits);
    writer.write(x[Slice{0, 0}]);
    writer.commit();
    EXPECT_EQ(io::read(scratch / name, options_for(name, 2, Device::cpu())).samples.shape(),
              (Shape{0, 2}))
        << name;
  }
}

TEST_F(Outputs, TheInputMayBeTheOutput) {
  for (const std::string& name : every_type) {
    const io::ReadOptions options = options_for(name, 2, Device::cpu());
    io::write(scratch / name, x, sixteen_bits);
    io::Reader reader(scratch / name, options);
    io::Writer writer(scratch / name, sixteen_bits);
    while (reader.position() < reader.info().frames) writer.write(-reader.read(700));
    writer.commit();
    EXPECT_EQ(values_of(io::read(scratch / name, options).samples), values_of(-x)) << name;
  }
}

TEST_F(Outputs, NothingIsLeftWithoutACommit) {
  const CaughtWarnings warnings;
  for (const std::string& name : every_type) io::Writer(scratch / name, sixteen_bits).write(x);
  EXPECT_THAT(scratch.names(), IsEmpty());
  EXPECT_EQ(warnings.messages.size(), every_type.size());
  EXPECT_THAT(warnings.messages, testing::Each(HasSubstr("the Writer was never committed")));
}

TEST_F(Outputs, OnlyAForgottenCommitGivesAWarning) {
  const CaughtWarnings warnings;
  {
    const io::Writer unused(scratch / "unused.npy");
    io::Writer committed(scratch / "committed.npy");
    committed.write(x);
    committed.commit();
    committed.discard();
    io::Writer discarded(scratch / "discarded.npy");
    discarded.write(x);
    discarded.discard();
    EXPECT_THROW(discarded.commit(), io::FileError);
  }
  const auto fail_midway = [&] {
    io::Writer writer(scratch / "failed.npy");
    writer.write(x);
    throw std::runtime_error("midway");
  };
  EXPECT_THROW(fail_midway(), std::runtime_error);
  EXPECT_THAT(warnings.messages, IsEmpty());
  EXPECT_THAT(scratch.names(), ElementsAre("committed.npy"));

  set_warning_handler([](const Warning& warning) { throw std::runtime_error(warning.message); });
  EXPECT_NO_THROW(io::Writer(scratch / "forgotten.npy").write(x));
}

TEST_F(Outputs, NothingIsLeftAfterAKill) {
  const int unnamed = open((scratch / "").c_str(), O_RDWR | O_TMPFILE, 0600);
  if (unnamed < 0) GTEST_SKIP() << "the temporary folder's file system has no unnamed files";
  close(unnamed);
  scratch.put("x.wav", "old");
  const auto die_writing = [&] {
    std::vector<io::Writer> writers;
    for (const std::string& name : every_type) {
      writers.emplace_back(scratch / name, sixteen_bits).write(x);
    }
    std::raise(SIGKILL);
  };
  EXPECT_EXIT(die_writing(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_THAT(scratch.names(), ElementsAre("x.wav"));
  EXPECT_EQ(bytes_of(scratch / "x.wav"), "old");
}

TEST_F(Outputs, RunningOutOfRoomAtAnyPointIsAnErrorAndKeepsTheOldFile) {
  const auto old_handler = std::signal(SIGXFSZ, SIG_IGN);
  rlimit original{};
  getrlimit(RLIMIT_FSIZE, &original);
  for (const std::string& name : every_type) {
    const std::string path = scratch / (name == "x.sigmf-meta" ? "x.sigmf-data" : name);
    io::write(path, x, sixteen_bits);
    const std::string old = bytes_of(path);
    const std::set<std::string> names = scratch.names();
    for (const rlim_t room : {rlim_t{10}, old.size() / 2, old.size() - 1}) {
      const rlimit tight{room, original.rlim_max};
      setrlimit(RLIMIT_FSIZE, &tight);
      std::string message;
      try {
        io::write(path, x, sixteen_bits);
      } catch (const io::FileError& error) {
        message = error.what();
      }
      setrlimit(RLIMIT_FSIZE, &original);
      EXPECT_THAT(message, HasSubstr(path + ": cannot write")) << room;
      EXPECT_TRUE(bytes_of(path) == old) << path;
      EXPECT_EQ(scratch.names(), names);
    }
  }
  std::signal(SIGXFSZ, old_handler);
}

TEST_F(Outputs, AWriterThatHasFailedTakesNoMore) {
  io::Writer writer(scratch / "x.npy");
  writer.write(x);
  EXPECT_ERROR(writer.write(x(ellipsis, 0)), io::FileError,
               "float64 frames of shape () cannot follow float64 frames of shape (2)");
  EXPECT_ERROR(writer.commit(), io::FileError, "x.npy: the writer has failed or finished");
  EXPECT_THAT(scratch.names(), IsEmpty());
}

TEST_F(Outputs, BadOptionsFailBeforeAnyBlock) {
  EXPECT_ERROR(io::Writer(scratch / "x.wav"), io::FileError, "WAV needs a sample rate");
  EXPECT_ERROR(io::Writer(scratch / "x.flac", {.rate = 2e6}), io::FileError, "rates from 1 to");
  EXPECT_ERROR(io::Writer(scratch / "x.flac", {.rate = 96001}), io::FileError, "multiples of 10");
  EXPECT_ERROR(io::Writer(scratch / "x.sigmf-meta", {.rate = 0}), io::FileError, "rates above 0");
  EXPECT_ERROR(io::Writer(scratch / "x.csv", {.rate = -1}), io::FileError, "a rate above 0");
  EXPECT_ERROR(io::Writer(scratch / std::string("x\0y.npy", 7)), io::FileError, "null character");
}

class Pipes : public Outputs {
 protected:
  void SetUp() override { ASSERT_EQ(mkfifo(path.c_str(), 0600), 0); }

  std::string path = scratch / "pipe";
};

TEST_F(Pipes, SamplesThatArriveInAnyPiecesAreReadInOrder) {
  const std::jthread sender([&] {
    std::ofstream pipe(path, std::ios::binary);
    for (int k = 0; k < 100; ++k)
      pipe << '\0' << static_cast<char>(k) << '\0' << std::flush << '\0';
    pipe << "odd";
  });
  io::Reader reader(path, {.device = Device::cpu(), .raw_format = "ci16"});
  EXPECT_EQ(reader.info().frames, std::nullopt);
  EXPECT_THAT(values_of(reader.read(2)), ElementsAre(0.0, 1.0 / 128));
  reader.seek(98);
  EXPECT_ERROR(reader.seek(97), io::FileError, "pipe: a pipe cannot go back from frame 98 to 97");
  EXPECT_THAT(values_of(reader.read(std::int64_t{1} << 60)), ElementsAre(98.0 / 128, 99.0 / 128));
  EXPECT_EQ(reader.read(1).size(), 0);
  EXPECT_THAT(reader.warnings(), ElementsAre(HasSubstr("it has 3 of its 4 bytes")));
}

TEST_F(Pipes, ALongStreamPassesWhole) {
  const Array row = levels({1, 4096}, Device::cpu());
  const Array long_x = broadcast_to(row, {1030, 4096});  // More than one of the reader's steps.
  io::check_output(path, "ri32");                        // It must not wait for a reader.
  const std::jthread sender([&] { io::write(path, long_x, {.raw_format = "ri32"}); });
  const Array got =
      io::read(path, {.device = Device::cpu(), .raw_format = "ri32", .channels = 4096}).samples;
  ASSERT_EQ(got.shape(), long_x.shape());
  EXPECT_TRUE(all(got == row).item<bool>());
}

TEST_F(Pipes, AClosedPipeHasItsOwnError) {
  const auto old_handler = std::signal(SIGPIPE, SIG_IGN);
  const int other_end = open(path.c_str(), O_RDONLY | O_NONBLOCK);
  io::Writer writer(path, {.raw_format = "rf32"});
  close(other_end);
  EXPECT_THROW(writer.write(x), io::PipeClosed);
  std::signal(SIGPIPE, old_handler);
}

TEST(Fuzzing, EverySeedAndFindingKeepsThePromises) {
  const Scratch scratch;
  int read = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(CISOID_FUZZ_SEEDS)) {
    if (entry.path().parent_path() == CISOID_FUZZ_SEEDS) continue;
    SCOPED_TRACE(entry.path());
    const bool was_read =
        check_any_bytes(scratch, entry.path().parent_path().filename(), bytes_of(entry.path()));
    EXPECT_EQ(was_read, !entry.path().filename().string().starts_with("refused"));
    read += was_read;
  }
  EXPECT_GT(read, 10);
}

}  // namespace
}  // namespace cisoid::test
