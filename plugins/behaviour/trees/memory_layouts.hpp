// Says in each save where its trees keep each named field of their memory, so that a load can match them by name.
#pragma once

#include "tree.hpp"

namespace tumult::trees {

/// How one version of a tree laid out its memory.
struct MemoryLayout {
  std::uint32_t bare_version = 0;
  std::map<std::uint32_t, std::vector<MemoryField>> by_node{};

  bool is_of(const Tree& tree) const;
  /// Copies what the running nodes remember from this layout to the tree's. Gives the first whose memory has no match,
  /// or null.
  const NodeMemory* carry(const Tree& tree, std::span<const std::uint64_t> state, std::span<const std::byte> from,
                          std::span<std::byte> to) const;
};

/// Makes the symbols that the running nodes remember follow a load's renames of names.
void rename_remembered(const Tree& tree, std::span<const std::uint64_t> state, std::span<std::byte> memory,
                       const std::map<Symbol, Symbol>& renames);

/// The table `trees.memory_fields`. Its rows are made after the first rows, so a patch leaves a save's as they are.
class MemoryLayouts {
 public:
  MemoryLayouts(const Setup& setup, const std::deque<Tree>& trees);

  /// Whether the table describes the present trees.
  bool are_present() const;
  /// What it describes, by version. A tree that had no memory is left out.
  std::map<std::uint32_t, MemoryLayout> read() const;
  /// Makes it describe the present trees.
  void write(const Call& call) const;

 private:
  struct Entry {
    std::uint32_t version;
    std::uint32_t bare_version;
    std::uint32_t node;
    MemoryField field;

    bool operator==(const Entry&) const = default;
  };

  Entry entry(Row row) const;

  std::vector<Entry> present_;
  Table table_;
  Write<std::uint32_t> version_;
  Write<std::uint32_t> bare_version_;
  Write<std::uint16_t> node_;
  Write<Symbol> name_;
  Write<std::uint8_t> type_;
  Write<std::uint8_t> lanes_;
  Write<std::uint16_t> offset_;
};

}  // namespace tumult::trees
