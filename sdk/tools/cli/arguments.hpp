// A subcommand's command line, declared as data.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tumult/basics.hpp>
#include <vector>

namespace tumult::cli {

enum ExitStatus { done = 0, run_failed = 1, bad_usage = 2 };

struct Option {
  const char* name;
  const char* value;  ///< What to call its value in the help, or null for a switch.
  const char* help;
  bool repeats = false;
};

class Arguments;

struct Subcommand {
  std::string name;  ///< One word or two.
  std::vector<std::string> operands;
  const char* summary;
  std::vector<Option> options;
  /// An Error that it throws is printed, with status 2 unless it is a HostError for a failed run.
  ExitStatus (*run)(const Arguments&);
};

/// Several lists of options as one.
std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second);

class Arguments {
 public:
  /// Throws an Error if the words do not fit.
  Arguments(const Subcommand& subcommand, const std::vector<std::string>& words);

  /// An option or an operand, by its name.
  bool has(const std::string& name) const { return given_.contains(name); }
  std::string text(const std::string& name, const std::string& fallback = "") const;
  std::vector<std::string> all(const std::string& name) const;
  // Each of these throws an Error that names the option.
  std::uint64_t whole(const std::string& name, std::uint64_t fallback, std::uint64_t least = 0,
                      std::uint64_t most = UINT32_MAX) const;
  double positive(const std::string& name, double fallback) const;
  std::int64_t microseconds(const std::string& name) const;

 private:
  std::map<std::string, std::vector<std::string>> given_;
};

/// Such as "run SCENARIO".
std::string synopsis_of(const Subcommand& subcommand);
std::string help_of(const Subcommand& subcommand);

}  // namespace tumult::cli
