#include "options/shared.hpp"

#include "extension.hpp"

namespace cisoid::cli {

CLI::App& add_command(CLI::App& tool, Arguments& values, Command command, const std::string& name,
                      const std::string& purpose, const std::string& examples) {
  CLI::App& app = *tool.add_subcommand(name, purpose);
  app.allow_extras(false)->footer("Examples:\n" + examples)->callback([&values, command, name] {
    values.command = command;
    values.command_name = name;
  });
  return app;
}

void add_format_options(CLI::App& app, Arguments& values) {
  InputArguments& source = values.source;
  const auto set = [&source](const std::string& text) {
    source.format = raw_format("--format", "", text);
  };
  app.add_option_function<std::string>("--format", set,
                                       "How a raw input stores samples: cu8, cs16, rf32_le, ...")
      ->type_name("FORMAT");
  add_count(app, "--in-channels", "N", source.interleaved,
            "How many channels a raw input interleaves (default: 1)");
  add_rate(app, "--in-rate", source.rate, "The rate of an input that carries none");
  app.add_flag("--iq", source.iq, "Take each two channels as I and Q, of one complex channel");
  app.add_flag("--even", source.even, "Interpolate a table with uneven times onto an even grid");
}

void add_input_options(CLI::App& app, Arguments& values) {
  InputArguments& source = values.source;
  add_format_options(app, values);
  add_whole(app, "--page", "N", source.page, "The one page of a TIFF stack to take, from 0");
  app.add_flag("--conjugate", source.conjugate, "Negate Q, for receivers that invert it");
  add_duration(app, "--start", source.start, "How much to skip: samples, or a time such as 1.5s");
  add_duration(app, "--count", source.count, "How much to take, likewise (default: the rest)")
      ->check(check_positive);
  add_list(app, "--channel", "C,C", source.channels,
           "The channels to take: numbers from 0, or a table's names");
  app.add_option("--gain", source.gain,
                 "Raise the level by so many decibels, or lower it if negative")
      ->type_name("DB")
      ->transform(decibels(600));
}

void add_axis(CLI::App& app, Arguments& values) {
  app.add_option("--axis", values.source.axis, "The axis that time runs along (default: 0)")
      ->transform(decimal());
}

void add_signal_options(CLI::App& app, Arguments& values) {
  add_axis(app, values);
  add_frequency(app, "--in-frequency", values.source.frequency,
                "The input's centre frequency, for a spectrum or an output that holds one");
  add_count(app, "--block", "N", values.block, "How many samples to stream at a time");
}

void add_shift(CLI::App& app, Arguments& values) {
  add_frequency(app, "--shift", values.shift,
                "Move every frequency up by this, or down if negative");
}

void add_out_format(CLI::App& app, Arguments& values) {
  const auto set = [&values](const std::string& text) {
    const auto& names = ChoiceNames<io::SampleFormat>::names;
    if (std::ranges::find(names, text) != std::end(names)) {
      values.out_format = text;
    } else {
      const std::string others = fmt::format("{} or ", fmt::join(names, ", "));
      values.out_raw_format = raw_format("--out-format", others, text);
    }
  };
  app.add_option_function<std::string>(
         "--out-format", set, "How the output stores samples: int16, float32, cu8, cf32, ...")
      ->type_name("FORMAT");
}

void add_force(CLI::App& app, Arguments& values) {
  app.add_flag("--force", values.force, "Replace an existing file even where OUT is optional");
}

void add_explain(CLI::App& app, Arguments& values) {
  app.add_flag("--explain", values.explain, "Also print the plan: its kernels and temporaries");
}

void add_plot(CLI::App& app, Arguments& values, const std::string& subject) {
  app.add_option("--plot", values.plot, "Draw " + subject + ", in a PNG or SVG file")
      ->type_name("FILE")
      ->check([](const std::string& path) {
        const bool is_known = extension_of(path) == ".png" || extension_of(path) == ".svg";
        return is_known ? "" : "needs a name that ends in .png or .svg, not '" + path + "'";
      });
}

void add_plot_view(CLI::App& app, Arguments& values) {
  PlotView& view = values.view;
  add_range(app, "--frequency-range", "F1,F2", view.frequencies,
            "The frequencies that the plot shows")
      ->transform(hertz());
  add_range(app, "--db-range", "DB1,DB2", view.decibels, "The levels that it shows, such as -120,0")
      ->transform(decibels(4000));
  app.add_flag("--log-frequency", view.has_log_frequency, "Give it a logarithmic frequency axis");
}

void add_general_options(CLI::App& app, Arguments& values) {
  app.add_option("--device", values.device,
                 "cpu, cuda or cuda:N (default: $CISOID_DEVICE, else the GPU if there is one)")
      ->type_name("DEVICE");
  app.add_flag("--json", values.json, "Report as one JSON object");
  app.add_flag("--quiet,-q", values.quiet, "Show no progress, and do not describe the output file");
}

}  // namespace cisoid::cli
