// Columns for the variables that belong to one tree. An agent runs one tree at a time, so all trees share these slots.
#pragma once

#include "tree.hpp"

namespace tumult::trees {

class VariableSlots {
 public:
  VariableSlots(const Setup& setup, Table agents) : setup_(setup), agents_(agents) {}

  /// The first slot of that type that the tree does not use yet.
  const tumult_column* define(const std::string& tree, const std::string& name, std::uint32_t type, std::uint32_t lanes,
                              const ColumnOptions& options) {
    const std::string kind = join("own/", type_names[type], lanes != 1 ? "x" + std::to_string(lanes) : "",
                                  options.target.empty() ? "" : "/", options.target);
    const std::string slot = join(kind, "#", std::to_string(++taken_[{tree, kind}]));
    const tumult_column* column = agents_.find(slot);
    if (column == nullptr) {
      column = setup_.column(agents_, slot, type, lanes, "A variable of whichever tree it runs; see `trees.inspect`",
                             {.target = options.target, .flags = TUMULT_DISPOSABLE});
    }
    // In saves of format 1, a variable of the whole tree is a column of its bare name.
    const std::string former = name.substr(name.find('/', tree.size() + 1) == std::string::npos ? tree.size() + 1 : 0);
    OwnVariable& variable =
        by_tree_[tree].emplace_back(OwnVariable{name, column, setup_.former_column(agents_, former.c_str())});
    visit_type(type, [&]<class T>(T initial) {
      if constexpr (std::is_arithmetic_v<T>) initial = static_cast<T>(options.initial);
      if constexpr (std::is_same_v<T, Symbol>) initial = setup_.intern(options.initial_text);
      std::memcpy(variable.initial.data(), &initial, sizeof(initial));
    });
    return column;
  }

  /// Gives a tree the list of its variables, which are then part of its shape.
  void hand_to(Tree& tree) {
    tree.variables = std::move(by_tree_[tree.id]);
    std::string all = std::to_string(tree.shape);
    for (const OwnVariable& variable : tree.variables) {
      all += join(variable.column->name, variable.name.substr(variable.name.rfind('/')),
                  std::to_string(variable.initial[0]));
    }
    tree.shape = short_hash(all);
  }

 private:
  Setup setup_;
  Table agents_;
  std::map<std::pair<std::string, std::string>, int> taken_;  ///< By tree and kind of slot.
  std::map<std::string, std::vector<OwnVariable>> by_tree_;
};

}  // namespace tumult::trees
