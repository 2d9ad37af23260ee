// Finds the rows near a position, at a cost that depends on how many are near and not on the size of the world.
//
// Squares of the ground wrap round onto a grid of buckets, so the world needs no bounds, and the buckets along one line
// of a query lie side by side in memory. It is a cache: build it in a serial system, then query it from any thread.
#pragma once

#include <algorithm>
#include <tumult/unstable/prefetch.hpp>
#include <tumult/vectors.hpp>
#include <vector>

namespace tumult {

class Neighbours {
 public:
  struct Entry {
    Vec3 position;
    Row row;
  };

  Neighbours() = default;
  explicit Neighbours(Axes axes) : axes_(axes) {}

  /// So many entries from the start of any run may be read, even past its end, for testing several at once.
  static constexpr std::size_t readable = 16;

  /// Indexes a copy of the positions. `square` is in metres; about the usual radius of a query suits.
  void build(std::span<const Vec3> positions, float square) {
    build(positions.size(), square, [&](std::size_t row) { return Entry{positions[row], static_cast<Row>(row)}; });
  }
  /// The same for some rows only.
  void build(std::span<const Entry> entries, float square) {
    build(entries.size(), square, [&](std::size_t index) { return entries[index]; });
  }

  /// In metres.
  float square() const { return 1 / per_metre_; }
  /// The most entries that one bucket holds.
  std::uint32_t fullest() const { return fullest_; }
  /// Calls `visit(std::span<const Entry>)` for each bucket. One holds a square, and any that wrap round onto it.
  template <class Visit>
  void each_bucket(Visit&& visit) const {
    for (std::uint32_t bucket = 0; bucket + 2 < starts_.size(); ++bucket) visit(run(bucket, 1));
  }

  /// Calls `visit(std::span<const Entry>)` with runs that hold everything within the radius once, and some beyond it.
  template <class Visit>
  void candidates(const Vec3& centre, float radius, Visit&& visit) const {
    const auto [x, y] = axes_.ground(centre);
    candidates({x - radius, y - radius}, {x + radius, y + radius}, visit);
  }

  /// The same for the box between two corners on the ground.
  template <class Visit>
  void candidates(const Vec2& low, const Vec2& high, Visit&& visit) const {
    stretches(low, high, [&](std::uint32_t first, std::uint32_t count) { visit(run(first, count)); });
  }

  /// The same in two steps, so that many searches can wait for memory at once. This calls `visit(first, count)` for
  /// each stretch of buckets, and `run` gives a stretch's entries.
  template <class Visit>
  void stretches(const Vec2& low, const Vec2& high, Visit&& visit) const {
    if (buckets_.empty() || !(low[0] <= high[0] && low[1] <= high[1])) return;
    const auto [left, columns] = reach(low[0], high[0]);
    const auto [top, lines] = reach(low[1], high[1]);
    const std::uint32_t before_edge = std::min(columns, side_ - left);
    for (std::uint32_t line = 0; line < lines; ++line) {
      const std::uint32_t first = wrap(top + line) * side_;
      prefetch(&starts_[first + left]);
      visit(first + left, before_edge);
      if (before_edge < columns) visit(first, columns - before_edge);
    }
  }
  std::span<const Entry> run(std::uint32_t first, std::uint32_t count) const {
    return {entries_.data() + starts_[first], entries_.data() + starts_[first + count]};
  }

  /// Calls `visit(const Entry&, float distance_squared)` for each row within the radius, in three dimensions. The
  /// order depends only on the arguments of `build` and of this call.
  template <class Visit>
  void within(const Vec3& centre, float radius, Visit&& visit) const {
    candidates(centre, radius, [&](std::span<const Entry> entries) {
      for (const Entry& entry : entries) {
        const float squared = distance_squared(entry.position, centre);
        if (squared <= radius * radius) visit(entry, squared);
      }
    });
  }

 private:
  // A counting sort.
  template <class EntryAt>
  void build(std::size_t count, float square, EntryAt entry_at) {
    per_metre_ = 1 / square;
    for (side_ = 1; std::size_t{side_} * side_ * 2 < count;) side_ *= 2;
    starts_.assign(std::size_t{side_} * side_ + 2, 0);
    buckets_.resize(count);
    entries_.resize(count + readable);
    const std::uint32_t side = side_;
    const bool y_up = axes_.up == 1;
    for (std::size_t index = 0; index < count; ++index) {
      const auto [x, y, z] = entry_at(index).position;
      buckets_[index] = (square_of(y_up ? z : y) & (side - 1)) * side + (square_of(x) & (side - 1));
    }
    for (const std::uint32_t bucket : buckets_) ++starts_[bucket + 2];
    std::uint32_t fullest = 0;
    std::uint32_t before = 0;
    for (std::uint32_t& start : starts_) {
      fullest = std::max(fullest, start);
      start = before += start;
    }
    fullest_ = fullest;
    // A large index is out of the cache, so each entry's start, and then its place, are asked for ahead of time.
    constexpr std::size_t ahead = 16;
    const std::size_t foreseen = count > 8192 ? count - 2 * ahead : 0;
    for (std::size_t index = 0; index < count; ++index) {
      if (index < foreseen) {
        prefetch(&starts_[buckets_[index + 2 * ahead] + 1]);
        prefetch(&entries_[starts_[buckets_[index + ahead] + 1]]);
      }
      entries_[starts_[buckets_[index] + 1]++] = entry_at(index);
    }
  }

  // Counted from far to the left, so that it is never negative; what is further out, or NaN, is at the edge.
  std::uint32_t square_of(float metres) const {
    constexpr double edge = 1 << 29;
    const double squares = static_cast<double>(metres) * per_metre_;
    return static_cast<std::uint32_t>((squares > -edge ? std::min(squares, edge) : -edge) + edge);
  }
  std::uint32_t wrap(std::uint32_t square) const { return square & (side_ - 1); }
  // The first bucket, and how many, along one axis.
  std::array<std::uint32_t, 2> reach(float low, float high) const {
    const std::uint32_t first = square_of(low);
    return {wrap(first), std::min(square_of(high) - first + 1, side_)};
  }

  Axes axes_;
  float per_metre_ = 1;
  std::uint32_t side_ = 1;
  std::uint32_t fullest_ = 0;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> buckets_;
  std::vector<Entry> entries_;
};

}  // namespace tumult
