// Who and where an occurrence concerns: its roles, and what fills them.
#pragma once

#include <tumult/unstable/director.hpp>
#include <tumult/unstable/queries.hpp>

namespace tumult::events {

inline constexpr std::size_t most_roles = 8;

struct Role {
  Value source;            ///< Its key is the role's name.
  bool inherited = false;  ///< Only the event that this one follows fills it.
  Symbol name{};
  Query query{};
  Symbol table{};  ///< That of its rows, or none if it is a point.
};

/// For each of an event's roles, in their order: a row, or a point.
struct Cast {
  std::array<Symbol, most_roles> filled{};  ///< The role's name, or none while it is unfilled.
  std::array<Symbol, most_roles> tables{};
  std::array<Id, most_roles> ids{};
  std::array<Vec3, most_roles> places{};
};

/// The cells of a cast, as the inputs of expressions.
using CastInputs = std::array<const void*, most_roles>;

class Roles {
 public:
  explicit Roles(Value sources = {});
  /// Takes on the roles of an event that this one follows, before its own. False if it had them all.
  bool inherit(const Roles& earlier);
  void compile(const Setup& setup, Table directors);

  bool empty() const { return roles_.empty(); }
  bool any_inherited() const;
  std::span<const Role> all() const { return roles_; }
  /// The names of expressions on a table's rows, with the roles.
  Vocabulary vocabulary(Table table) const;
  CastInputs inputs(const Cast& cast) const;

  /// Another event's cast, or one from before a patch, in the order of these roles. A role stays unfilled if what had
  /// its name was a row of another table, or a point where it is a row.
  Cast arranged(const Cast& other) const;
  /// The cast that a command gives: a map from roles to rows' names or ids, or to points. It throws if that is wrong.
  Cast given(const Call& call, Value cast) const;
  /// Has a cast that content gives to a command checked at load.
  void expect(const Context& context, Value cast) const;
  /// Fills the unfilled roles in order, and tries a role's further picks if a later role finds nothing. It gives the
  /// role that it could not fill, or null.
  const Role* fill(const Call& call, Row director, Cast& cast) const;
  /// The first role whose row has gone, or null.
  const Role* lost(const Cast& cast) const;
  /// The first role that only an earlier event can fill, and that the cast lacks; or null.
  const Role* missing(const Cast& cast) const;
  /// The first role that the cast lacks, or null.
  const Role* unfilled(const Cast& cast) const;
  /// Writes the member "cast", if there are any roles.
  void write(Json& out, const Cast& cast) const;

 private:
  /// How many picks may be given up for one cast.
  static constexpr int most_retries = 64;

  const Role* fill_from(std::size_t first, const Call& call, Row director, Cast& cast, int& retries) const;

  std::vector<Role> roles_;
};

/// Keeps a cast in each row of a table.
class CastColumns {
 public:
  CastColumns(const Setup& setup, Table table);
  Cast get(Row row) const;
  void set(Row row, const Cast& cast) const;

 private:
  Write<std::array<Symbol, most_roles>> roles_;
  Write<std::array<Symbol, most_roles>> tables_;
  Write<std::array<Id, most_roles>> ids_;
  Write<std::array<float, 3 * most_roles>> places_;
};

}  // namespace tumult::events
