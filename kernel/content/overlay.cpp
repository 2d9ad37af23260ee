#include "content/overlay.hpp"

#include <algorithm>
#include <charconv>
#include <unordered_map>

namespace tumult::kernel {

Node merged(Arena& arena, Value below, Value above) {
  if (!above) return *below.raw();
  if (!below.is_map() || !above.is_map()) return *above.raw();
  std::unordered_map<std::string_view, Value> changes;
  for (const Value item : above) changes.emplace(item.key(), item);
  std::vector<Node> items;
  for (const Value item : below) {
    const auto change = changes.extract(item.key());
    if (change.empty()) {
      items.push_back(*item.raw());
    } else if (change.mapped() || change.mapped().text().empty()) {
      items.push_back(merged(arena, item, change.mapped()));
    }
  }
  for (const Value item : above) {
    if (changes.contains(item.key())) items.push_back(*item.raw());
  }
  return under_key_of(arena.parent(TUMULT_MAP, items, above.place()), *above.raw());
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
