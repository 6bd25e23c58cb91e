// Texts for other programs, written from the commands' declarations.
#pragma once

#include "options/command.hpp"

namespace cisoid::cli {

std::string manual_page(const Command& tool, const std::vector<Command>& commands);
std::string bash_completion(const Command& tool, const std::vector<Command>& commands);

struct Reference {
  Switch option;
  decltype(&manual_page) text;
};

inline constexpr Reference references[] = {
    {{"--manual", "Print the manual page, for man -l -"}, manual_page},
    {{"--completion", "Print a script that completes commands and options in bash"},
     bash_completion}};

}  // namespace cisoid::cli
