// What names mean in a tree. Its variables are the agent's columns. Each use of a SubTree has a blackboard of its own,
// whose variables are in columns too, unless they are given as literals and never written.
#pragma once

#include <set>
#include <tumult/services/expressions.hpp>

#include "documents.hpp"

namespace tumult::trees {

using NameSet = std::set<std::string, std::less<>>;

/// Where variables are kept: the agents' table, or a rehearsal's.
struct VariableStore {
  Table table;
  /// `tree` is the ID of the tree that has the variable to itself, or empty for a column of the agent's.
  std::function<const tumult_column*(const std::string& tree, const std::string& name, std::uint32_t type,
                                     std::uint32_t lanes, const ColumnOptions& options)>
      define;
  std::uint32_t compile_flags = 0;
  bool trees_own_variables = false;  ///< Whatever a tree creates is its own, as what a SubTree creates is.
  NameSet private_names{};           ///< Otherwise only these are.
};

bool is_name_byte(char byte);
std::string_view trimmed(std::string_view text);
/// The name that ends, but for spaces, just before a position in a script; empty if it is reached through an id.
std::string_view name_before(std::string_view script, std::size_t end);
/// The name inside "{name}", or nothing for a literal. "{=}" stands for the attribute's own name.
std::optional<std::string> linked_name(const Attribute& attribute);
/// A finite number, or true or false as 1 or 0.
std::optional<double> to_number(std::string_view text);

/// A column, or else a literal, or neither if the name is unknown.
struct Variable {
  const tumult_column* column = nullptr;
  const Attribute* literal = nullptr;

  explicit operator bool() const { return column != nullptr || literal != nullptr; }
};

class Blackboard {
 public:
  /// The agent's own.
  Blackboard(const Setup& setup, const VariableStore& store) : setup_(setup), store_(store) {}
  /// A SubTree's within `tree`, or that tree's own if `path` is its ID. The names of its variables begin with `path`.
  Blackboard(Blackboard& parent, std::string tree, std::string path, bool autoremap);

  /// Takes one of a SubTree's attributes, which must outlive the scope.
  void pass(const Attribute& port);

  Variable find(std::string_view name);
  std::vector<std::string> names() const;
  /// The column for a name that something writes, which is made if need be.
  const tumult_column* make_writable(std::string_view name, std::uint32_t type, std::uint32_t lanes, Table target);
  /// Makes columns for what a script sets. False if it does not compile, perhaps for want of another's variables.
  bool discover(const Attribute& script);

  /// Reports a name that a SubTree links to a variable that does not exist, and says whether it is one.
  bool report_broken_link(std::string_view name, TreeErrors& errors, Place place);
  /// For compiling. A name that is linked to nothing is reported at `place`.
  Vocabulary vocabulary(TreeErrors& errors, Place place);

 private:
  struct Local {
    Variable variable{};
    tumult_column trial{};  ///< Takes a literal's place while finding out whether a script writes it.
  };
  struct Home {
    Blackboard* scope;
    std::string name;
  };

  Home home_of(std::string_view name);
  Local* local(std::string_view name);
  std::string mark_new_names(const std::string& script);
  tumult_binding constant(const Attribute& literal) const;

  Setup setup_;
  const VariableStore& store_;
  Blackboard* parent_ = nullptr;
  std::string tree_;
  std::string path_;
  bool autoremap_ = false;
  std::map<std::string, std::string, std::less<>> links_;
  std::map<std::string, Local, std::less<>> locals_;
};

}  // namespace tumult::trees
