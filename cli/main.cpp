#include <cstdlib>

#include "commands/commands.hpp"
#include "platform/interrupts.hpp"

namespace cisoid::cli {
namespace {

constexpr int exit_failed = 1;
constexpr int exit_usage = 2;

constexpr const char* overview = R"(  cisoid resample voice.wav voice-44k.wav --rate 44.1k
  cisoid filter ecg.csv clean.csv --bandpass 0.5,40
  cisoid filter voice.wav clean.wav --iir butter --highpass 80 --notch 50
  rtl_sdr -s 2400000 - | cisoid resample - - --format cu8 --down 10 > slow.cu8
  cisoid envelope ecg.npy envelope.npy
  cisoid hilbert rows.npy analytic.npy --axis -1 --explain
  cisoid correlate recording.wav pulse.wav matches.npy --mode valid
  cisoid design --lowpass 4000 --rate 48000 --ripple 80 --width 500
  cisoid delay near.wav far.wav
  cisoid spectrogram voice.wav --plot voice.png
  cisoid piv first.tif second.tif flow.csv --passes 2 --plot flow.png

The extension chooses a file's type: WAV, FLAC, SigMF, NPY, CSV, TSV, TXT, or raw samples such as
.cu8 and .cf32. An input may also be AIFF, Ogg or MP3. `-` is standard input or output.
Time runs along the first axis. Rates and frequencies may end in k, M or G.
Images are PNG, TIFF, BMP, JPEG or NPY, of up to 2^27 pixels.
Each command has more in `cisoid COMMAND --help`.)";

void run_tool(int argc, char** argv) {
  const Command tool{"cisoid",
                     "Signal processing on the GPU or the CPU.",
                     overview,
                     {signal_options(), shift_option, out_format_option, force_option,
                      explain_option, plot_of("a picture"), general_options()}};
  const std::vector commands = {hilbert_command(),  envelope_command(),   resample_command(),
                                filter_command(),   convert_command(),    correlate_command(),
                                design_command(),   info_command(),       delay_command(),
                                register_command(), match_command(),      piv_command(),
                                spectrum_command(), spectrogram_command()};
  if (const auto given = parse(tool, commands, argc, argv)) run_command(*given);
}

}  // namespace
}  // namespace cisoid::cli

// After an exception a thread may still be waiting for its input, so no static object is destroyed.
int main(int argc, char** argv) {
  using namespace cisoid;
  try {
    platform::watch_interrupts();
    cli::run_tool(argc, argv);
  } catch (const io::PipeClosed&) {
    std::_Exit(0);
  } catch (const std::exception& error) {
    cli::say(error.what());
    const bool is_usage = dynamic_cast<const cli::UsageError*>(&error) != nullptr;
    std::_Exit(is_usage ? cli::exit_usage : cli::exit_failed);
  }
}
