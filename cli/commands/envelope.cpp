#include "commands/commands.hpp"
#include "commands/hilbert.hpp"

namespace cisoid::cli {

Command envelope_command() {
  return {.name = "envelope",
          .purpose = "The envelope, which is abs(hilbert)",
          .examples = R"(  cisoid envelope voice.wav envelope.wav
  cisoid envelope ecg.npy envelope.npy --device cpu
  cisoid envelope long.flac envelope.flac --fir 2881)",
          .options = {transform_files(), analytic_options()},
          .check = check_analytic,
          .execute = [](Run& run) { write_analytic(run, [](const Array& z) { return abs(z); }); }};
}

}  // namespace cisoid::cli
