// The second step in building a tree: makes its nodes, lays out their state, and works out its version.
#include "tree.hpp"

#include "expander.hpp"

namespace tumult::trees {

namespace {

constexpr std::uint32_t most_words = 256;

/// Whether an attribute says what a node does, as opposed to what it is called.
bool has_meaning(const Attribute& attribute) {
  const std::string& name = attribute.name;
  return !attribute.text.empty() && name != "name" && name != "_description" && name != "_uid" && name != "_fullpath";
}

std::string meaning_of(const Element& element) {
  std::string text;
  for (const Attribute& attribute : element.attributes) {
    if (has_meaning(attribute)) text += join(text.empty() ? "" : " ", attribute.name, "=\"", attribute.text, "\"");
  }
  return text;
}

/// Its kind, and which attributes it has.
std::string outline_of(const Element& element) {
  std::set<std::string> names;
  for (const Attribute& attribute : element.attributes) {
    if (has_meaning(attribute)) names.insert(attribute.name);
  }
  std::string text = element.id;
  for (const std::string& name : names) text += join(" ", name);
  return text;
}

class TreeBuilder {
 public:
  TreeBuilder(BuildContext& context, Tree& tree)
      : context_(context), tree_(tree), content_(tree.id), bare_content_(tree.id) {}

  void build(const ExpandedNode& root) {
    tree_.root = make(root, 0, tree_.id);
    tree_.version = short_hash(content_);
    tree_.bare_version = short_hash(bare_content_);
    tree_.shape = short_hash(shape_);
    tree_.state_words = layout_.state_words;
    tree_.memory_words = (layout_.memory_bytes + 7) / 8;
    if (std::max(tree_.state_words, tree_.memory_words) > most_words) {
      context_.errors.error(root.element->place,
                            join(backquoted(tree_.id), " needs more than ", std::to_string(8 * most_words),
                                 " bytes of state or memory for each agent"));
    }
  }

 private:
  /// Null if it or anything below it is at fault.
  std::unique_ptr<TreeNode> make(const ExpandedNode& expanded, std::uint32_t depth, const std::string& path) {
    const auto index = static_cast<std::uint32_t>(tree_.lines.size());
    const std::size_t errors = context_.errors.so_far();
    const std::string meaning = meaning_of(*expanded.element);
    tree_.lines.push_back({expanded.label(), meaning, depth});

    const NodePosition position{tree_, index, new_token(index), symbol(path)};
    NodeBuilder builder(context_, layout_, expanded, position, make_children(expanded, depth, path));
    std::unique_ptr<TreeNode> node;
    if (context_.errors.so_far() == errors) {
      node = expanded.type->make(builder);
      if (!builder.memory_fields().empty()) tree_.memory.push_back({index, node->running(), builder.memory_fields()});
      node = guarded(builder, std::move(node));
    }
    std::ranges::move(builder.take_children(), std::back_inserter(tree_.orphans));
    if (!node) return nullptr;
    tree_.lines[index].node = node.get();
    tree_.lines[index].ports = builder.ports();
    const std::string layout = join(std::to_string(depth), ",", std::to_string(layout_.bits_taken), ",");
    content_ += join("<", expanded.element->id, " ", meaning, layout, std::to_string(layout_.memory_bytes));
    bare_content_ += join("<", expanded.element->id, " ", meaning, layout, "0");
    shape_ += join("<", outline_of(*expanded.element), layout);
    return node;
  }

  TreeNode::Children make_children(const ExpandedNode& expanded, std::uint32_t depth, const std::string& path) {
    TreeNode::Children children;
    std::map<std::string_view, int> namesakes;
    const std::uint32_t start = layout_.memory_bytes;
    std::uint32_t end = start;
    for (const ExpandedNode& child : expanded.children) {
      layout_.memory_bytes = expanded.type->children_overlap ? end : start;
      const std::string& kind = child.element->id;
      children.push_back(make(child, depth + 1, join(path, "/", kind, "#", std::to_string(++namesakes[kind]))));
      end = std::max(end, layout_.memory_bytes);
    }
    layout_.memory_bytes = end;
    return children;
  }

  std::uint32_t new_token(std::uint32_t index) {
    std::uint32_t token = short_hash(join(tree_.id, "#", std::to_string(index)));
    while (token == 0 || !context_.tokens.insert(token).second) ++token;
    return token;
  }

  BuildContext& context_;
  Tree& tree_;
  StateLayout layout_;
  std::string content_;
  std::string bare_content_;
  std::string shape_;
};

}  // namespace

std::uint32_t short_hash(const std::string& text) {
  const auto hash = static_cast<std::uint64_t>(symbol(text));
  return std::max(static_cast<std::uint32_t>(hash ^ hash >> 32U), 1U);
}

std::deque<Tree> build_trees(BuildContext& context, const std::vector<std::string>& ids) {
  VariableDiscovery variables(context);
  Expander expander(context, variables);
  std::vector<ExpandedNode> roots;
  roots.reserve(ids.size());
  for (const std::string& id : ids) roots.push_back(expander.expand(id));
  if (context.errors.so_far() == 0) variables.define_variables();
  if (context.errors.so_far() != 0) return {};

  std::deque<Tree> trees;
  for (std::size_t index = 0; index < ids.size(); ++index) {
    TreeBuilder(context, trees.emplace_back(Tree{.id = ids[index], .index = index})).build(roots[index]);
  }
  if (context.errors.so_far() == 0) return trees;
  // A leaf may have left work on its use to a later hook, which still runs so that every error is found.
  if ((context.store.compile_flags & TUMULT_COMPILE_PRIVATE) == 0)
    context.setup.keep<std::deque<Tree>>(std::move(trees));
  return {};
}

}  // namespace tumult::trees
