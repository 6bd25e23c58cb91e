#include <cuda_runtime_api.h>

#include <atomic>
#include <thread>

#include "cisoid/cisoid.hpp"
#include "cisoid/iir.hpp"
#include "support/support.hpp"

namespace cisoid::test {
namespace {

using testing::Each;

class Streams : public GpuTest {};

// Holds a stream's later work back until it is opened.
class Gate {
 public:
  explicit Gate(const Stream& stream) : stream_(stream) {
    const auto wait = [](void* is_open) { static_cast<std::atomic<bool>*>(is_open)->wait(false); };
    EXPECT_EQ(cudaLaunchHostFunc(stream.handle(), wait, &is_open_), cudaSuccess);
  }
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate() {
    is_open_ = true;
    is_open_.notify_all();
    cudaStreamSynchronize(stream_.handle());
  }

 private:
  Stream stream_;
  std::atomic<bool> is_open_ = false;
};

// Compiles the kernels first, since loading one may wait for a stream that is held back.
void warm_up(const Shape& shape, Device gpu) {
  static_cast<void>((2 * full(shape, 1, {float32, gpu})).to_vector<float>());
}

// Long enough for work that is wrongly free to run to do so.
void let_the_gpu_run() { std::this_thread::sleep_for(std::chrono::milliseconds(50)); }

TEST_F(Streams, AScopeSetsTheCurrentStreamAndRestoresIt) {
  const Stream stream = Stream::create(gpu());
  EXPECT_EQ(current_stream(gpu()).handle(), nullptr);
  {
    const StreamScope scope(stream);
    EXPECT_EQ(current_stream(gpu()).handle(), stream.handle());
  }
  EXPECT_EQ(current_stream(gpu()).handle(), nullptr);
  EXPECT_ERROR(Stream(cudaStreamPerThread), std::invalid_argument, "cudaStreamPerThread");
}

TEST_F(Streams, AReadWaitsForAWriteOnAnotherStream) {
  const Shape shape{1 << 20};
  warm_up(shape, gpu());
  const Stream a = Stream::create(gpu());
  Array x = zeros(shape, {float32, gpu()});
  Array y;
  {
    const Gate slow(a);
    {
      const StreamScope on_a(a);
      x.assign(1);
    }
    y = 2 * x;
    let_the_gpu_run();
  }
  EXPECT_THAT(y.to_vector<float>(), Each(2));
}

// The array is dropped, or else overwritten, while another stream has yet to read it.
TEST_F(Streams, AReleaseOrAWriteWaitsForAReadOnAnotherStream) {
  const Shape shape{1 << 20};
  warm_up(shape, gpu());
  const Stream b = Stream::create(gpu());
  for (const bool dropped : {true, false}) {
    Array x = full(shape, 1, {float32, gpu()});
    Array y;
    {
      const Gate slow(b);
      {
        const StreamScope on_b(b);
        y = 2 * x;
      }
      if (dropped) {
        x = Array();
        x = empty(shape, {float32, gpu()});
      }
      x.assign(7);
      let_the_gpu_run();
    }
    EXPECT_THAT(y.to_vector<float>(), Each(2));
    EXPECT_THAT(x.to_vector<float>(), Each(7));
  }
}

TEST_F(Streams, WrappedMemoryWaitsForItsProducerAndKeepsItsOwnerUntilTheWorkEnds) {
  const Shape shape{1 << 20};
  warm_up(shape, gpu());
  const Array ones_to_copy = full(shape, 1, {float32, gpu()});
  const Array backing = zeros(shape, {float32, gpu()});
  auto* memory = backing.data<float>();
  const auto* source = ones_to_copy.data<const float>();
  synchronize(gpu());

  const Stream producer = Stream::create(gpu());
  int releases = 0;
  Array y;
  {
    const Gate slow(producer);
    cudaMemcpyAsync(memory, source, 4 << 20, cudaMemcpyDeviceToDevice, producer.handle());
    y = 2 *
        wrap(memory, shape, {.stream = producer, .owner = {memory, [&](void*) { ++releases; }}});
    let_the_gpu_run();
    static_cast<void>(empty({1}, {.device = gpu()}));
    EXPECT_EQ(releases, 0);
  }
  EXPECT_THAT(y.to_vector<float>(), Each(2));
  EXPECT_EQ(releases, 1);
}

TEST_F(Streams, ACallHasFinishedWithPinnedHostMemoryWhenItReturns) {
  void* pinned = nullptr;
  ASSERT_EQ(cudaMallocHost(&pinned, 64 << 20), cudaSuccess);
  const std::span values(static_cast<float*>(pinned), 16 << 20);
  std::ranges::fill(values, 1);
  const Array x = array(values, {.device = gpu()});
  values.back() = 0;
  EXPECT_EQ(min(x).item<float>(), 1);
  cudaFreeHost(pinned);
}

// Its response outlasts a tile, and each tile waits for the ones before.
Array smoothed(const Array& x) {
  const Array sos = array({{3e-4, 0.0, 0.0, 1.0, -0.9997, 0.0}}, {.device = Device::cpu()});
  return sosfilt(sos, x, {.dtype = float32});
}

TEST_F(Streams, AWarmCallCanBeCapturedInAGraph) {
  const auto envelope = fuse([](const Array& x) { return smoothed(abs(hilbert(x))); });
  // The longer takes several passes, and so allocates inside the graph.
  for (const std::int64_t n : {4096, 1 << 20}) {
    Array x = noise({3, n}, float32, gpu());
    const Array y = zeros_like(x);
    envelope(x, out(y));
    synchronize(gpu());

    const Stream stream = Stream::create(gpu());
    ASSERT_EQ(cudaStreamBeginCapture(stream.handle(), cudaStreamCaptureModeGlobal), cudaSuccess);
    {
      const StreamScope scope(stream);
      envelope(x, out(y));
    }
    cudaGraph_t graph = nullptr;
    ASSERT_EQ(cudaStreamEndCapture(stream.handle(), &graph), cudaSuccess);
    cudaGraphExec_t ready = nullptr;
    ASSERT_EQ(cudaGraphInstantiate(&ready, graph, 0), cudaSuccess);

    for (const unsigned seed : {2, 3}) {
      x.assign(noise(x.shape(), float32, gpu(), seed));
      synchronize(gpu());
      ASSERT_EQ(cudaGraphLaunch(ready, stream.handle()), cudaSuccess);
      stream.synchronize();
      EXPECT_TRUE(all(y == envelope(x)).item<bool>());
    }
    cudaGraphExecDestroy(ready);
    cudaGraphDestroy(graph);
  }
}

TEST_F(Streams, ArraysMayGoWhileABlockingStreamIsCaptured) {
  cudaStream_t blocking = nullptr;
  ASSERT_EQ(cudaStreamCreate(&blocking), cudaSuccess);
  Array doomed = ones({1000}, {float32, gpu()});
  ASSERT_EQ(cudaStreamBeginCapture(blocking, cudaStreamCaptureModeGlobal), cudaSuccess);
  doomed = Array();
  cudaGraph_t graph = nullptr;
  EXPECT_EQ(cudaStreamEndCapture(blocking, &graph), cudaSuccess);
  cudaGraphDestroy(graph);
  cudaStreamDestroy(blocking);

  const std::int64_t held_bytes = device_info(gpu()).in_use_bytes;
  synchronize(gpu());
  EXPECT_EQ(device_info(gpu()).in_use_bytes, held_bytes - 4000);
}

TEST_F(Streams, RecursiveFiltersRunSideBySideAndGiveTheSameBits) {
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (int seed = 1; seed <= 8; ++seed) {
    threads.emplace_back([seed] {
      const StreamScope scope(Stream::create(gpu()));
      const Array x = noise({5'000'000}, float32, gpu(), seed);
      const Array first = smoothed(x);
      EXPECT_LT(relative_l2_error(first, smoothed(x.to(Device::cpu()))), epsilon(float32));
      for (int round = 0; round < 100; ++round) ASSERT_TRUE(all(smoothed(x) == first).item<bool>());
    });
  }
}

TEST_F(Streams, ThreadsOnTheirOwnStreamsShareNoPlanOrWorkArea) {
  constexpr int n = 1 << 20;
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (int t = 1; t <= 8; ++t) {
    threads.emplace_back([t] {
      const StreamScope scope(Stream::create(gpu()));
      for (int round = 0; round < 100; ++round) {
        const Array spectrum = fft(full({n}, t, {complex64, gpu()}));
        ASSERT_EQ(spectrum[0].item<std::complex<float>>(), std::complex<float>(1.0F * t * n));
        ASSERT_EQ(max(abs(spectrum[Slice{1}])).item<float>(), 0);
      }
    });
  }
}

}  // namespace
}  // namespace cisoid::test
