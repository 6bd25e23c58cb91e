#include <sys/stat.h>
#include <unistd.h>

#include <limits>

#include "cisoid/cisoid.hpp"
#include "cisoid/io.hpp"
#include "io/scratch.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

class Files : public testing::Test {
 protected:
  Scratch scratch;
  Array seven = make({7}, int32, Device::cpu());
};

TEST_F(Files, TheExtensionChoosesTheTypeInAnyCase) {
  EXPECT_EQ(io::file_type("a.npy/take 1.WAV"), io::FileType::wav);
  EXPECT_EQ(io::file_type("a.wav.Npy"), io::FileType::npy);
  EXPECT_EQ(io::file_type("TAPS.TXT"), io::FileType::text);
  EXPECT_EQ(io::file_type("a.Sigmf-Data"), io::FileType::sigmf);
  for (const char* path : {"-", "a.BIN", "a.cf32"})
    EXPECT_EQ(io::file_type(path), io::FileType::raw);
  EXPECT_EQ(io::file_type("capture", "cu8"), io::FileType::raw);
  EXPECT_EQ(io::file_type("a.flac", "cu8"), io::FileType::flac);
  EXPECT_ERROR(io::file_type("song.m4a"), io::FileError, "song.m4a: unknown type");
  EXPECT_ERROR(io::check_output("song.mp3"), io::FileError, "MP3 can be read but not written");
  EXPECT_ERROR(io::file_type("wav"), io::FileError, "wav: unknown type");
}

TEST_F(Files, TextHasARowOnEachLine) {
  const auto text = [&](const Array& x) {
    io::write(scratch / "out.txt", x);
    return bytes_of(scratch / "out.txt");
  };
  EXPECT_EQ(text(make({0.1, -2}, float32, Device::cpu())), "0.1\n-2\n");
  EXPECT_EQ(text(make({1, 2, 3, 4}, int8, Device::cpu(), Shape{2, 2})), "1 2\n3 4\n");
  EXPECT_EQ(text(make({{1, -0.5}, {0, 2}}, complex128, Device::cpu())), "1-0.5j\n0+2j\n");
  EXPECT_EQ(text(broadcast_to(seven, {100000})).size(), 200000);
  EXPECT_ERROR(text(noise({1, 1, 1}, int8, Device::cpu())), io::FileError, "up to 2 axes");
}

TEST_F(Files, BytesReplaceAFileOnlyOnCommit) {
  const std::string path = scratch.put("notes.md", "old");
  io::ByteWriter(path).write("dropped");
  io::ByteWriter writer(path);
  writer.write("ne");
  writer.write("w");
  EXPECT_EQ(bytes_of(path), "old");

  writer.commit();

  EXPECT_EQ(bytes_of(path), "new");
  EXPECT_THAT(scratch.names(), ElementsAre("notes.md"));
  EXPECT_ERROR(writer.write("more"), io::FileError, "takes no more");
}

TEST_F(Files, OnlyRegularFilesAreReadOrReplaced) {
  fs::create_directory(scratch / "folder.npy");
  ASSERT_EQ(mkfifo((scratch / "pipe.npy").c_str(), 0600), 0);
  fs::create_symlink("loop.npy", scratch / "loop.npy");
  for (const auto& refused :
       std::vector<std::pair<std::string, std::string>>{{"folder.npy", "is a directory"},
                                                        {"pipe.npy", "is a pipe"},
                                                        {"loop.npy", "symbolic links"},
                                                        {"absent/x.npy", "No such file"}}) {
    const std::string path = scratch / refused.first;
    EXPECT_ERROR(io::read(path), io::FileError, refused.second);
    EXPECT_ERROR(io::check_output(path), io::FileError, refused.second);
    EXPECT_ERROR(io::write(path, seven), io::FileError, refused.second);
  }
  io::check_output(scratch / "fine.npy");
  EXPECT_THAT(scratch.names(), ElementsAre("folder.npy", "loop.npy", "pipe.npy"));
}

TEST_F(Files, AFailureHalfWayLeavesTheOldFile) {
  const std::string path = scratch.put("out.wav", "old");
  Values samples(200000);
  samples.back() = std::numeric_limits<double>::quiet_NaN();
  const Array x = make(samples, float32, Device::cpu());
  EXPECT_ERROR(io::write(path, x, {.rate = 8000, .format = "int16"}), io::FileError, "NaN");
  EXPECT_EQ(bytes_of(path), "old");
  EXPECT_THAT(scratch.names(), ElementsAre("out.wav"));
}

TEST_F(Files, AReplacedFileKeepsItsPermissionsAndANewOneFollowsTheUmask) {
  const std::string old = scratch.put("old.txt", "old");
  fs::permissions(old, fs::perms{0604});
  const mode_t mask = umask(027);
  io::write(old, seven);
  io::write(scratch / "new.txt", seven);
  umask(mask);
  EXPECT_EQ(bytes_of(old), "7\n");
  EXPECT_EQ(fs::status(old).permissions(), fs::perms{0604});
  EXPECT_EQ(fs::status(scratch / "new.txt").permissions(), fs::perms{0640});
}

TEST_F(Files, AReadOnlyFileIsNotReplaced) {
  if (geteuid() == 0) GTEST_SKIP() << "root may write to any file";
  const std::string path = scratch.put("out.txt", "old");
  fs::permissions(path, fs::perms{0444});
  EXPECT_ERROR(io::write(path, seven), io::FileError, "Permission denied");
  EXPECT_EQ(bytes_of(path), "old");
}

TEST_F(Files, WritingGoesThroughSymbolicLinks) {
  fs::create_directory(scratch / "folder");
  fs::create_symlink("folder/second.txt", scratch / "first.txt");
  fs::create_symlink("target.txt", scratch / "folder/second.txt");
  io::write(scratch / "first.txt", seven);  // There is no target yet.
  EXPECT_EQ(bytes_of(scratch / "folder/target.txt"), "7\n");
  io::write(scratch / "first.txt", seven + 1);
  EXPECT_EQ(bytes_of(scratch / "folder/target.txt"), "8\n");
  EXPECT_TRUE(fs::is_symlink(scratch / "first.txt"));
}

TEST_F(Files, TheLongestNameCanBeWritten) {
  const std::string path = scratch / (std::string(251, 'x') + ".txt");
  io::write(path, seven);
  EXPECT_EQ(bytes_of(path), "7\n");
}

}  // namespace
}  // namespace cisoid::test
