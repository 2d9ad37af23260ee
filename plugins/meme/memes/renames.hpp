// Finds what a name in an older save is called now. The kernel renames only a whole text in its exact letters, but
// memes are kept in lower case, and an option's id is made of its package's name and its own.
#pragma once

#include <span>
#include <tumult/call.hpp>
#include <unordered_map>

namespace tumult::memes {

class CurrentNames {
 public:
  /// `names` are those that the content has now, and `renamed` maps old names to new ones.
  CurrentNames(const Context& context, std::span<const Symbol> names, Value renamed);

  /// A name that matches nothing stays as it is, in case a later patch brings it back.
  Symbol of(Symbol saved);

 private:
  using Names = std::unordered_map<std::string, std::string>;

  Symbol search(const std::string& lowered) const;

  Context context_;
  std::unordered_map<Symbol, Symbol> settled_;
  std::unordered_map<std::string, Symbol> by_lower_case_;
  Names new_names_;
};

}  // namespace tumult::memes
