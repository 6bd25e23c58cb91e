// The card's memory, the kernels on disk, and forked children.
#include <filesystem>
#include <fstream>
#include <future>

#include "cisoid/cisoid.hpp"
#include "examples/example.hpp"
#include "support/environment.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

namespace fs = std::filesystem;

class Resources : public GpuTest {};

// It reads the whole card's free memory, so nothing else should be using the card.
TEST_F(Resources, ThousandsOfLengthsTakeBoundedMemoryWhichComesBack) {
  const Array x = ones({4000}, {complex64, gpu()});
  const auto free_after = [&](int first, int last) {
    for (int n = first; n <= last; ++n) {
      EXPECT_NEAR(fft(x[Slice{0, n}])[0].item<std::complex<float>>().real(), n, 2e-6 * n);
    }
    return device_info(gpu()).free_bytes;
  };
  constexpr std::int64_t slack = 64 << 20;
  const std::int64_t at_start = free_after(1000, 1001);
  const std::int64_t half_way = free_after(1002, 2500);
  EXPECT_GT(free_after(2501, 4000), half_way - slack);
  clear_caches();
  EXPECT_GT(device_info(gpu()).free_bytes, at_start - slack);
}

TEST_F(Resources, AFullCardIsAnErrorThatLosesNothing) {
  const Array kept = arange(5, {.device = gpu()});
  const Shape most_of_the_card{device_info(gpu()).free_bytes / 10 * 6};
  {
    const Array first = empty(most_of_the_card, {uint8, gpu()});
    EXPECT_ERROR(empty(most_of_the_card, {uint8, gpu()}), OutOfMemory,
                 std::to_string(most_of_the_card[0]) + " bytes were asked for");
  }
  EXPECT_EQ(empty(most_of_the_card, {uint8, gpu()}).shape(), most_of_the_card);
  EXPECT_EQ(sum(kept).item<int>(), 10);
  clear_caches();
}

TEST_F(Resources, AForkedChildIsToldTheWayOutAndCanUseTheCpu) {
  const Array x = fft(ones({512, 4096}, {complex64, gpu()}));
  EXPECT_TRUE(holds_in_forked_child([&] {
    try {
      static_cast<void>(fft(x));
    } catch (const DeviceError& error) {
      return std::string(error.what()).find("use the cpu device") != std::string::npos &&
             sum(ones({1 << 20}, {.device = Device::cpu()})).item<int>() == 1 << 20;
    }
    return false;
  }));
  EXPECT_EQ(real(x(511, 0)).item<float>(), 4096);
}

class KernelsOnDisk : public GpuTest {
 protected:
  ~KernelsOnDisk() override { fs::remove_all(folder); }

  // Loads its kernel anew, from the disk if it can.
  static int compute() {
    const Array x = array({20}, {.device = gpu()});
    clear_caches();
    return (x + 1).item<int>();
  }

  [[nodiscard]] std::vector<fs::path> files() const { return {fs::directory_iterator(folder), {}}; }

  fs::path folder = fs::path(testing::TempDir()) / ("cisoid-kernels-" + std::to_string(getpid()));
  ScopedVariable moved{"CISOID_CACHE_DIR", folder};
};

TEST_F(KernelsOnDisk, ADamagedEntryIsAMissAndIsMended) {
  EXPECT_EQ(compute(), 21);
  ASSERT_EQ(files().size(), 1);
  const fs::path entry = files().front();
  const std::uintmax_t size = fs::file_size(entry);

  fs::resize_file(entry, size / 2);
  EXPECT_EQ(compute(), 21);
  EXPECT_EQ(fs::file_size(entry), size);

  std::fstream(entry).seekp(static_cast<std::streamoff>(size) - 900) << std::string(800, 'x');
  EXPECT_EQ(compute(), 21);
}

TEST_F(KernelsOnDisk, ProcessesShareAColdFolder) {
  std::array<std::future<std::string>, 2> runs;
  for (auto& run : runs) run = std::async(std::launch::async, run_example, "correlate_2d", gpu());
  const std::string printed = runs[0].get();
  EXPECT_EQ(runs[1].get(), printed);
  const std::size_t entries = files().size();
  EXPECT_GT(entries, 0);
  for (const fs::path& file : files()) EXPECT_EQ(file.extension(), ".cisoid-kernel");
  EXPECT_EQ(run_example("correlate_2d", gpu()), printed);
  EXPECT_EQ(files().size(), entries);
}

TEST_F(KernelsOnDisk, AFolderThatCannotBeWrittenIsNoError) {
  std::ofstream(folder) << "a file, not a folder";
  EXPECT_EQ(compute(), 21);
}

TEST_F(KernelsOnDisk, ClearingLeavesTheUsersOwnFiles) {
  EXPECT_EQ(compute(), 21);
  std::ofstream(folder / "notes.txt") << "mine";
  clear_disk_cache();
  EXPECT_THAT(files(), testing::ElementsAre(folder / "notes.txt"));
}

}  // namespace
}  // namespace cisoid::test
