// Gives the commands' declarations to CLI11.
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include "cisoid/device.hpp"
#include "failure.hpp"
#include "options/command.hpp"
#include "options/reference.hpp"

namespace cisoid::cli {
namespace {

void declare(CLI::App& app, const Declaration& option, CommandLine& given) {
  if (option.unit == nullptr) {
    app.add_flag_callback(option.name, [&] { given.options[option.name]; }, option.help);
    return;
  }
  const auto take = [&](const CLI::results_t& words) {
    const std::string text = fmt::to_string(fmt::join(words, ","));
    try {
      option.check(text);
    } catch (const UsageError& error) {
      throw CLI::ValidationError(option.name.substr(0, option.name.find(',')), error.what());
    } catch (const std::logic_error&) {
      return false;
    }
    if (option.name.starts_with('-')) {
      given.options[option.name] = text;
    } else {
      (option.name == "OUT" ? given.output.emplace() : given.inputs.emplace_back()) = text;
    }
    return true;
  };
  const auto& [length, needs, excludes, choices, is_required] = option.rules;
  CLI::Option* const added = app.add_option(option.name, CLI::callback_t(take), option.help);
  added->type_name(option.unit)->required(is_required);
  // A list takes one word, so that a file's name can follow.
  if (length != 0) added->delimiter(',')->expected(std::max(length, 1), length);
  if (!choices.empty()) {
    added->check(CLI::IsMember(std::vector<std::string>(choices.begin(), choices.end())));
  }
}

void declare(CLI::App& app, const Command& command, CommandLine& given) {
  app.footer(std::string("Examples:\n") + command.examples);
  for (const Declaration& option : command.options) declare(app, option, given);
  for (const Declaration& option : command.options) {
    CLI::Option* const added = app.get_option(option.name.substr(0, option.name.find(',')));
    std::istringstream needs(option.rules.needs);
    std::istringstream excludes(option.rules.excludes);
    for (std::string other; needs >> other;) added->needs(other);
    for (std::string other; excludes >> other;) added->excludes(other);
  }
}

}  // namespace

Declarations::Declarations(std::initializer_list<Declarations> groups) {
  for (const Declarations& group : groups) insert(end(), group.begin(), group.end());
}
Declarations::Declarations(const Declaration& one) : vector(1, one) {}
Declarations::Declarations(const Switch& one) : vector(1, {one.name, nullptr, one.help}) {}

CommandLine CommandLine::only(const Declarations& kept) const {
  CommandLine rest = *this;
  std::erase_if(rest.options, [&](const auto& option) {
    return std::ranges::count(kept, option.first, &Declaration::name) == 0;
  });
  return rest;
}

void CommandLine::refuse(const std::string& cause) const {
  throw UsageError(command == nullptr
                       ? cause + "; see cisoid --help"
                       : fmt::format("{}; see cisoid {} --help", cause, command->name));
}

std::optional<CommandLine> parse(const Command& tool, const std::vector<Command>& commands,
                                 int argc, const char* const* argv) {
  CommandLine given;
  CLI::App app(tool.purpose, tool.name);
  app.require_subcommand(0, 1)->allow_extras();
  app.set_version_flag("--version", fmt::format("{} {}", tool.name, version()));
  for (const Reference& reference : references) {
    const auto print = [&] {
      fmt::print("{}", reference.text(tool, commands));
      throw CLI::Success();
    };
    app.add_flag_callback(reference.option.name, print, reference.option.help);
  }
  declare(app, tool, given);
  for (const Command& command : commands) {
    CLI::App* const added = app.add_subcommand(command.name, command.purpose);
    added->allow_extras(false)->preparse_callback([&](std::size_t) { given.command = &command; });
    declare(*added, command, given);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    given.refuse(error.what());
  }
  if (!app.remaining().empty()) given.refuse("unknown command or option " + app.remaining()[0]);
  if (given.command == nullptr) given.refuse("no command was given");
  for (const CLI::Option* early : app.parse_order()) {
    if (app.get_subcommands().front()->get_option_no_throw(early->get_name()) != nullptr) continue;
    given.refuse(fmt::format("{} does not apply to {}", early->get_name(), given.command->name));
  }
  return given;
}

}  // namespace cisoid::cli
