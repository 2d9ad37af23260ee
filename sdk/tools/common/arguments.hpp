// A subcommand's command line, declared as data.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <tumult/basics.hpp>
#include <vector>

namespace tumult::tools {

enum ExitStatus { done = 0, run_failed = 1, bad_usage = 2 };

struct CommandOption {
  const char* name;
  const char* value;  ///< What to call its value in the help, or null for a switch.
  const char* help;
  bool repeats = false;
};

class Arguments;

/// One of a subcommand's numbered jobs, which answers with JSON. It runs in a worker process; see workers.hpp.
using Job = std::function<std::string(std::size_t index)>;
/// What each worker is given before its first job, beside the command line.
using WorkerInput = std::vector<std::string>;

struct Subcommand {
  std::string name;                   ///< One word or two.
  std::vector<std::string> operands;  ///< If the last ends in "...", it may be given many times.
  const char* summary;
  std::vector<CommandOption> options;
  /// An Error that it throws is printed, with status 2 unless it is a HostError for a failed run.
  ExitStatus (*run)(const Arguments&);
  Job (*make_job)(const Arguments&, const WorkerInput&) = nullptr;
};

/// Several lists of options as one.
std::vector<CommandOption> operator+(std::vector<CommandOption> first, const std::vector<CommandOption>& second);

class Arguments {
 public:
  /// Throws an Error if the words do not fit.
  Arguments(const Subcommand& subcommand, const std::vector<std::string>& words);

  /// The same arguments, with this one value for an option or an operand. A switch has an empty value.
  Arguments with(const std::string& name, const std::string& value = "") const;
  /// The subcommand's name, and words that give these arguments.
  std::vector<std::string> command_line() const;
  /// An option or an operand, by its name.
  bool has(const std::string& name) const { return given_.contains(name); }
  std::string text(const std::string& name, const std::string& fallback = "") const;
  std::vector<std::string> all(const std::string& name) const;
  // Each of these throws an Error that names the option.
  std::uint64_t whole(const std::string& name, std::uint64_t fallback, std::uint64_t least = 0,
                      std::uint64_t most = UINT32_MAX) const;
  double positive(const std::string& name, double fallback) const;
  double seconds(const std::string& name, double fallback) const;

 private:
  std::string subcommand_;
  std::vector<std::string> operands_;
  std::map<std::string, std::vector<std::string>> given_;
};

/// Such as "run SCENARIO".
std::string synopsis_of(const Subcommand& subcommand);
std::string help_of(const Subcommand& subcommand);

}  // namespace tumult::tools
