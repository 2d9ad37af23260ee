// Functions that content declares and the game answers. Their answers are recorded, so a replay needs no game.
#pragma once

#include <deque>
#include <string>
#include <tumult/services/expressions.hpp>
#include <vector>

namespace tumult::expressions {

class HostFunction {
 public:
  HostFunction(const Setup& setup, Value config);
  HostFunction(const HostFunction&) = delete;
  HostFunction& operator=(const HostFunction&) = delete;

  /// Takes the place of the game's own function of this name among `all`, or else joins them.
  void join_in(std::vector<Provider<tumult_function>>& all);
  /// Once all have joined: warns if the game does not answer it, but offers a function of nearly its name.
  void check_spelling(const std::vector<Provider<tumult_function>>& all) const;
  /// The one that a provider stands for, or null.
  static HostFunction* of(const Provider<tumult_function>& provider);

  /// As tumult_function's `run`. False if nobody answered, and there is no default.
  bool ask(const Call& call, const Row* rows, std::uint32_t count, const void* const* arguments, void* results);

 private:
  struct Buffers {
    std::vector<std::byte> answer;
    std::string texts;
  };

  std::uint32_t read_cell_type(Value name, bool is_result);
  void read_default(Value given);
  std::uint64_t question_of(const Row* rows, std::uint32_t count, const void* const* arguments) const;

  Setup setup_;
  Value config_;
  std::vector<std::uint32_t> parameters_;
  std::string target_;
  std::string names_;
  tumult_function declared_{};
  Provider<tumult_function> game_;
  std::array<std::uint64_t, 2> default_{};
  PerWorker<Buffers> buffers_;
};

/// Declares the setting `host_functions`, and reads it.
std::deque<HostFunction> read_host_functions(const Setup& setup);

}  // namespace tumult::expressions
