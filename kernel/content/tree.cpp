#include "content/tree.hpp"

#include <algorithm>
#include <unordered_set>

namespace tumult::kernel {

const char* Arena::copy(std::string_view text) {
  auto* letters = static_cast<char*>(memory_.allocate(text.size() + 1, 1));
  *std::copy(text.begin(), text.end(), letters) = '\0';
  return letters;
}

Value Arena::keep(const Node& node) { return Value(parent(TUMULT_LIST, {&node, 1}, {}).items); }

Node Arena::text(std::string_view text, Place place) {
  return {TUMULT_TEXT, 0, nullptr, "", copy(text), 0, place, place};
}

Node Arena::parent(std::uint32_t kind, std::span<const Node> items, Place place) {
  Node* copies = nullptr;
  if (!items.empty()) copies = static_cast<Node*>(memory_.allocate(items.size_bytes(), alignof(Node)));
  std::uninitialized_copy(items.begin(), items.end(), copies);
  return {kind, static_cast<std::uint32_t>(items.size()), copies, "", "", 0, place, place};
}

std::size_t first_repeated_key(std::span<const Node> items) {
  constexpr std::size_t few = 16;
  std::unordered_set<std::string_view> seen;
  for (std::size_t index = 0; index < items.size(); ++index) {
    const std::string_view key = items[index].key;
    const auto same = [key](const Node& other) { return key == other.key; };
    if (items.size() <= few ? std::any_of(items.data(), items.data() + index, same) : !seen.insert(key).second) {
      return index;
    }
  }
  return items.size();
}

}  // namespace tumult::kernel
