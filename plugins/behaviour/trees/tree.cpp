// The second step in building a tree: makes its nodes, lays out their state, and works out its version.
#include "tree.hpp"

#include "expander.hpp"

namespace trees {

using tumult::join;

namespace {

constexpr std::uint32_t most_words = 256;

std::uint32_t short_hash(const std::string& text) {
  const auto hash = static_cast<std::uint64_t>(tumult::symbol(text));
  return std::max(static_cast<std::uint32_t>(hash ^ hash >> 32U), 1U);
}

/// The attributes that say what a node does, as opposed to what it is called.
std::string meaning_of(const Element& element) {
  std::string text;
  for (const Attribute& attribute : element.attributes) {
    const std::string& name = attribute.name;
    if (attribute.text.empty() || name == "name" || name == "_description" || name == "_uid" || name == "_fullpath") {
      continue;
    }
    text += join(text.empty() ? "" : " ", name, "=\"", attribute.text, "\"");
  }
  return text;
}

class Builder {
 public:
  Builder(Workshop& workshop, Tree& tree) : workshop_(workshop), tree_(tree), content_(tree.id) {}

  void build(const Placed& root) {
    tree_.root = make(root, 0);
    tree_.version = short_hash(content_);
    tree_.state_words = layout_.state_words;
    tree_.memory_words = (layout_.memory_bytes + 7) / 8;
    if (std::max(tree_.state_words, tree_.memory_words) > most_words) {
      workshop_.faults.error(root.element->place, join(tree_.id, " needs more than ", std::to_string(8 * most_words),
                                                       " bytes of state or memory for each agent"));
    }
  }

 private:
  /// Null if it or anything below it is at fault.
  std::unique_ptr<Node> make(const Placed& placed, std::uint32_t depth) {
    const auto index = static_cast<std::uint32_t>(tree_.lines.size());
    const std::size_t faults = workshop_.faults.so_far();
    const std::string meaning = meaning_of(*placed.element);
    tree_.lines.push_back({placed.label(), meaning, depth});

    Site site(workshop_, layout_, placed, index, new_token(index), make_children(placed, depth), tree_.ports);
    if (workshop_.faults.so_far() != faults) return nullptr;
    std::unique_ptr<Node> node = guarded(site, placed.type->make(site));
    tree_.lines[index].node = node.get();
    content_ += join("<", placed.element->id, " ", meaning, std::to_string(depth), ",",
                     std::to_string(layout_.bits_taken), ",", std::to_string(layout_.memory_bytes));
    return node;
  }

  Node::Children make_children(const Placed& placed, std::uint32_t depth) {
    Node::Children children;
    const std::uint32_t start = layout_.memory_bytes;
    std::uint32_t end = start;
    for (const Placed& child : placed.children) {
      layout_.memory_bytes = placed.type->children_overlap ? end : start;
      children.push_back(make(child, depth + 1));
      end = std::max(end, layout_.memory_bytes);
    }
    layout_.memory_bytes = end;
    return children;
  }

  std::uint32_t new_token(std::uint32_t index) {
    std::uint32_t token = short_hash(join(tree_.id, "#", std::to_string(index)));
    while (token == 0 || !workshop_.tokens.insert(token).second) ++token;
    return token;
  }

  Workshop& workshop_;
  Tree& tree_;
  Layout layout_;
  std::string content_;
};

}  // namespace

std::deque<Tree> build_trees(Workshop& workshop, const std::vector<std::string>& ids) {
  Expander expander(workshop);
  std::vector<Placed> roots;
  roots.reserve(ids.size());
  for (const std::string& id : ids) roots.push_back(expander.expand(id));
  if (workshop.faults.so_far() != 0) return {};
  expander.define_variables();

  std::deque<Tree> trees;
  for (std::size_t index = 0; index < ids.size(); ++index) {
    Builder(workshop, trees.emplace_back(Tree{.id = ids[index]})).build(roots[index]);
  }
  if (workshop.faults.so_far() != 0) trees.clear();
  return trees;
}

}  // namespace trees
