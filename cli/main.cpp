#include <algorithm>
#include <csignal>
#include <exception>
#include <iostream>
#include <string>

#include "arguments.hpp"
#include "commands.hpp"

namespace {

constexpr int exit_failed = 1;
constexpr int exit_usage = 2;

// One line, whatever a file's name or its header holds.
void say(std::string message) {
  std::ranges::replace_if(message, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  std::cerr << "cisoid: " << message << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  namespace cli = cisoid::cli;
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then an error like a full disk.
  try {
    const auto arguments = cli::parse_arguments(argc, argv);
    if (!arguments) return 0;
    const cli::Report report = cli::run_command(*arguments);
    for (const std::string& warning : report.warnings) say("warning: " + warning);
    // Once an output file is in place the run has succeeded, even if nobody hears of it.
    if (!(std::cout << report.output << std::flush) && !arguments->output) {
      throw std::runtime_error("cannot write to standard output");
    }
    return 0;
  } catch (const cli::UsageError& error) {
    say(error.what());
    return exit_usage;
  } catch (const std::exception& error) {
    say(error.what());
    return exit_failed;
  }
}
