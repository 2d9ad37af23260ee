// The memory behind values, and the readers that fill it. Nodes never change once made, so trees share them freely.
#pragma once

#include <memory_resource>
#include <optional>
#include <span>
#include <tumult/json.hpp>
#include <vector>

#include "content/diagnostics.hpp"

namespace tumult::kernel {

using Node = tumult_value;

inline constexpr std::size_t deepest_nesting = 64;
inline constexpr std::size_t most_nodes = 20'000'000;

constexpr Node null_node(Place place = {}) { return {TUMULT_NULL, 0, nullptr, "", "", 0, place, place}; }

class Arena {
 public:
  const char* copy(std::string_view text);
  Value keep(const Node& node);
  Node text(std::string_view text, Place place);
  /// A list or a map that holds copies of `items`.
  Node parent(std::uint32_t kind, std::span<const Node> items, Place place);
  /// Room for the items of a list or a map, which the caller fills in.
  std::span<Node> nodes(std::size_t count);

  /// Ends every value. Unless they were very many, as many again then take no new memory.
  void clear();

  /// What `read_json` works in, kept here for its memory.
  struct Scratch {
    std::vector<Node> open_items;
    std::string text;
    Json number;
  } scratch;

 private:
  void* allocate(std::size_t bytes, std::size_t alignment);

  std::vector<std::byte> first_block_;
  std::size_t used_ = 0;
  std::size_t wanted_ = 0;  // The most that was used between two clears.
  std::optional<std::pmr::monotonic_buffer_resource> memory_;
};

/// A list or a map of items that are already in an arena.
constexpr Node parent_of(std::uint32_t kind, std::span<const Node> items, Place place) {
  return {kind, static_cast<std::uint32_t>(items.size()), items.data(), "", "", 0, place, place};
}

/// `node`, under the key that `keyed` has.
constexpr Node under_key_of(Node node, const Node& keyed) {
  node.key = keyed.key;
  node.key_place = keyed.key_place;
  return node;
}

/// Throws an Error that says where the text stops being JSON.
Value read_json(Arena& arena, std::string_view json);

bool is_json(std::string_view text);

/// Reports what is wrong and returns what could be read. `file` must outlive the tree. A null that was typed out,
/// unlike an empty value, has the text "null".
Value read_yaml(Arena& arena, std::string_view yaml, const char* file, Diagnostics& diagnostics);

/// The index of the first item whose key an earlier one has, or the count if there is none.
std::size_t first_repeated_key(std::span<const Node> items);

}  // namespace tumult::kernel
