// Lists of agents. A tree is ticked by passing such lists down it, and each node deals its agents to four exits.
#pragma once

#include <algorithm>
#include <tumult/kinds/behaviour.hpp>
#include <tumult/unstable/deal.hpp>
#include <vector>

namespace tumult::trees {

using Rows = std::span<const Row>;

/// Agents ticked together. More than most systems take, since they are then divided among branches; and in a large
/// crowd more again if they are divided among several trees.
inline constexpr std::uint32_t usual_rows_at_once = 4096;
inline constexpr std::uint32_t most_rows_at_once = 16384;

/// A list with room for all the agents that can reach it, and one more, so that it can be filled without branching.
struct RowList {
  Row* data = nullptr;
  std::uint32_t size = 0;

  operator Rows() const { return {data, size}; }
  Rows since(std::uint32_t mark) const { return {data + mark, size - mark}; }
  Row* next() const { return data + size; }
  void push(Row row) { data[size++] = row; }
  void append(Rows rows) {
    std::copy(rows.begin(), rows.end(), next());
    size += rows.size();
  }
};

/// Adds each row to `yes` or `no`.
template <class Test>
void deal(Rows rows, RowList& yes, RowList& no, Test test) {
  const std::size_t held = deal_rows<true>(rows.data(), rows.size(), yes.next(), no.next(),
                                           [test](std::size_t, Row row) { return test(row); });
  yes.size += held;
  no.size += rows.size() - held;
}

/// Where a node puts its agents, by its answer for them. The four lists differ, and may already hold other agents.
struct Exits {
  RowList& running;
  RowList& success;
  RowList& failure;
  RowList& skipped;

  /// With success and failure exchanged: a fallback is a sequence seen this way.
  Exits mirrored(bool mirror) const { return mirror ? Exits{running, failure, success, skipped} : *this; }
};

/// The agents that have reached some exits since this was made.
class Arrivals {
 public:
  explicit Arrivals(const Exits& exits)
      : exits_(exits), marks_{exits.running.size, exits.success.size, exits.failure.size, exits.skipped.size} {}

  Rows running() const { return exits_.running.since(marks_[0]); }
  Rows success() const { return exits_.success.since(marks_[1]); }
  Rows failure() const { return exits_.failure.since(marks_[2]); }
  Rows skipped() const { return exits_.skipped.since(marks_[3]); }
  std::array<Rows, 2> ended() const { return {success(), failure()}; }

 private:
  Exits exits_;
  std::array<std::uint32_t, 4> marks_;
};

/// A stack of lists for one thread. It keeps its blocks, so a steady run allocates nothing.
class RowStack {
 public:
  /// Gives back, when it ends, whatever was taken during its life.
  class Frame {
   public:
    explicit Frame(RowStack& scratch) : scratch_(scratch), top_(scratch.top_) {}
    Frame(const Frame&) = delete;
    Frame& operator=(const Frame&) = delete;
    ~Frame() { scratch_.top_ = top_; }

   private:
    RowStack& scratch_;
    std::size_t top_;
  };

  /// `capacity` is at most `most_rows_at_once`.
  RowList list(std::size_t capacity) {
    const std::size_t length = capacity + 1;
    if (top_ % block_rows + length >= block_rows) next_block();
    Row* data = blocks_[top_ / block_rows].data() + top_ % block_rows;
    top_ += length;
    return {data, 0};
  }
  std::uint8_t* bytes(std::size_t count) { return reinterpret_cast<std::uint8_t*>(list(count / sizeof(Row)).data); }

 private:
  static constexpr std::size_t block_rows = 4 * most_rows_at_once;

  void next_block();

  std::vector<std::vector<Row>> blocks_{std::vector<Row>(block_rows)};
  std::size_t top_ = 0;
};

}  // namespace tumult::trees
