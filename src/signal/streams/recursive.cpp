#include "cisoid/creation.hpp"
#include "cisoid/filter_forms.hpp"
#include "cisoid/manipulation.hpp"
#include "cisoid/signal_stream.hpp"
#include "signal/iir/filter.hpp"
#include "signal/streams/state.hpp"

namespace cisoid {
namespace {

constexpr std::string_view stream_name = "IirFilter";

class Recurring final : public detail::StreamState {
 public:
  Recurring(const signal::Coefficients& coefficients, const IirFilterOptions& options)
      : StreamState(stream_name, options.axis),
        coefficients_(coefficients.copied()),
        dtype_(options.dtype),
        // Bad coefficients are refused now, and not with the first piece.
        filter_(make_filter(coefficients_, coefficients_.result_type({}, dtype_), Device::cpu())) {
    if (options.zi) zi_ = copy(*options.zi);
  }

  [[nodiscard]] std::unique_ptr<StreamState> clone() const override {
    return std::make_unique<Recurring>(*this);
  }

 private:
  [[nodiscard]] DType output_type(const Array& x) const override {
    return coefficients_.result_type({x, zi_.value_or(x)}, dtype_);
  }

  void begin(const Array& x) override {
    const DType dtype = output_type(x);
    const DType wide = is_complex(dtype) ? complex128 : float64;
    pass_ = {check_signal(coefficients_, x, axis()), dtype, wide};
    filter_ = make_filter(coefficients_, dtype, x.device());
    state_ = zi_ ? astype(checked_state(coefficients_, *zi_, x, axis(), true), wide).to(x.device())
                 : zeros(state_shape(coefficients_, x, axis()), {wide, x.device()});
  }

  Array advance(const Array& x) override {
    const Filtered filtered = filter_once(filter_, pass_, x, state_);
    state_ = filtered.zf;
    return filtered.y;
  }

  signal::Coefficients coefficients_;
  std::optional<DType> dtype_;
  std::optional<Array> zi_;
  signal::Filter filter_;
  signal::Pass pass_{};
  Array state_;
};

}  // namespace

IirFilter::IirFilter(const Array& sos, const IirFilterOptions& options)
    : SignalStream(std::make_shared<Recurring>(signal::Coefficients(stream_name, sos), options)) {}

IirFilter::IirFilter(const Array& b, const Array& a, const IirFilterOptions& options)
    : SignalStream(std::make_shared<Recurring>(signal::Coefficients(stream_name, b, a), options)) {}

IirFilter::IirFilter(const Ba& filter, const IirFilterOptions& options)
    : IirFilter(filter.b, filter.a, options) {}

}  // namespace cisoid
