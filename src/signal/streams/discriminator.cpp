#include "cisoid/creation.hpp"
#include "cisoid/instantaneous.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/signal_stream.hpp"
#include "core/check.hpp"
#include "core/dtypes.hpp"
#include "design/windows.hpp"
#include "signal/streams/state.hpp"

namespace cisoid {
namespace {

class Discriminating final : public detail::StreamState {
 public:
  explicit Discriminating(const FmDiscriminatorOptions& options)
      : StreamState("FmDiscriminator", options.axis), fs_(options.fs) {
    design::check_positive(name(), "fs", fs_);
  }

  [[nodiscard]] std::unique_ptr<StreamState> clone() const override {
    return std::make_unique<Discriminating>(*this);
  }

 private:
  [[nodiscard]] DType output_type(const Array& x) const override {
    if (!is_complex(x.dtype())) {
      core::fail<DTypeError>(name(), "x is {}, but must be complex; pass it through a FirHilbert",
                             cisoid::name(x.dtype()));
    }
    return core::real_type(x.dtype());
  }

  Array advance(const Array& x) override {
    const Array samples = last_ ? concatenate({*last_, x}, {axis()}) : x;
    last_ = copy(slice(x, {-1}, axis()));
    return instantaneous_frequency(samples, {fs_, axis()});
  }

  double fs_;
  std::optional<Array> last_;
};

}  // namespace

FmDiscriminator::FmDiscriminator(const FmDiscriminatorOptions& options)
    : SignalStream(std::make_shared<Discriminating>(options)) {}

}  // namespace cisoid
