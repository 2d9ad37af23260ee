// The first step in building a tree: checks its shape, and puts its subtrees in place.
#pragma once

#include "discovery.hpp"

namespace tumult::trees {

/// It owns what the placed elements point to.
class Expander {
 public:
  Expander(BuildContext& context, VariableDiscovery& variables)
      : context_(context), variables_(variables), outermost_(context.setup, context.store) {}

  ExpandedNode expand(const std::string& id);

 private:
  ExpandedNode place(const Element& written, Blackboard& scope, std::size_t depth);
  bool within_limits(const Element& element, std::size_t depth);
  void place_subtree(ExpandedNode& expanded, std::size_t depth);
  void report_unknown_attribute(const ExpandedNode& expanded, const Attribute& attribute,
                                std::vector<std::string> offered) const;
  void check_children(const ExpandedNode& expanded) const;
  void check_attributes(const ExpandedNode& expanded) const;

  BuildContext& context_;
  VariableDiscovery& variables_;
  Blackboard outermost_;
  std::deque<Blackboard> scopes_;

  std::vector<std::string> open_trees_;
  std::map<std::string, std::size_t> uses_;
  std::size_t nodes_ = 0;
};

}  // namespace tumult::trees
