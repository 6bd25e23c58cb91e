#include "platform/resources.hpp"

#include <unistd.h>

#include <fstream>

#include "support/support.hpp"

namespace cisoid::test {
namespace {

namespace fs = std::filesystem;

class ControlGroups : public testing::Test {
 protected:
  void TearDown() override { fs::remove_all(root_); }

  platform::GroupLimits limits_with(
      std::initializer_list<std::pair<const char*, const char*>> files) {
    for (const auto& [path, text] : files) {
      fs::create_directories((root_ / path).parent_path());
      std::ofstream(root_ / path) << text << '\n';
    }
    return platform::group_limits(root_);
  }

 private:
  fs::path root_ = fs::path(testing::TempDir()) / ("cisoid-groups-" + std::to_string(getpid()));
};

TEST_F(ControlGroups, OfVersion2GiveTheTightestLimitsOnThePath) {
  const platform::GroupLimits limits =
      limits_with({{"proc/self/cgroup", "0::/pods/one"},
                   {"sys/fs/cgroup/pods/cpu.max", "150000 100000"},
                   {"sys/fs/cgroup/pods/memory.max", "8589934592"},
                   {"sys/fs/cgroup/pods/one/cpu.max", "max 100000"},
                   {"sys/fs/cgroup/pods/one/memory.max", "1073741824"},
                   {"sys/fs/cgroup/pods/one/memory.current", "1024"},
                   {"sys/fs/cgroup/pods/other/memory.max", "4096"}});
  EXPECT_EQ(limits.cores, 2);
  EXPECT_EQ(limits.memory_bytes, 1 << 30);
  EXPECT_EQ(limits.unused_bytes, (1 << 30) - 1024);
}

TEST_F(ControlGroups, OfVersion1AreFoundAtTheTopInAContainer) {
  const platform::GroupLimits limits =
      limits_with({{"proc/self/cgroup", "5:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n0::/"},
                   {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "300000"},
                   {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000"},
                   {"sys/fs/cgroup/memory/memory.limit_in_bytes", "536870912"}});
  EXPECT_EQ(limits.cores, 3);
  EXPECT_EQ(limits.memory_bytes, 1 << 29);
}

TEST_F(ControlGroups, MaySetNoLimit) {
  const platform::GroupLimits limits =
      limits_with({{"proc/self/cgroup", "3:cpu:/\n0::/"},
                   {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1"},
                   {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000"},
                   {"sys/fs/cgroup/memory.max", "max"}});
  EXPECT_EQ(limits.cores, std::nullopt);
  EXPECT_EQ(limits.memory_bytes, std::nullopt);
}

}  // namespace
}  // namespace cisoid::test
