#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <string>

#include "arguments.hpp"
#include "cisoid/io.hpp"
#include "commands.hpp"
#include "interrupts.hpp"
#include "printable.hpp"

namespace {

namespace cli = cisoid::cli;

constexpr int exit_failed = 1;
constexpr int exit_usage = 2;

void say(const std::string& message) { std::cerr << "cisoid: " + cli::printable(message) + '\n'; }

void run(int argc, char** argv) {
  const auto arguments = cli::parse_arguments(argc, argv);
  if (!arguments) return;
  const cli::Report report = cli::run_command(*arguments);
  for (const std::string& warning : report.warnings) say("warning: " + warning);
  std::ostream& stream = report.samples_took_standard_output ? std::cerr : std::cout;
  // Once an output file is in place the run has succeeded, even if nobody hears of it.
  const bool wrote_a_file = arguments->output || arguments->plot;
  if (!(stream << report.output << std::flush) && !wrote_a_file && errno != EPIPE) {
    throw std::runtime_error("cannot write to standard output");
  }
}

}  // namespace

// After an exception a thread may still be waiting for its input, so no static object is destroyed.
int main(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then an error like a full disk.
  std::signal(SIGPIPE, SIG_IGN);
  try {
    cli::watch_interrupts();
    run(argc, argv);
    return 0;
  } catch (const cisoid::io::PipeClosed&) {
    std::_Exit(0);
  } catch (const cli::UsageError& error) {
    say(error.what());
    std::_Exit(exit_usage);
  } catch (const std::exception& error) {
    say(error.what());
    std::_Exit(exit_failed);
  }
}
