// The options that several commands have. Each writes its value into `values` as it is parsed.
#pragma once

#include <string>

#include "arguments.hpp"
#include "options/value_types.hpp"

namespace cisoid::cli {

void add_signal_commands(CLI::App& tool, Arguments& values);
void add_measuring_commands(CLI::App& tool, Arguments& values);

CLI::App& add_command(CLI::App& tool, Arguments& values, Command command, const std::string& name,
                      const std::string& purpose, const std::string& examples);

template <typename Path>
void add_input(CLI::App& app, const std::string& name, Path& path) {
  app.add_option(name, path, "A file, or - for standard input")->type_name("")->required();
}

// How an input is stored.
void add_format_options(CLI::App& app, Arguments& values);
// Those, and which part of it to take.
void add_input_options(CLI::App& app, Arguments& values);
void add_axis(CLI::App& app, Arguments& values);
// --axis, --in-frequency and --block.
void add_signal_options(CLI::App& app, Arguments& values);
void add_shift(CLI::App& app, Arguments& values);

void add_out_format(CLI::App& app, Arguments& values);
void add_force(CLI::App& app, Arguments& values);
void add_explain(CLI::App& app, Arguments& values);
void add_plot(CLI::App& app, Arguments& values, const std::string& subject);
// For a plot of levels against frequency.
void add_plot_view(CLI::App& app, Arguments& values);
// --device, --json and --quiet.
void add_general_options(CLI::App& app, Arguments& values);

}  // namespace cisoid::cli
