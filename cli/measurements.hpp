// The commands that answer a question about their inputs.
#pragma once

#include "job.hpp"

namespace cisoid::cli {

void measure_delay(Job& job);

void measure_shift(Job& job);
void measure_match(Job& job);
void measure_flow(Job& job);

void measure_spectrum(Job& job);
void measure_spectrogram(Job& job);

}  // namespace cisoid::cli
