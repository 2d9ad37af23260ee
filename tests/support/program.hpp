// Runs the `tumult` program as a user's script would.
#pragma once

#ifndef _WIN32
#include <sys/wait.h>
#endif

#include <cstdlib>
#include <vector>

#include "support/paths.hpp"
#include "support/scratch.hpp"

namespace support {

struct Ran {
  int status;
  std::string out;
  std::string errors;
};

#ifdef _WIN32

/// A text as one word for cmd.exe.
inline std::string shell_word(const std::string& text) {
  std::string word = "\"";
  for (const char letter : text) word += letter == '"' ? std::string("\\\"") : std::string(1, letter);
  return word + "\"";
}

inline int shell_status(const std::string& command, const std::string& streams) {
  return std::system(("\"" + command + streams + "\"").c_str());
}

#else

/// A text as one word of a shell command.
inline std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return word + "'";
}

inline int shell_status(const std::string& command, const std::string& streams) {
  const int status = std::system(("{ " + command + "\n}" + streams).c_str());
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

#endif

inline Ran run_shell(const std::string& command, const std::string& input = "") {
  const Scratch scratch;
  const int status =
      shell_status(command, " <" + shell_word(scratch.write("in", input)) + " >" + shell_word(scratch.path("out")) +
                                " 2>" + shell_word(scratch.path("errors")));
  return {status, scratch.read("out"), scratch.read("errors")};
}

inline std::string tumult_command_line(const std::vector<std::string>& words) {
  std::string command = shell_word(std::filesystem::path(built("bin/tumult")).lexically_normal().string());
  for (const std::string& word : words) command += " " + shell_word(word);
  return command;
}

inline Ran run_tumult(const std::vector<std::string>& words, const std::string& input = "") {
  return run_shell(tumult_command_line(words), input);
}

}  // namespace support
