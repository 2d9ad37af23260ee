// Finds the variables that trees create, by compiling their scripts on trial, and gives each a column.
#pragma once

#include "registry.hpp"

namespace tumult::trees {

/// It owns the elements that `as_script` gives.
class VariableDiscovery {
 public:
  explicit VariableDiscovery(BuildContext& context) : context_(context) {}

  /// Makes the variables of a node's output ports, and remembers its scripts.
  void note(const ExpandedNode& expanded);
  /// A SetBlackboard with the attribute `code` added. It loses that again if its key turns out to vary.
  const Element& as_script(const Element& setter, Blackboard& scope);
  /// Once all trees are noted: makes a column for each variable that their scripts set.
  void define_variables();

 private:
  struct Script {
    Blackboard* scope;
    const Attribute* source;
  };
  struct Setter {
    Blackboard* scope;
    Element* element;
    std::string key;
  };

  struct Output {
    Blackboard* scope;
    std::string name;
    Place place;
  };

  void discover_all();
  void settle_key(Setter& setter, std::span<const Script> scripts);
  void report_missing_colons() const;
  void note_words(const Attribute& attribute);
  void check_lone_outputs() const;

  BuildContext& context_;
  std::vector<Script> scripts_;  ///< Those that have not yet compiled.
  std::vector<Setter> setters_;
  std::deque<Element> rewritten_;
  std::deque<Attribute> extra_scripts_;
  std::set<std::string, std::less<>> linked_;  ///< Every name that stands in braces.
  std::vector<Output> outputs_;                ///< The ports that made a variable.
  /// For each word, the attribute in which it stands; null if there are several.
  std::map<std::string, const Attribute*> words_;
};

/// A script that gives the variable `key` the value of a SetBlackboard, in the form that `target` holds if it exists.
std::string setting_script(const Element& setter, Blackboard& scope, const std::string& key,
                           const tumult_column* target);

}  // namespace tumult::trees
