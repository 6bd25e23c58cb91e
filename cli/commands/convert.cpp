#include "commands/commands.hpp"
#include "processing/transform.hpp"

namespace cisoid::cli {
namespace {

void run_convert(Run& run) {
  const CommandLine& given = run.given;
  const value::Duration start = given[start_option].value_or(value::Duration());
  const bool cuts =
      start.samples != 0 || start.seconds || given[count_option] || given[channel_option];
  const bool has_full_scale = run.output->has_full_scale();
  Transform transform(
      run, {{OnNan::ignore, cuts || given[in_rate_option] || has_full_scale, has_full_scale}});
  transform.add_shift();
  transform.write();
}

}  // namespace

Command convert_command() {
  return {.name = "convert",
          .purpose = "Change a file's type, or take a part of it",
          .examples = R"(  cisoid convert voice.wav voice.flac
  cisoid convert scope.csv trace.npy --channel CH1 --start 1000 --count 4096
  cisoid convert concert.flac part.wav --start 90s --count 1.5s --gain -3
  cisoid convert adsb.bin adsb.sigmf-meta --format cu8 --in-rate 2M --in-frequency 1090M)",
          .options = {transform_files(), shift_option, out_format_option, general_options()},
          .execute = run_convert};
}

}  // namespace cisoid::cli
