#include "processing/transform.hpp"

#include <cmath>

#include "cisoid/creation.hpp"
#include "cisoid/fuse.hpp"
#include "io/metadata.hpp"
#include "io/prefetch.hpp"

namespace cisoid::cli {
namespace {

// The stages, one after another.
struct Chain {
  std::vector<Stage> stages;
  std::size_t flushed = 0;

  Array process(Array x, std::size_t first = 0) {
    for (std::size_t k = first; k < stages.size(); ++k) x = stages[k].process(x);
    return x;
  }

  // The next piece of what is left, or nothing.
  std::optional<Array> flush() {
    for (; flushed < stages.size(); ++flushed) {
      const Array tail = stages[flushed].flush();
      if (tail.size() != 0) return process(tail, flushed + 1);
    }
    return std::nullopt;
  }
};

io::WriteOptions description_of(const Transform& transform) {
  const Input& input = *transform.input;
  io::WriteOptions options = metadata_of(input, transform.run.given, transform.skipped);
  options.rate = transform.rate;
  const auto up = static_cast<double>(transform.ratio.up);
  const auto down = static_cast<double>(transform.ratio.down);
  options.source_frames.emplace(input.start() + transform.skipped, down / up);
  if (input.length()) {
    const double frames = static_cast<double>(*input.length() + transform.numtaps) * up / down;
    if (frames < 0x1p52) options.max_frames = static_cast<std::int64_t>(frames) + 2;
  }
  return options;
}

// How many samples of each channel to take at a time.
std::int64_t block_length(const Transform& transform) {
  const Input& input = *transform.input;
  // A CPU's blocks stay in its cache, and a GPU's outweigh the cost of a launch.
  const double values = input.device().is_cpu() ? 1 << 18 : 1 << 22;
  const auto [up, down] = transform.ratio.in_lowest_terms();
  const double growth = std::max(static_cast<double>(up) / static_cast<double>(down), 1.0);
  double length = values / static_cast<double>(input.info().channels) / growth;
  // A live source should not wait long for its results.
  if (!input.length() && input.info().rate) {
    length = std::min(length, std::max(*input.info().rate / 10, 16.0));
  }
  // Each block is filtered together with a filter's length of earlier samples.
  const std::int64_t least = std::max<std::int64_t>(transform.history, 1);
  // Whole periods of the ratio let every block use one plan.
  return (std::max(static_cast<std::int64_t>(length), least) + down - 1) / down * down;
}

// Reads, computes and writes side by side, a block at a time.
void stream(Run& run, const std::shared_ptr<Input>& input, Chain chain, std::int64_t block) {
  using Piece = std::pair<Array, std::int64_t>;  // With the count of samples taken so far.
  const auto blocks = std::make_shared<Prefetch<Array>>([=] { return input->read(block); });
  Prefetch<Piece> pieces(
      [blocks, chain = std::move(chain), path = input->path(), taken = std::int64_t{0}]() mutable {
        const std::optional<Array> x = blocks->next();
        if (x) taken += x->shape()[0];
        const std::optional<Array> y =
            naming(path, [&] { return x ? chain.process(*x) : chain.flush(); });
        return y ? std::optional(Piece(*y, taken)) : std::nullopt;
      });
  while (const std::optional<Piece> piece = pieces.next()) {
    run.output->write(piece->first);
    run.progress.reach(piece->second);
  }
}

Array apply_whole(Chain chain, const Array& x, int axis) {
  std::vector<Array> pieces = {chain.process(x)};
  while (const std::optional<Array> piece = chain.flush()) pieces.push_back(*piece);
  return pieces.size() == 1 ? pieces.front() : concatenate(pieces, {axis});
}

}  // namespace

std::optional<FrequencyShifter> shifter_for(const CommandLine& given, const Input& input) {
  const std::optional<double> shift = given[shift_option];
  if (!shift) return std::nullopt;
  const double rate = input.rate_for("--shift");
  if (std::abs(*shift) > rate / 2) {
    fail("{}: --shift {} is over half the rate of {} Hz; a shift counts from the centre frequency",
         input.path(), *shift, rate);
  }
  return FrequencyShifter(*shift, {.fs = rate, .axis = input.axis()});
}

Transform::Transform(Run& of, std::optional<InputUse> use) : run(of) {
  const InputUse to_filter{refuses_nan_unless_kept(run.given), true, run.output->has_full_scale()};
  input = open_one(run.given, run.device, use.value_or(to_filter));
  rate = input->info().rate;
  if (run.output->needs_rate()) rate = input->rate_for(run.output->path());
}

void Transform::add_shift() {
  if (const auto shifter = shifter_for(run.given, *input)) add_stream(*shifter);
}

void Transform::add_centred(const SignalStream& filter, std::int64_t length, Ratio rates) {
  numtaps += length;
  history = std::max(history, length / rates.up);
  if (run.given[ends_option] == "zeros") return add_stream(filter);
  add_stream(ReflectedStream(filter, length, rates, input->axis()));
}

void Transform::write() {
  const auto check_length = [&](std::int64_t samples) {
    if (samples > skipped) return;
    fail("{}: --mode valid leaves nothing of {} samples with {} taps", input->path(), samples,
         numtaps);
  };
  if (input->length()) check_length(*input->length());
  if (numtaps != 0) run.report({{"numtaps", numtaps}});
  Output& output = *run.output;
  output.describe(description_of(*this));
  // One loud burst must not end a live capture, which cannot be run again at a lower gain.
  if (!input->length() && run.given[gain_option] > 0) output.clip_at_any_level();

  if (input->is_time_first() && !needs_whole_signal) {
    const std::int64_t block = run.given[block_option].value_or(block_length(*this));
    run.explain([&] {
      const Shape shape = input->shape_with(std::min(block, input->length().value_or(block)));
      return fuse(explained).explain(empty(shape, {input->info().dtype, run.device}));
    });
    run.progress.start(run.given.command->name, input->length());
    stream(run, input, {stages}, block);
    check_length(input->facts().shape[0]);
  } else {
    const Array x = input->read_all(run.progress);
    run.explain([&] { return fuse(explained).explain(x); });
    const Array y = run.compute([&] { return apply_whole({stages}, x, input->axis()); });
    output.write_all(output.needs_time_first() ? moveaxis(y, input->axis(), 0) : y, run.progress);
  }
  run.note(*input);
}

}  // namespace cisoid::cli
