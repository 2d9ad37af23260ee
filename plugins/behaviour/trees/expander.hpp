// The first step in building a tree: checks its shape, puts its subtrees in place, and finds its variables.
#pragma once

#include "registry.hpp"

namespace tumult::trees {

/// It owns what the placed elements point to.
class Expander {
 public:
  explicit Expander(BuildContext& context) : context_(context), outermost_(context.setup, context.store) {}

  ExpandedNode expand(const std::string& id);
  /// Once all trees are expanded: makes a column for each variable that their scripts set.
  void define_variables();

 private:
  struct Script {
    Blackboard* scope;
    const Attribute* source;
  };

  ExpandedNode place(const Element& written, Blackboard& scope, std::size_t depth);
  bool within_limits(const Element& element, std::size_t depth);
  void place_subtree(ExpandedNode& expanded, std::size_t depth);
  void check_children(const ExpandedNode& expanded) const;
  void check_attributes(const ExpandedNode& expanded) const;
  void note_writes(const ExpandedNode& expanded);
  const Element& as_script(const Element& setter);

  BuildContext& context_;
  Blackboard outermost_;
  std::deque<Blackboard> scopes_;
  std::deque<Element> rewritten_;
  std::vector<Script> scripts_;
  std::vector<std::string> open_trees_;
  std::map<std::string, std::size_t> uses_;
  std::size_t nodes_ = 0;
};

}  // namespace tumult::trees
