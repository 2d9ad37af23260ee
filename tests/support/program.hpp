// Runs the `tumult` program as a user's script would.
#pragma once

#include <sys/wait.h>

#include <vector>

#include "support/paths.hpp"
#include "support/scratch.hpp"

namespace support {

struct Ran {
  int status;
  std::string out;
  std::string errors;
};

/// A text as one word of a shell command.
inline std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return word + "'";
}

inline Ran run_shell(const std::string& command, const std::string& input = "") {
  const Scratch scratch;
  const std::string redirected = "{ " + command + "\n} <" + shell_word(scratch.write("in", input)) + " >" +
                                 shell_word(scratch.path("out")) + " 2>" + shell_word(scratch.path("errors"));
  const int status = std::system(redirected.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, scratch.read("out"), scratch.read("errors")};
}

inline std::string tumult_command_line(const std::vector<std::string>& words) {
  std::string command = shell_word(built("bin/tumult"));
  for (const std::string& word : words) command += " " + shell_word(word);
  return command;
}

inline Ran run_tumult(const std::vector<std::string>& words, const std::string& input = "") {
  return run_shell(tumult_command_line(words), input);
}

}  // namespace support
