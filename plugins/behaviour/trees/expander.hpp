// The first step in building a tree: checks its shape, puts its subtrees in place, and finds its variables.
#pragma once

#include "catalogue.hpp"

namespace trees {

/// It owns what the placed elements point to.
class Expander {
 public:
  explicit Expander(Workshop& workshop) : workshop_(workshop), outermost_(workshop.setup, workshop.store) {}

  Placed expand(const std::string& id);
  /// Once all trees are expanded: makes a column for each variable that their scripts set.
  void define_variables();

 private:
  struct Script {
    Scope* scope;
    const Attribute* source;
  };

  Placed place(const Element& written, Scope& scope, std::size_t depth);
  bool within_limits(const Element& element, std::size_t depth);
  void place_subtree(Placed& placed, std::size_t depth);
  void check_children(const Placed& placed) const;
  void check_attributes(const Placed& placed) const;
  void note_writes(const Placed& placed);
  const Element& as_script(const Element& setter);

  Workshop& workshop_;
  Scope outermost_;
  std::deque<Scope> scopes_;
  std::deque<Element> rewritten_;
  std::vector<Script> scripts_;
  std::vector<std::string> open_trees_;
  std::map<std::string, std::size_t> uses_;
  std::size_t nodes_ = 0;
};

}  // namespace trees
