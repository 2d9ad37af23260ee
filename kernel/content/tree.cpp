#include "content/tree.hpp"

#include <algorithm>
#include <memory>
#include <unordered_set>

namespace tumult::kernel {

void* Arena::allocate(std::size_t bytes, std::size_t alignment) {
  if (!memory_) {
    if (first_block_.size() < wanted_) first_block_ = std::vector<std::byte>(2 * wanted_);
    first_block_.empty() ? memory_.emplace() : memory_.emplace(first_block_.data(), first_block_.size());
  }
  used_ += bytes + alignment;
  return memory_->allocate(bytes, alignment);
}

void Arena::clear() {
  constexpr std::size_t most_kept = 4U << 20U;
  memory_.reset();
  if (used_ > most_kept) {
    scratch = {};
  } else {
    wanted_ = std::max(wanted_, used_);
  }
  used_ = 0;
}

std::span<Node> Arena::nodes(std::size_t count) {
  if (count == 0) return {};
  auto* const first = static_cast<Node*>(allocate(count * sizeof(Node), alignof(Node)));
  std::uninitialized_default_construct_n(first, count);
  return {first, count};
}

const char* Arena::copy(std::string_view text) {
  auto* letters = static_cast<char*>(allocate(text.size() + 1, 1));
  *std::copy(text.begin(), text.end(), letters) = '\0';
  return letters;
}

Value Arena::keep(const Node& node) { return Value(parent(TUMULT_LIST, {&node, 1}, {}).items); }

Node Arena::text(std::string_view text, Place place) {
  return {TUMULT_TEXT, 0, nullptr, "", copy(text), 0, place, place};
}

Node Arena::parent(std::uint32_t kind, std::span<const Node> items, Place place) {
  const std::span<Node> copies = nodes(items.size());
  std::ranges::copy(items, copies.begin());
  return parent_of(kind, copies, place);
}

std::size_t first_repeated_key(std::span<const Node> items) {
  constexpr std::size_t few = 32;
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
