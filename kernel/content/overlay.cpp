#include "content/overlay.hpp"

#include <algorithm>
#include <charconv>
#include <unordered_map>

namespace tumult::kernel {
namespace {

/// `stacks` are a map's keys, of which the first `known` are in the layers below `upper`.
void note_near_misses(std::span<const std::vector<Value>> stacks, std::size_t known, Value upper,
                      std::vector<NearMiss>& near_misses) {
  if (known == 0) return;
  NearMissSearch search;
  std::vector<std::string_view> below;
  for (const std::vector<Value>& stack : stacks.first(known)) {
    if (!stack.empty()) below.push_back(stack.back().key());
  }
  for (const std::vector<Value>& stack : stacks.subspan(known)) {
    const std::string_view meant = !stack.empty() ? search.find(stack.back().key(), below) : "";
    if (!meant.empty() && upper[meant].key().empty()) near_misses.push_back({stack.back(), meant});
  }
}

}  // namespace

Node merged(Arena& arena, std::span<const Value> layers, std::vector<NearMiss>& near_misses) {
  // The topmost value that is not a map hides all below it, and is itself hidden by any map above.
  std::vector<Value> shown;
  for (const Value layer : layers) {
    if (!layer) continue;
    if (!layer.is_map() || (!shown.empty() && !shown.back().is_map())) shown.clear();
    shown.push_back(layer);
  }
  if (shown.size() <= 1) return *(shown.empty() ? layers.front() : shown.front()).raw();
  std::vector<std::vector<Value>> stacks;
  std::unordered_map<std::string_view, std::size_t> stack_of;
  for (const Value map : shown) {
    const std::size_t known = stacks.size();
    for (const Value item : map) {
      const auto [entry, fresh] = stack_of.try_emplace(item.key(), stacks.size());
      if (fresh) stacks.emplace_back();
      if (fresh || item || item.text().empty()) {
        stacks[entry->second].push_back(item);
      } else {
        stacks[entry->second].clear();
        stack_of.erase(entry);
      }
    }
    note_near_misses(stacks, known, map, near_misses);
  }
  std::vector<Node> items;
  for (const std::vector<Value>& stack : stacks) {
    if (!stack.empty()) items.push_back(merged(arena, stack, near_misses));
  }
  return under_key_of(arena.parent(TUMULT_MAP, items, shown.back().place()), *shown.back().raw());
}

Node with_setting(Arena& arena, Value root, std::string_view path, const Node& value, Diagnostics& diagnostics) {
  if (static_cast<std::size_t>(std::count(path.begin(), path.end(), '.')) > deepest_nesting) {
    diagnostics.error(value.place, "the path is too long");
    return *root.raw();
  }
  const std::size_t dot = path.find('.');
  const std::string_view step = path.substr(0, dot);
  std::vector<Node> items(root.raw()->items, root.raw()->items + root.size());
  std::size_t index = 0;
  if (root.is_list()) {
    const auto read = std::from_chars(step.data(), step.data() + step.size(), index);
    if (step.empty() || read.ec != std::errc() || read.ptr != step.data() + step.size() || index >= items.size()) {
      diagnostics.error(value.place, join(backquoted(root.key()), " is a list of ", std::to_string(items.size()),
                                          ", counted from 0, so it has no ", backquoted(step)));
      return *root.raw();
    }
  } else {
    while (index < items.size() && items[index].key != step) ++index;
    if (index == items.size()) items.emplace_back(null_node(value.place)).key = arena.copy(step);
  }
  Node& item = items[index];
  if (dot != std::string_view::npos) {
    item = under_key_of(with_setting(arena, Value(&item), path.substr(dot + 1), value, diagnostics), item);
  } else if (value.kind != TUMULT_NULL) {
    item = under_key_of(value, item);
  } else {
    items.erase(items.begin() + static_cast<std::ptrdiff_t>(index));
  }
  return arena.parent(root.is_list() ? TUMULT_LIST : TUMULT_MAP, items, root.place());
}

Node placed(Arena& arena, Value value, Place place) {
  std::vector<Node> items;
  for (const Value item : value) items.push_back(placed(arena, item, place));
  Node node = *value.raw();
  node.items = arena.parent(node.kind, items, place).items;
  node.place = node.key_place = place;
  return node;
}

}  // namespace tumult::kernel
