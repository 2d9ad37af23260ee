// The vocabulary that every part of the schedule plugin shares.
#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <tumult/index.hpp>
#include <tumult/plugin.hpp>
#include <tumult/unstable/dates.hpp>
#include <tumult/unstable/one_or_list.hpp>
#include <tumult/vectors.hpp>

namespace tumult::schedule {

using calendar::Almanac;
using calendar::Moment;
inline constexpr Moment forever = std::numeric_limits<Moment>::max();
inline constexpr Moment long_ago = std::numeric_limits<Moment>::min();

/// Indexes are positions in compiled content or in caches. State never holds one.
inline constexpr std::uint32_t no_index = UINT32_MAX;
using SceneIndex = std::uint32_t;

/// A person, as the slot of their id: it stays the same while rows move.
using PersonSlot = std::uint32_t;
inline PersonSlot slot_of(Id id) { return static_cast<PersonSlot>(id); }

/// Metres along the ground.
inline float ground_distance(const Axes& axes, const Vec3& a, const Vec3& b) {
  return distance(axes.position(axes.ground(a)), axes.position(axes.ground(b)));
}

template <class T>
void sort_unique(std::vector<T>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

/// A private table whose rows belong to people, and its index by person. The right to spawn covers writing the rows;
/// declaring no write of `owner` spares the index from checking that column after each tick.
struct PersonRows {
  PersonRows(const Setup& setup, const char* name, const char* help)
      : table(setup.spawns(setup.table(name, help, {.flags = TUMULT_PRIVATE, .owner = "people"}))),
        owner(table.find("owner")),
        by_person(setup, owner) {}

  /// The row lasts to the end of the call, but is no longer found.
  void remove(const Call& call, Row row) const {
    call.touch(owner.raw(), row);
    owner[row] = Id::none;
    call.remove(table, table.id(row));
  }

  Table table;
  Write<Id> owner;
  Index<Id> by_person;
};

/// Reads content or a command's parameters, and remembers whether any of it was at fault.
class ContentReader {
 public:
  explicit ContentReader(const Context& context) : context_(context) {}

  const Context& context() const { return context_; }
  bool failed() const { return failed_; }
  /// For a fault that something else has reported.
  void fail() { failed_ = true; }
  void error(Place place, const std::string& message) {
    failed_ = true;
    context_.error(place, message);
  }
  template <class... Known>
  void unknown(Place place, const char* what, std::string_view name, const Known&... known) {
    failed_ = true;
    context_.unknown(place, what, name, known...);
  }

 private:
  Context context_;
  bool failed_ = false;
};

}  // namespace tumult::schedule
