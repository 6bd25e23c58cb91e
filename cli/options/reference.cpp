#include "options/reference.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "cisoid/device.hpp"

namespace cisoid::cli {
namespace {

bool is_file(const Declaration& option) { return !option.name.starts_with('-'); }

std::string names_of(const Declaration& option, char separator) {
  std::string names = option.name;
  std::ranges::replace(names, ',', separator);
  return names;
}

// The options that only stand before a command, and those that may.
Declarations with_own_options(const Command& tool) {
  Declarations all = {Switch{"--help,-h", "Print the help of the tool, or of a command"},
                      Switch{"--version", "Print the version"}};
  for (const Reference& reference : references) all = {all, reference.option};
  return {all, tool.options};
}

// One line of text, with nothing that roff would take as markup.
std::string roff_line(std::string_view text) {
  std::string line = "\\&";
  for (const char letter : text) {
    switch (letter) {
      case '\\': line += "\\e"; break;
      case '-': line += "\\-"; break;
      case '`': line += "\\(ga"; break;
      case '\'': line += "\\(aq"; break;
      case '^': line += "\\(ha"; break;
      default: line += letter;
    }
  }
  return line + '\n';
}

// Indented lines are commands, which keep their breaks.
std::string roff_text(const std::string& text) {
  std::istringstream lines(text);
  std::string page = ".PP\n";
  for (std::string line; std::getline(lines, line);) {
    page += line.empty()            ? ".PP\n"
            : line.starts_with(' ') ? ".nf\n" + roff_line(line) + ".fi\n"
                                    : roff_line(line);
  }
  return page;
}

std::string roff_options(const Declarations& options) {
  std::string page;
  for (const Declaration& option : options) {
    std::string head = names_of(option, '|');
    if (option.unit != nullptr && *option.unit != '\0') head += fmt::format(" {}", option.unit);
    page += ".TP\n.B " + roff_line(head) + roff_line(option.help);
    if (option.rules.choices.empty()) continue;
    page += ".br\n" + roff_line(fmt::format("One of: {}", fmt::join(option.rules.choices, ", ")));
  }
  return page;
}

// A branch of the script's `case`. It sets the words that may come next.
std::string bash_branch(std::string_view pattern, const Declarations& options) {
  std::string names;
  std::string values;
  for (const Declaration& option : options) {
    if (is_file(option)) continue;
    names += names_of(option, ' ') + ' ';
    if (option.unit == nullptr) continue;
    values += fmt::format("        {}) words='{}' ;;\n", names_of(option, '|'),
                          fmt::join(option.rules.choices, " "));
  }
  return fmt::format("    {})\n      options='{}'\n      case $3 in\n{}      esac ;;\n", pattern,
                     names, values);
}

}  // namespace

std::string manual_page(const Command& tool, const std::vector<Command>& commands) {
  std::string title = tool.name;
  for (char& letter : title) letter = static_cast<char>(std::toupper(letter));
  std::string page = fmt::format(
      ".TH {0} 1 \"\" \"{1} {2}\"\n.nh\n.ad l\n.SH NAME\n{1} \\- {3}\n"
      ".SH SYNOPSIS\n.B {1}\n[OPTIONS] COMMAND [FILES] [OPTIONS]\n"
      ".SH DESCRIPTION\n{4}.SH OPTIONS\n{5}.SH COMMANDS\n",
      title, tool.name, version(), tool.purpose, roff_text(tool.examples),
      roff_options(with_own_options(tool)));
  for (const Command& command : commands) {
    std::string usage = fmt::format("{} {}", tool.name, command.name);
    for (const Declaration& file : command.options) {
      if (is_file(file)) usage += file.rules.is_required ? " " + file.name : " [" + file.name + "]";
    }
    page += ".SS " + roff_line(usage) + roff_line(command.purpose) + roff_text(command.examples) +
            roff_options(command.options);
  }
  return page;
}

std::string bash_completion(const Command& tool, const std::vector<Command>& commands) {
  std::vector<std::string_view> names;
  std::string branches;
  for (const Command& command : commands) {
    names.emplace_back(command.name);
    branches += bash_branch(command.name, {Switch{"--help,-h", ""}, command.options});
  }
  return fmt::format(R"script(# Where this offers nothing, bash offers file names.
_{0}() {{
  local word command= options words='{1}'
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case $word in {2}) command=$word words= && break ;; esac
  done
  case $command in
{3}{4}  esac
  [[ $2 != -* ]] || words=$options
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _{0} {0}
)script",
                     tool.name, fmt::join(names, " "), fmt::join(names, "|"), branches,
                     bash_branch("*", with_own_options(tool)));
}

}  // namespace cisoid::cli
