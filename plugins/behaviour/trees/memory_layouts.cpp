#include "memory_layouts.hpp"

namespace tumult::trees {

bool MemoryLayout::is_of(const Tree& tree) const {
  return by_node.size() == tree.memory.size() && std::ranges::all_of(tree.memory, [this](const NodeMemory& node) {
           const auto saved = by_node.find(node.node);
           return saved != by_node.end() && saved->second == node.fields;
         });
}

const NodeMemory* MemoryLayout::carry(const Tree& tree, std::span<const std::uint64_t> state,
                                      std::span<const std::byte> from, std::span<std::byte> to) const {
  for (const NodeMemory& node : tree.memory) {
    const auto saved = by_node.find(node.node);
    if ((state[node.running.word] & node.running.mask) == 0 || saved == by_node.end()) continue;
    bool any_matches = false;
    for (const MemoryField& field : node.fields) {
      const auto old = std::ranges::find(saved->second, field.name, &MemoryField::name);
      if (old == saved->second.end()) continue;
      if (old->type != field.type || old->lanes != field.lanes || old->offset + field.size() > from.size())
        return &node;
      std::memcpy(&to[field.offset], &from[old->offset], field.size());
      any_matches = true;
    }
    if (!any_matches) return &node;
  }
  return nullptr;
}

void rename_remembered(const Tree& tree, std::span<const std::uint64_t> state, std::span<std::byte> memory,
                       const std::map<Symbol, Symbol>& renames) {
  for (const NodeMemory& node : tree.memory) {
    if ((state[node.running.word] & node.running.mask) == 0) continue;
    for (const MemoryField& field : node.fields) {
      for (std::size_t lane = 0; field.type == TUMULT_SYMBOL && lane < field.lanes; ++lane) {
        std::byte* const cell = &memory[field.offset + lane * sizeof(Symbol)];
        Symbol name{};
        std::memcpy(&name, cell, sizeof(name));
        if (const auto found = renames.find(name); found != renames.end())
          std::memcpy(cell, &found->second, sizeof(name));
      }
    }
  }
}

MemoryLayouts::MemoryLayouts(const Setup& setup, const std::deque<Tree>& trees)
    : table_(setup.spawns(setup.table("memory_fields", "Where each node's fields lie in `trees.tree_memory`",
                                      {.flags = TUMULT_PRIVATE}))),
      version_(setup.column<std::uint32_t>(table_, "version", "The tree, as in `trees.tree_version`")),
      bare_version_(setup.column<std::uint32_t>(table_, "bare_version", "The same, leaving out its memory")),
      node_(setup.column<std::uint16_t>(table_, "node", "The node's place in the tree")),
      name_(setup.column<Symbol>(table_, "field", "Its name, if the node names its fields", {.names = "memory field"})),
      type_(setup.column<std::uint8_t>(table_, "type", "A column's type")),
      lanes_(setup.column<std::uint8_t>(table_, "lanes", "How many values it has")),
      offset_(setup.column<std::uint16_t>(table_, "offset", "In bytes")) {
  setup.name_set("memory field");
  for (const Tree& tree : trees) {
    for (const NodeMemory& node : tree.memory) {
      for (const MemoryField& field : node.fields) {
        present_.push_back({tree.version, tree.bare_version, node.node, field});
        if (field.name != Symbol::none) setup.name("memory field", setup.text(field.name));
      }
    }
  }
}

MemoryLayouts::Entry MemoryLayouts::entry(Row row) const {
  return {version_[row], bare_version_[row], node_[row], {name_[row], type_[row], lanes_[row], offset_[row]}};
}

bool MemoryLayouts::are_present() const {
  if (table_.rows() != present_.size()) return false;
  for (Row row = 0; row < table_.rows(); ++row) {
    if (entry(row) != present_[row]) return false;
  }
  return true;
}

std::map<std::uint32_t, MemoryLayout> MemoryLayouts::read() const {
  std::map<std::uint32_t, MemoryLayout> layouts;
  for (Row row = 0; row < table_.rows(); ++row) {
    const Entry saved = entry(row);
    layouts[saved.version].bare_version = saved.bare_version;
    layouts[saved.version].by_node[saved.node].push_back(saved.field);
  }
  return layouts;
}

void MemoryLayouts::write(const Call& call) const {
  const auto count = static_cast<Row>(present_.size());
  if (table_.rows() < count) call.spawn(table_, count - table_.rows());
  for (Row row = count; row < table_.rows(); ++row) call.remove(table_, table_.id(row));
  for (Row row = 0; row < count; ++row) {
    const auto& [version, bare_version, node, field] = present_[row];
    version_[row] = version;
    bare_version_[row] = bare_version;
    node_[row] = static_cast<std::uint16_t>(node);
    name_[row] = field.name;
    type_[row] = static_cast<std::uint8_t>(field.type);
    lanes_[row] = static_cast<std::uint8_t>(field.lanes);
    offset_[row] = static_cast<std::uint16_t>(field.offset);
  }
}

}  // namespace tumult::trees
