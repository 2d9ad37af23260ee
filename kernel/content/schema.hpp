// Declared fields, compiled. plugin.h gives the grammar of their types.
#pragma once

#include <tumult/plugin.h>

#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <tumult/duration.hpp>
#include <tumult/json.hpp>

#include "content/files.hpp"
#include "content/tree.hpp"

namespace tumult::kernel {

struct Type {
  enum Kind {
    any,
    flag,
    text,
    expression,
    path,
    object,
    one_of,
    name_of,
    row_of,
    number,
    integer,
    duration,
    list_of,
    map_of
  };

  Kind kind = any;
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool on_calendar = false;  ///< A duration that is in game time unless it says otherwise, and is given in that.
  std::vector<std::string> words{};  ///< The choices, or the one name of a set or a table.
  std::shared_ptr<const Type> item{};
  std::shared_ptr<const Type> otherwise{};
};

/// The sets that "name of" refers to.
using NameSets = std::map<std::string, std::set<std::string, std::less<>>, std::less<>>;

struct Schema {
  /// Throws if the declaration is faulty. Defaults are kept in `arena`.
  Schema(const tumult_field& field, Arena& arena);

  /// Writes the declaration as a JSON object.
  void describe(Json& out, const NameSets& sets) const;
  void describe_fields(Json& out, const NameSets& sets) const;

  std::string name;
  std::string type_text;
  std::string help;
  Type type;
  bool required;
  Value fallback;
  std::vector<Schema> fields;
};

/// Holds values to their schemas. What it returns has durations in seconds, paths resolved, and every declared key.
class Checker {
 public:
  /// `game_rate` is that of tumult_clock.
  Checker(Arena& arena, Diagnostics& diagnostics, double game_rate, const NameSets* sets = nullptr)
      : arena_(arena),
        diagnostics_(diagnostics),
        rate_(game_rate < 0 ? std::nullopt : CalendarRate(game_rate)),
        sets_(sets) {}

  /// Lets texts that begin with "=" stand for any value, because they are worked out later.
  void allow_formulas() { formulas_ = true; }
  /// Lets a number stand for that many of the world's seconds, which is what a formula makes of a duration.
  void allow_bare_seconds() { bare_seconds_ = true; }

  /// Says where paths lead. It is the disk otherwise.
  Checker& with_paths(PathSpace space) {
    space_ = space;
    return *this;
  }

  /// Gives the id for a value of the type "row of TABLE", or throws. With none, such a value is left as it is.
  std::function<tumult_id(const std::string& table, Value given)> find_row;
  /// Says whether a set has a name that is not in its list, as a table has its rows' names. It may throw.
  std::function<bool(const std::string& set, Value given)> find_name;

  /// `parent` is where a missing value is reported.
  Value check(Value value, const Schema& schema, Place parent) { return arena_.keep(field(value, schema, parent)); }

 private:
  struct Key {
    std::string_view name;
    const Key* outer;
  };

  Node field(Value value, const Schema& schema, Place parent);
  std::optional<Node> typed(Value value, const Type& type, const Schema& schema);
  std::optional<Node> scalar(Value value, const Type& type) const;
  std::string clock_problem_of(Value value, const Type& type) const;
  Node object(Value value, const Schema& schema);
  Node items(Value value, const Type& type, const Schema& schema);
  void complain(Value value, const Type& type);
  std::vector<std::string_view> choices(const Type& type) const;
  std::string subject() const;

  Arena& arena_;
  Diagnostics& diagnostics_;
  CalendarRate rate_;
  const NameSets* sets_;
  bool formulas_ = false;
  bool bare_seconds_ = false;
  PathSpace space_ = PathSpace::disk;
  const Key* key_ = nullptr;  // Of the value in hand.
};

}  // namespace tumult::kernel
