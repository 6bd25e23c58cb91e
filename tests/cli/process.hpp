// Runs the programs that are built beside the test, wherever the build has been copied to.
#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <string>
#include <vector>

#include "io/scratch.hpp"

namespace cisoid::test {

struct Outcome {
  int status;  // 128 and up for a signal, as in a shell.
  std::string out;
  std::string err;
};

inline std::string program(const std::string& name) {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
}

// Runs the words as they are, with no shell, in a folder.
inline Outcome run_process(std::vector<std::string> words, const std::string& folder = ".") {
  const Scratch streams;
  const std::string out = streams / "out";
  const std::string err = streams / "err";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, 0600);
  // glibc 2.28 has no file action that changes the folder.
  words.insert(words.begin(), {"env", "--chdir", folder});
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t k = 0; k < words.size(); ++k) argv[k] = words[k].data();
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  if (error != 0 || waitpid(child, &status, 0) != child) {
    throw std::runtime_error("cannot run " + words.front());
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), bytes_of(out),
          bytes_of(err)};
}

}  // namespace cisoid::test
