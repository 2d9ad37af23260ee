// One tick of some agents: where their tree state is, and the loops over it that all nodes share.
#pragma once

#include <cstring>
#include <tumult/unstable/updates.hpp>

#include "rows.hpp"

namespace tumult::trees {

/// A few bits of each agent's state, which start at zero. With no mask they are absent, and always read as zero.
struct Bits {
  std::uint64_t mask = 0;
  std::uint32_t word = 0;
  std::uint32_t shift = 0;

  explicit operator bool() const { return mask != 0; }
};

/// Bytes of each agent's memory. They mean something only while their node runs: nodes that never run together
/// share them.
struct MemoryRange {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

/// A named part of a node's memory. Memory whose parts have no names is one field of bytes, with no name.
struct MemoryField {
  Symbol name = Symbol::none;
  std::uint32_t type = TUMULT_U8;
  std::uint32_t lanes = 1;
  std::uint32_t offset = 0;

  std::uint32_t size() const { return static_cast<std::uint32_t>(cell_bytes(type, lanes)); }
  bool operator==(const MemoryField&) const = default;
};

/// A column of 64-bit words.
struct Words {
  std::uint64_t* cells = nullptr;
  std::size_t lanes = 0;

  Words() = default;
  Words(std::uint64_t* first, std::size_t per_row) : cells(first), lanes(per_row) {}
  explicit Words(Write<std::uint64_t> column)
      : Words(column ? column.all().data() : nullptr, column ? column.raw()->lanes : 0) {}

  std::span<std::uint64_t> of(Row row) const { return {cells + row * lanes, lanes}; }
};

/// Some bits, ready to be read and written by row.
class BitCells {
 public:
  BitCells(Words state, Bits bits)
      : words_(state.cells + bits.word), lanes_(state.lanes), mask_(bits.mask), shift_(bits.shift) {}

  bool any(Row row) const { return (words_[row * lanes_] & mask_) != 0; }
  /// The bits where they lie in their word, to be compared with `placed`.
  std::uint64_t masked(Row row) const { return words_[row * lanes_] & mask_; }
  std::uint64_t placed(std::uint64_t value) const { return value << shift_; }
  std::uint64_t get(Row row) const { return (words_[row * lanes_] & mask_) >> shift_; }
  void set(Row row, std::uint64_t value) const {
    std::uint64_t& word = words_[row * lanes_];
    word = (word & ~mask_) | (value << shift_ & mask_);
  }

 private:
  std::uint64_t* words_;
  std::size_t lanes_;
  std::uint64_t mask_;
  std::uint32_t shift_;
};

enum class Ending : std::uint8_t { none, success, failure, halted };

/// How and when an action ended: one word of an agent's history.
struct HistoryEntry {
  static constexpr unsigned ending_bits = 2;
  static constexpr unsigned node_bits = 14;

  Ending ending;
  std::uint32_t node;
  Tick tick;

  std::uint64_t packed() const {
    return (static_cast<std::uint64_t>(tick) << node_bits | node) << ending_bits | static_cast<std::uint64_t>(ending);
  }
  static HistoryEntry unpack(std::uint64_t word) {
    return {static_cast<Ending>(word % (1U << ending_bits)),
            static_cast<std::uint32_t>(word >> ending_bits) % (1U << node_bits),
            static_cast<Tick>(word >> (ending_bits + node_bits))};
  }
};

/// Where in its history an agent's latest entry is. It is in the state, which is at hand, so that the history is only
/// ever written.
inline constexpr Bits latest_entry{0b111111};

/// What one thread keeps between ticks only to save allocating.
struct TickBuffers {
  std::vector<Row>
      undecided;  ///< Agents for whom a condition has answered RUNNING because the game has not yet answered.
  std::vector<std::uint8_t> answer;
  std::string texts;
};

struct TickContext {
  Call& call;
  RowStack& scratch;
  TickBuffers& buffers;
  Table table;
  Words state;
  Words memory;
  Words history;  ///< A ring of entries.
  Tick now = 0;
  const AgentUpdates* updates = nullptr;  ///< Only with a level of detail, and not in a rehearsal.
  std::uint32_t draw =
      0;  ///< A rehearsal stays in one of the world's ticks, and gets its changing random numbers from this.
  bool memory_lost = false;  ///< A load could not match the agent's memory, so no behaviour may be given it.

  RowList list(Rows room) const { return scratch.list(room.size()); }
  BitCells cells(Bits bits) const { return {state, bits}; }

  /// Reports that content went wrong for an agent.
  void fault(Place place, Row row, const std::string& text) const { call.fault(place, table, table.id(row), text); }

  /// Says that an agent's next step is put off only until the next tick: it waits for nothing. So it is due for an
  /// update then, whatever its level of detail.
  void yield(Row row) const {
    if (updates != nullptr) updates->wake_in(row, 1);
  }

  void set(Bits bits, Rows rows, std::uint64_t value) const {
    if (!bits) return;
    const BitCells each = cells(bits);
#pragma GCC unroll 4
    for (const Row row : rows) each.set(row, value);
  }
  /// Deals rows by whether any of the bits is set.
  void split(Bits bits, Rows rows, RowList& set, RowList& clear) const {
    deal(rows, set, clear, [each = cells(bits)](Row row) { return each.any(row); });
  }
  /// The rows that pass a test, in a new list.
  template <class Test>
  Rows where(Rows rows, Test test) const {
    Row* const first = list(rows).data;
    return {first, deal_rows<false>(rows.data(), rows.size(), first, nullptr,
                                    [test](std::size_t, Row row) { return test(row); })};
  }
  /// It is mostly asked who must be halted, and they are few, so it looks at eight agents at a time.
  Rows where_set(Bits bits, Rows rows) const {
    constexpr std::size_t group = 8;
    if (!bits) return {};
    const BitCells each = cells(bits);
    Row* const first = list(rows).data;
    Row* last = first;
    const auto take = [&](Rows some) {
      for (const Row row : some) {
        *last = row;
        last += each.any(row);
      }
    };
    for (; rows.size() >= group; rows = rows.subspan(group)) {
      std::uint64_t any = 0;
      for (const Row row : rows.first<group>()) any |= each.masked(row);
      if (any != 0) take(rows.first(group));
    }
    take(rows);
    return {first, last};
  }

  std::uint8_t* bytes(MemoryRange place, Row row) const {
    return reinterpret_cast<std::uint8_t*>(memory.of(row).data()) + place.offset;
  }
  /// Memory of eight bytes.
  std::uint64_t& word(MemoryRange place, Row row) const { return memory.of(row)[place.offset / sizeof(std::uint64_t)]; }

  void remember(Row row, std::uint32_t node, Ending ending) const {
    if (history.lanes == 0) return;
    const BitCells latest = cells(latest_entry);
    const std::uint64_t next = latest.get(row) + 1 < history.lanes ? latest.get(row) + 1 : 0;
    latest.set(row, next);
    history.of(row)[next] = HistoryEntry{ending, node, now}.packed();
  }
};

/// Four new lists, each with room for `count` agents.
struct ExitLists {
  ExitLists(const TickContext& run, std::size_t count)
      : lists{run.scratch.list(count), run.scratch.list(count), run.scratch.list(count), run.scratch.list(count)} {}
  Exits exits() { return {lists[0], lists[1], lists[2], lists[3]}; }

  std::array<RowList, 4> lists;
};

}  // namespace tumult::trees
