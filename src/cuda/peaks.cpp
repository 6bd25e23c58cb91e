// Queues the stages of kernels/peaks.cuh. Only the lengths of lists come back to the host.
#include "cuda/peaks.hpp"

#include <utility>

#include "core/layout.hpp"
#include "cuda/kernel_writer.hpp"
#include "cuda/kernels/peak_stage.hpp"
#include "cuda/tiling.hpp"

namespace cisoid::cuda {

namespace {

using core::ceil_div;
using kernels::PeakStage;
using math::Int64;
using Owned = std::shared_ptr<core::Buffer>;

// Walks wait for memory, so threads matter more than registers. On an H200, prominences of 2^24
// samples of noise take 1.11 ms with 8 blocks, and 1.38 ms with 4.
constexpr int resident_blocks = 8;

template <typename T>
T* data(const Owned& buffer) {
  return reinterpret_cast<T*>(buffer->data());
}

struct PeakList {
  Owned peaks;
  Int64 count = 0;
};

// One call's work.
class Search {
 public:
  Search(Memory& memory, DType dtype, const math::PeakSearch& search)
      : memory_(memory),
        sample_bytes_(itemsize(dtype)),
        kernel_(build(dtype, search.length)),
        search_(search) {
    nodes_ = pyramid_of(search.samples, search.length);
  }

  PeakList maxima() {
    const Owned flags = new_flags(search_.length);
    PeakStage stage = stage_of(PeakStage::mark_maxima, search_.length);
    stage.flags = data<unsigned char>(flags);
    launch(stage);
    return pick(stage, kernels::is_marked);
  }

  // One pass of the distance condition.
  PeakList thinned(const PeakList& list, bool is_backward) {
    const Owned heights = memory_.allocate(list.count * sample_bytes_);
    PeakStage stage = stage_of(PeakStage::take_heights, list);
    stage.level = heights->data();
    launch(stage);

    const Owned nodes = pyramid_of(heights->data(), list.count);
    const Owned flags = new_flags(list.count);
    const Owned jumps = new_integers(2 * list.count);
    stage.kind = PeakStage::link;
    stage.is_backward = is_backward;
    stage.values = heights->data();
    stage.nodes = nodes->data();
    stage.flags = data<unsigned char>(flags);
    stage.jumps = data<Int64>(jumps);
    stage.next_jumps = stage.jumps + list.count;
    launch(stage);

    stage.kind = PeakStage::leap;
    for (Int64 marked = 1; marked < list.count; marked *= 4) {
      launch(stage);
      std::swap(stage.jumps, stage.next_jumps);
    }
    return pick(stage, kernels::is_marked | (is_backward ? kernels::is_unbeaten : 0));
  }

  // The peaks whose prominences and widths meet their conditions.
  PeakList measured(const PeakList& list) {
    const Owned flags = new_flags(list.count);
    PeakStage stage = stage_of(PeakStage::measure, list);
    stage.flags = data<unsigned char>(flags);
    launch(stage);
    return pick(stage, kernels::is_marked);
  }

  // `faults` may be null.
  void record(const math::GivenPeaks& given, const math::PeakColumns& columns,
              math::PeakFaults* faults) {
    PeakStage stage = stage_of(PeakStage::measure, given.count);
    stage.given = given;
    stage.columns = columns;
    stage.faults = faults;
    launch(stage);
  }

 private:
  Kernel build(DType dtype, Int64 length) {
    KernelWriter writer(length < 1 << 27);
    writer.type("Sample", type_name(dtype));
    stage_word_ = writer.structure("stage", "PeakStage", sizeof(PeakStage));
    return std::move(writer).build(
        memory_, "peaks",
        {block_threads, 2 * block_threads * Int64{sizeof(Int64)}, resident_blocks});
  }

  [[nodiscard]] PeakStage stage_of(PeakStage::Kind kind, Int64 count) const {
    PeakStage stage{};
    stage.kind = kind;
    stage.count = count;
    stage.search = search_;
    stage.nodes = nodes_ ? nodes_->data() : nullptr;
    return stage;
  }

