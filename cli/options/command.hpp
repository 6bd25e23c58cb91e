// Commands and their options, as data. Only parser.cpp knows CLI11, which is slow to compile.
#pragma once

#include <map>
#include <span>

#include "options/values.hpp"

namespace cisoid::cli {

inline constexpr int any_length = -1;

struct Rules {
  int list_length = 0;  // If it takes values between commas.
  // Names of the command's other options, between spaces.
  const char* needs = "";
  const char* excludes = "";
  std::span<const std::string_view> choices{};
  bool is_required = false;
};

// An option whose value is what `Read`, from values.hpp, makes of its text. The name may have
// others after it, between commas.
template <auto Read>
struct Option {
  const char* name;
  const char* unit;
  const char* help;
  Rules rules{};
};

// An option with no value.
struct Switch {
  const char* name;
  const char* help;
};

// Either of those, or a file, whose name starts with no dash.
struct Declaration {
  std::string name;
  const char* unit;  // Null for a switch.
  std::string help;
  Rules rules{};
  void (*check)(const std::string&) = [](const std::string&) {};
};

// In the order of the help. Lists nest, so that commands can share a group of options.
struct Declarations : std::vector<Declaration> {
  Declarations(std::initializer_list<Declarations> groups);
  Declarations(const Declaration& one);
  Declarations(const Switch& one);
  // A command may have its own help for a shared option.
  template <auto Read>
  Declarations(const Option<Read>& one, const std::string& help = "")
      : Declarations(Declaration{one.name, one.unit, help.empty() ? one.help : help, one.rules,
                                 [](const std::string& text) { Read(text); }}) {}
};

struct Command;
struct Run;

// What was typed. An option that the command lacks reads as one that was not given.
struct CommandLine {
  const Command* command = nullptr;
  std::vector<std::string> inputs{};
  std::optional<std::string> output{};  // The file that is declared as OUT.
  std::map<std::string_view, std::string> options{};

  bool operator[](const Switch& option) const { return options.contains(option.name); }
  template <auto Read>
  auto operator[](const Option<Read>& option) const {
    const auto found = options.find(option.name);
    return found == options.end() ? std::nullopt : std::optional(Read(found->second));
  }

  [[nodiscard]] CommandLine only(const Declarations& kept) const;
  // Throws UsageError, and points to the help.
  [[noreturn]] void refuse(const std::string& cause) const;
};

struct Command {
  const char* name;
  const char* purpose;
  const char* examples;
  Declarations options;
  // Refuses what Rules cannot, before any file or device is opened.
  void (*check)(const CommandLine&) = [](const CommandLine&) {};
  void (*execute)(Run&) = nullptr;
  bool needs_device = true;
  bool writes_results = false;  // OUT gets numbers that audio and IQ files cannot hold.
};

// The tool's own options are those that may come before a command. The result refers to both
// arguments. Nothing if the help or the version was asked for, and so printed. Throws UsageError.
std::optional<CommandLine> parse(const Command& tool, const std::vector<Command>& commands,
                                 int argc, const char* const* argv);

}  // namespace cisoid::cli
