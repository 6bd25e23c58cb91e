// Polyphase filtering of a signal that goes on beyond its ends.
#pragma once

#include <cstdint>
#include <string_view>

#include "cisoid/resample.hpp"
#include "graph/trace/nodes.hpp"

namespace cisoid::signal {

struct Surroundings {
  Choice<Extension> extension;
  Scalar cval;  // Read only for `constant`.
};

inline bool is_statistic(Extension extension) {
  return extension == Extension::mean || extension == Extension::median ||
         extension == Extension::minimum || extension == Extension::maximum;
}

// polyphase_filter, with the taps times `gain`. The extension is a part of the filter's loads.
Array filter_extended(std::string_view function, const Array& x, const Array& taps, int axis,
                      graph::PolyphaseRates rates, const Surroundings& surroundings,
                      std::int64_t gain = 1);

}  // namespace cisoid::signal