  [[nodiscard]] PeakStage stage_of(PeakStage::Kind kind, const PeakList& list) const {
    PeakStage stage = stage_of(kind, list.count);
    stage.given.peaks = data<Int64>(list.peaks);
    return stage;
  }

  void launch(const PeakStage& stage, Int64 blocks) const {
    kernel_.launch({}, blocks, {{stage_word_, std::as_bytes(std::span(&stage, 1))}});
  }
  void launch(const PeakStage& stage) const { launch(stage, ceil_div(stage.count, block_threads)); }

  Owned new_flags(Int64 count) { return memory_.allocate(count + kernels::flags_per_thread); }
  Owned new_integers(Int64 count) { return memory_.allocate(count * Int64{sizeof(Int64)}); }

  Owned pyramid_of(const void* values, Int64 length) {
    const Int64 node_bytes = 2 * sample_bytes_;
    Owned nodes = memory_.allocate((math::pyramid_nodes(length) + 1) * node_bytes);
    PeakStage stage = stage_of(PeakStage::first_level, length / math::pyramid_fan);
    stage.values = values;
    for (std::byte* level = nodes->data(); stage.count > 0; stage.count /= math::pyramid_fan) {
      stage.level = level;
      launch(stage);
      stage.kind = PeakStage::upper_level;
      stage.values = std::exchange(level, level + stage.count * node_bytes);
    }
    return nodes;
  }

  // The items that a stage has flagged.
  PeakList pick(PeakStage stage, unsigned char wanted_bits) {
    const Int64 blocks = ceil_div(stage.count, Int64{block_threads} * kernels::flags_per_thread);
    const Owned totals = new_integers(blocks + 1);
    stage.kind = PeakStage::count_picks;
    stage.wanted_bits = wanted_bits;
    stage.totals = data<Int64>(totals);
    launch(stage, blocks);

    PeakStage sum = stage_of(PeakStage::sum_picks, blocks);
    sum.totals = stage.totals;
    launch(sum, 1);
    PeakList list;
    memory_.download(&list.count, stage.totals + blocks, sizeof list.count);
    if (list.count == 0) return list;

    list.peaks = new_integers(list.count);
    stage.kind = PeakStage::gather_picks;
    stage.picked = data<Int64>(list.peaks);
    launch(stage, blocks);
    return list;
  }

  Memory& memory_;
  Int64 sample_bytes_;
  Word stage_word_ = 0;  // Set as the kernel is built.
  Kernel kernel_;
  math::PeakSearch search_;
  Owned nodes_;
};

class Finder final : public backend::PeakFinder {
 public:
  explicit Finder(Memory& memory) : memory_(memory) {}

  void find_peaks(DType dtype, const math::PeakSearch& wanted,
                  const backend::AllocatePeaks& allocate) override {
    memory_.check_not_captured("a search for peaks");
    Search search(memory_, dtype, wanted);
    PeakList list = search.maxima();
    for (const bool is_backward : {false, true}) {
      if (wanted.distance > 2 && list.count > 1) list = search.thinned(list, is_backward);
    }
    if (list.count > 0 && (wanted.prominence.is_set() || wanted.width.is_set())) {
      list = search.measured(list);
    }
    const math::PeakColumns columns = allocate(list.count);
    if (list.count == 0) return;
    search.record({list.count, data<Int64>(list.peaks), nullptr, nullptr, nullptr}, columns,
                  nullptr);
  }

  math::PeakFaults measure_peaks(DType dtype, const math::PeakSearch& wanted,
                                 const math::GivenPeaks& given,
                                 const math::PeakColumns& columns) override {
    memory_.check_not_captured("a measure of peaks");
    math::PeakFaults faults{};
    const Owned found = memory_.allocate(sizeof faults);
    memory_.upload(found->data(), &faults, sizeof faults);
    Search(memory_, dtype, wanted).record(given, columns, data<math::PeakFaults>(found));
    memory_.download(&faults, found->data(), sizeof faults);
    return faults;
  }

 private:
  Memory& memory_;
};

}  // namespace

std::unique_ptr<backend::PeakFinder> peak_finder(Memory& memory) {
  return std::make_unique<Finder>(memory);
}

}  // namespace cisoid::cuda
