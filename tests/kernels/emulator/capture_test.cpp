// What a capture keeps alive, and what must not end it.
#include <cuda.h>

#include "cisoid/cisoid.hpp"
#include "cisoid/embedding.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

class Capture : public testing::Test {
 protected:
  void SetUp() override { idle_bytes_ = settled_bytes(); }
  void TearDown() override { EXPECT_EQ(settled_bytes(), idle_bytes_); }

  static std::int64_t settled_bytes() {
    clear_caches();
    return device_info(Device::cuda()).in_use_bytes;
  }

  CUgraph captured(const std::function<void()>& calls) const {
    cuStreamBeginCapture(stream.handle(), CU_STREAM_CAPTURE_MODE_GLOBAL);
    calls();
    CUgraph graph = nullptr;
    EXPECT_EQ(cuStreamEndCapture(stream.handle(), &graph), CUDA_SUCCESS);
    return graph;
  }

  Stream stream = Stream::create(Device::cuda());

 private:
  std::int64_t idle_bytes_ = 0;
};

TEST_F(Capture, SurvivesArraysAndLoansThatEndOnAnyStream) {
  for (const Stream& current : {stream, Stream(nullptr)}) {
    const Array foreign = empty({10});
    std::vector<Array> doomed = {
        empty({10}), empty({10}), empty({10}),
        wrap(foreign.data<double>(), {10}, {.owner = std::make_shared<Array>(foreign)})};
    cuGraphDestroy(captured([&] {
      const StreamScope scope(current);
      detail::end_loan(doomed[0], true);
      detail::end_loan(doomed[1], false);
      doomed.clear();
    }));
  }
}

TEST_F(Capture, KeepsItsArraysUntilTheGraphGoesAndReusesItsTemporaries) {
  constexpr std::int64_t bytes = 8000;
  const std::int64_t before = settled_bytes();
  Array x = ones({1000}) + 1;
  CUgraph graph = captured([&] {
    const StreamScope scope(stream);
    for (int k = 0; k < 20; ++k) x = x + 1;
  });
  EXPECT_EQ(x.to_vector<double>(), std::vector<double>(1000, 22));
  x = Array();
  EXPECT_EQ(settled_bytes() - before, 3 * bytes);  // The input, and two that take turns.
  cuGraphDestroy(graph);
}

TEST_F(Capture, RefusesWhatItCouldNotRepeat) {
  const Array x = ones({600});
  cuGraphDestroy(captured([&] {
    const StreamScope scope(stream);
    EXPECT_ERROR(array({1.0, 2.0}), DeviceError, "cannot capture a copy from the host");
    EXPECT_ERROR(x.to_vector<double>(), DeviceError, "cannot capture a call that reads values");
    EXPECT_ERROR(welch(x), DeviceError, "cannot capture the making of a table");
  }));
}

}  // namespace
}  // namespace cisoid::test
