// The vocabulary that every part of the schedule plugin shares.
#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <tumult/plugin.hpp>
#include <tumult/unstable/calendar.hpp>

namespace tumult::schedule {

using calendar::Moment;
inline constexpr Moment forever = std::numeric_limits<Moment>::max();
inline constexpr Moment long_ago = std::numeric_limits<Moment>::min();

/// Indexes are positions in compiled content or in caches. State never holds one.
inline constexpr std::uint32_t no_index = UINT32_MAX;
using SceneIndex = std::uint32_t;

/// A person, as the slot of their id: it stays the same while rows move.
using Slot = std::uint32_t;
inline Slot slot_of(Id id) { return static_cast<Slot>(id); }

/// Metres along the ground.
inline float ground_distance(const Vec3& a, const Vec3& b) {
  return std::sqrt((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]));
}
inline Vec3 part_way(const Vec3& from, const Vec3& to, float share) {
  return {from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share,
          from[2] + (to[2] - from[2]) * share};
}

template <class T>
void sort_unique(std::vector<T>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

/// The items of a value that is one item or a list of them.
inline std::vector<Value> items_of(Value value) {
  std::vector<Value> items;
  if (value && !value.is_list()) return {value};
  for (const Value item : value) items.push_back(item);
  return items;
}

/// Defines columns of a table that only plugins may write.
struct Guarded {
  const Setup& setup;
  Table table;

  template <class T>
  void operator()(Write<T>& column, const std::string& name, const std::string& help,
                  ColumnOptions options = {}) const {
    options.guarded = true;
    column = setup.column<T>(table, name, help, options);
  }
};

/// Reads content or a command's parameters, and remembers whether any of it was at fault.
class Reader {
 public:
  explicit Reader(const Context& context) : context_(context) {}

  const Context& context() const { return context_; }
  bool failed() const { return failed_; }
  /// For a fault that something else has reported.
  void fail() { failed_ = true; }
  void error(Place place, const std::string& message) {
    failed_ = true;
    context_.error(place, message);
  }
  void unknown(Place place, const char* what, std::string_view name, const std::vector<std::string>& known) {
    failed_ = true;
    context_.unknown(place, what, name, known);
  }

 private:
  Context context_;
  bool failed_ = false;
};

}  // namespace tumult::schedule
