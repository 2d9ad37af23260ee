// Beats, stories and modes as the designer wrote them, compiled.
#pragma once

#include <tumult/kinds/story.hpp>
#include <tumult/unstable/gates.hpp>
#include <unordered_map>

namespace tumult::story {

/// An expression, and where it was written.
struct Amount {
  Value source;
  Program program;
};

/// One metric's goal. An absent end is open.
struct Goal {
  Metric metric;
  Amount low;
  Amount high;
};

struct Exit {
  Metric metric;
  Amount threshold;
};

struct Beat;

struct Branch {
  const Beat* beat = nullptr;
  Program condition;
};

struct Beat {
  Value source;
  Symbol name{};
  Interval lasts{};
  Interval at_least{};
  std::uint32_t flags = 0;
  std::vector<tumult_symbol> allow{};
  std::vector<tumult_symbol> forbid{};
  std::vector<Goal> goals{};
  std::vector<Exit> any_worse{};
  std::vector<Exit> all_better{};
  Program end_if{};
  std::vector<Branch> branches{};
};

struct Story {
  Value source;
  Symbol name{};
  Gates gates{};
  std::vector<const Beat*> beats{};
};

struct Mode {
  Value source;
  Symbol name{};
  std::vector<bool> has_story{};
};

/// Things in order of name, found by symbol.
template <class T>
struct NamedList {
  std::vector<T> all;
  std::unordered_map<Symbol, std::size_t> places;

  const T* find(Symbol name) const {
    const auto found = places.find(name);
    return found != places.end() ? &all[found->second] : nullptr;
  }
};

struct StoryContent {
  explicit StoryContent(const Setup& setup);
  /// Goals are compiled with one input, `round_time`, so that they can be worked out for beats still to come.
  void compile(const Setup& setup, const Directors& directors);

  NamedList<Beat> beats;
  NamedList<Story> stories;
  NamedList<Mode> modes;
};

}  // namespace tumult::story
