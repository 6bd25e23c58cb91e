#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "cisoid/array.hpp"

namespace cisoid::detail {

// A stream at one point of its signal. SignalStream advances a clone, and keeps it only if that
// succeeds, so the arrays of a state are shared and never written to.
class StreamState {
 public:
  // `name` is the public class's, and starts every error.
  StreamState(std::string_view name, int axis);
  StreamState(const StreamState&) = default;
  StreamState& operator=(const StreamState&) = delete;
  virtual ~StreamState() = default;

  [[nodiscard]] virtual std::unique_ptr<StreamState> clone() const = 0;

  Array process(const Array& x);
  Array flush();

 protected:
  [[nodiscard]] std::string_view name() const { return name_; }
  // An output of no samples, with the channels, type and device of the signal's.
  [[nodiscard]] Array no_outputs() const;
  // Counted from the front.
  [[nodiscard]] int axis() const {
    return axis_ < 0 ? axis_ + static_cast<int>(channels_.size()) : axis_;
  }

 private:
  // Throws if the stream does not take x's type.
  [[nodiscard]] virtual DType output_type(const Array& x) const = 0;
  // That of an output with no samples, given that of such a piece.
  [[nodiscard]] virtual Shape output_shape(Shape channels, int /*axis*/) const { return channels; }
  // Sees the first piece that has samples, before `advance` does.
  virtual void begin(const Array& /*x*/) {}
  // Takes a checked piece that has samples.
  virtual Array advance(const Array& x) = 0;
  virtual Array finish() { return no_outputs(); }

  void check_eager() const;

  std::string_view name_;
  int axis_;
  bool has_begun_ = false;
  Shape channels_;  // Of a piece, with no samples.
  std::optional<Array> no_outputs_;
};

}  // namespace cisoid::detail
