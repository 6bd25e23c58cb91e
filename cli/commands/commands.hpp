// Each command has a file here, with its options and its work. main.cpp lists them.
#pragma once

#include "cisoid/cisoid.hpp"
#include "run.hpp"

namespace cisoid::cli {

Command convert_command();
Command correlate_command();
Command delay_command();
Command design_command();
Command envelope_command();
Command filter_command();
Command hilbert_command();
Command info_command();
Command match_command();
Command piv_command();
Command register_command();
Command resample_command();
Command spectrogram_command();
Command spectrum_command();

}  // namespace cisoid::cli
