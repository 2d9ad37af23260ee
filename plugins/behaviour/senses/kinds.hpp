// The kinds of thing that agents can notice: sights, which last, and stimuli, which happen.
#pragma once

#include <tumult/plugin.hpp>

namespace senses {

using namespace tumult;

inline constexpr std::size_t most_sights = 32;

struct Kind {
  std::string name;
  Symbol symbol = Symbol::none;
  Value config;
  Tick remembered = 0;
  float importance = 1;
  std::uint64_t standing = 0;  ///< How many levels of importance are below its own, up to 4,095.
  float habituation = 0;
  Tick recovery = 1;
  Write<Tick> habit;  ///< For each agent, the tick by which its habit will have worn off. Only with habituation.

  // A sight.
  std::uint32_t bit = 0;  ///< 0 for a stimulus.
  std::string table;

  // A stimulus.
  float heard = 0;
  float seen = 0;
  bool glows = false;
  bool all_round = false;
  std::vector<Symbol> reports;
  std::uint32_t relays = 0;
};

class Kinds {
 public:
  /// Reads the settings `sights` and `stimuli`, and defines the agents' habits.
  Kinds(const Setup& setup, Table agents);

  std::span<const Kind> all() const { return kinds_; }
  /// Sight i has the bit 1 << i.
  std::span<const Kind> sights() const { return all().first(sight_count_); }
  std::span<const Kind> stimuli() const { return all().subspan(sight_count_); }

  const Kind* find(Symbol name) const {
    for (auto slot = static_cast<std::size_t>(name);; ++slot) {
      const Kind* kind = by_symbol_[slot & (by_symbol_.size() - 1)];
      if (kind == nullptr || kind->symbol == name) return kind;
    }
  }

 private:
  Kind& add(const Setup& setup, Table agents, Value config);
  void rank();

  std::vector<Kind> kinds_;
  std::size_t sight_count_ = 0;
  std::vector<const Kind*> by_symbol_;
};

/// The kind that content names, or null once it has been reported as an unknown `what`.
const Kind* expect_kind(const Context& context, std::span<const Kind> among, const char* what, std::string_view name,
                        Place place);

}  // namespace senses
