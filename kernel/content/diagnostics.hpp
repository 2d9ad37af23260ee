// Gathers what is wrong with content, so that its author hears of everything at once.
#pragma once

#include <set>
#include <span>
#include <tumult/basics.hpp>
#include <vector>

namespace tumult::kernel {

class Diagnostics {
 public:
  void error(Place place, std::string_view message) { add(errors_, place, "error: ", message); }
  void warn(Place place, std::string_view message) { add(warnings_, place, "warning: ", message); }

  bool failed() const { return !errors_.empty(); }
  /// It keeps no more errors, so none is worth wording: a suggestion takes a look at every known name.
  bool full() const;
  /// A line each, in the order of their files and lines.
  std::string errors() const { return lines(errors_); }
  std::string warnings() const { return lines(warnings_); }
  /// The same without their places.
  std::vector<std::string> bare_errors() const { return messages(errors_); }
  std::vector<std::string> bare_warnings() const { return messages(warnings_); }
  bool full_of_warnings() const;
  void throw_if_failed() const;

 private:
  struct Entry {
    std::string file;
    std::uint32_t line;
    std::uint32_t column;
    std::string text;
    std::size_t message_length;
    auto operator<=>(const Entry&) const = default;
  };

  static void add(std::set<Entry>& entries, Place place, std::string_view severity, std::string_view message);
  static std::string lines(const std::set<Entry>& entries);
  static std::vector<std::string> messages(const std::set<Entry>& entries);

  std::set<Entry> errors_;
  std::set<Entry> warnings_;
};

/// The known name that `name` is most likely a slip for, or an empty text. It is stricter than a suggestion, as `name`
/// may be meant: only letter case or a letter or two may differ, and never digits alone.
std::string_view near_miss(std::string_view name, std::span<const std::string_view> known);

/// Looks for the near misses of many names. Each is compared with every known name, so only a limited look is taken.
class NearMissSearch {
 public:
  bool is_spent() const { return comparisons_left_ <= 0; }
  /// As `near_miss`, until it is spent.
  std::string_view find(std::string_view name, std::span<const std::string_view> known) {
    if (is_spent()) return {};
    comparisons_left_ -= std::ssize(known);
    return near_miss(name, known);
  }

 private:
  std::int64_t comparisons_left_ = 2'000'000;
};

/// "unknown WHAT `name`", then the nearest known name or else a few of them.
std::string unknown_name(std::string_view what, std::string_view name, std::span<const std::string_view> known);

/// The same, given a map whose keys are the known names.
template <class Map>
std::string unknown_key(std::string_view what, std::string_view name, const Map& known) {
  std::vector<std::string_view> names;
  names.reserve(known.size());
  for (const auto& entry : known) names.emplace_back(entry.first);
  return unknown_name(what, name, names);
}

}  // namespace tumult::kernel
