// Fills roles by their queries, and keeps the result.
#include "cast.hpp"

#include <algorithm>
#include <tumult/agents.hpp>
#include <tumult/unstable/command_checks.hpp>
#include <tumult/vectors.hpp>

namespace tumult::events {

Roles::Roles(Value sources) {
  for (const Value source : sources) roles_.push_back({source});
}

bool Roles::inherit(const Roles& earlier) {
  // The earlier event's order is kept, as each of its queries may name the roles before it.
  std::vector<Role> merged;
  std::vector<Role> rest = roles_;
  for (const Role& role : earlier.roles_) {
    const auto own = std::find_if(rest.begin(), rest.end(),
                                  [&](const Role& each) { return each.source.key() == role.source.key(); });
    merged.push_back(own != rest.end() ? *own : Role{role.source, true});
    if (own != rest.end()) rest.erase(own);
  }
  merged.insert(merged.end(), rest.begin(), rest.end());
  if (merged.size() == roles_.size()) return false;
  roles_ = std::move(merged);
  return true;
}

void Roles::compile(const Setup& setup, Table directors) {
  std::vector<Role> wanted = std::exchange(roles_, {});
  for (Role& role : wanted) {
    if (roles_.size() == most_roles) {
      return setup.error(role.source.key_place(),
                         join("an event may have at most ", std::to_string(most_roles), " roles"));
    }
    if (!role.source) setup.error(role.source.key_place(), "a role needs a query");
    role.name = setup.intern(role.source.key());
    setup.name("event role", role.source.key());
    role.query = Query(setup, role.source, vocabulary(directors));
    if (role.query && role.query.table()) role.table = setup.intern(role.query.table().name());
    if (role.query) roles_.push_back(role);
  }
}

Vocabulary Roles::vocabulary(Table table) const {
  Vocabulary names{.table = table};
  for (const Role& role : roles_) names.inputs.push_back(role.query.input(role.source.key().data()));
  return names;
}

CastInputs Roles::inputs(const Cast& cast) const {
  CastInputs cells{};
  for (std::size_t each = 0; each < roles_.size(); ++each) {
    cells[each] = roles_[each].query.table() ? static_cast<const void*>(&cast.ids[each]) : &cast.places[each];
  }
  return cells;
}

Cast Roles::arranged(const Cast& other) const {
  Cast cast;
  for (std::size_t each = 0; each < roles_.size(); ++each) {
    const auto place = static_cast<std::size_t>(std::find(other.filled.begin(), other.filled.end(), roles_[each].name) -
                                                other.filled.begin());
    if (place == most_roles) continue;
    // A save may lack the tables of its rows.
    const bool is_some_row = other.tables[place] == Symbol::none && other.ids[place] != Id::none;
    if (is_some_row ? roles_[each].table == Symbol::none : other.tables[place] != roles_[each].table) continue;
    cast.filled[each] = roles_[each].name;
    cast.tables[each] = roles_[each].table;
    cast.ids[each] = other.ids[place];
    cast.places[each] = other.places[place];
  }
  return cast;
}

Cast Roles::given(const Call& call, Value cast) const {
  Cast filled;
  for (const Value part : cast) {
    const auto role =
        std::find_if(roles_.begin(), roles_.end(), [&](const Role& each) { return each.name == symbol(part.key()); });
    if (role == roles_.end()) {
      call.unknown({}, "role", part.key(), roles_, &Role::name);
      throw Error("the event has no such role");
    }
    const auto each = static_cast<std::size_t>(role - roles_.begin());
    filled.filled[each] = role->name;
    filled.tables[each] = role->table;
    if (const Table table = role->query.table()) {
      const Row row = call.row_given(table, part);
      if (row == no_row)
        throw Error(join("the role ", backquoted(part.key()), " needs a row of ", backquoted(table.name())));
      filled.ids[each] = table.id(row);
    } else {
      if (!is_position(part))
        throw Error(join("the role ", backquoted(part.key()), " needs a point: [x, y] or [x, y, z]"));
      filled.places[each] = Axes(Setup(call.scope())).position_given(part);
    }
  }
  return filled;
}

void Roles::expect(const Context& context, Value cast) const {
  if (!cast.is_map()) return;
  for (const Value part : cast) {
    const auto role = std::ranges::find(roles_, symbol(part.key()), &Role::name);
    if (role == roles_.end()) {
      context.unknown(part.key_place(), "role", part.key(), roles_, &Role::name);
    } else if (const Table table = role->query.table()) {
      expect_row(context, table.raw(), part);
    }
  }
}

const Role* Roles::fill(const Call& call, Row director, Cast& cast) const {
  int retries = most_retries;
  return fill_from(0, call, director, cast, retries);
}

const Role* Roles::fill_from(std::size_t first, const Call& call, Row director, Cast& cast, int& retries) const {
  while (first < roles_.size() && cast.filled[first] != Symbol::none) ++first;
  if (first == roles_.size()) return nullptr;
  const Role* unfilled = &roles_[first];
  if (unfilled->inherited) return unfilled;
  const CastInputs cells = inputs(cast);
  for (const auto& pick : roles_[first].query.run(call, Batch::of(director).with(cells.data()))) {
    cast.filled[first] = roles_[first].name;
    cast.tables[first] = roles_[first].table;
    cast.ids[first] = Id{pick.id};
    cast.places[first] = position_of(pick);
    unfilled = fill_from(first + 1, call, director, cast, retries);
    if (unfilled == nullptr) return nullptr;
    cast.filled[first] = Symbol::none;
    if (--retries < 0) break;
  }
  return unfilled;
}

bool Roles::any_inherited() const {
  return std::any_of(roles_.begin(), roles_.end(), [](const Role& role) { return role.inherited; });
}

const Role* Roles::lost(const Cast& cast) const {
  for (std::size_t each = 0; each < roles_.size(); ++each) {
    const Table table = roles_[each].query.table();
    if (table && cast.filled[each] != Symbol::none && table.row(cast.ids[each]) == no_row) return &roles_[each];
  }
  return nullptr;
}

const Role* Roles::missing(const Cast& cast) const {
  for (std::size_t each = 0; each < roles_.size(); ++each) {
    if (roles_[each].inherited && cast.filled[each] == Symbol::none) return &roles_[each];
  }
  return nullptr;
}

const Role* Roles::unfilled(const Cast& cast) const {
  for (std::size_t each = 0; each < roles_.size(); ++each) {
    if (cast.filled[each] == Symbol::none) return &roles_[each];
  }
  return nullptr;
}

void Roles::write(Json& out, const Cast& cast) const {
  if (roles_.empty()) return;
  out.object("cast", [&] {
    for (std::size_t each = 0; each < roles_.size(); ++each) {
      if (cast.filled[each] == Symbol::none) continue;
      out.key(roles_[each].source.key());
      roles_[each].query.table() ? out.value(cast.ids[each]) : out.list(cast.places[each]);
    }
  });
}

CastColumns::CastColumns(const Setup& setup, Table table)
    : roles_(setup.private_column<std::array<Symbol, most_roles>>(table, "roles", "The roles that are filled",
                                                                  {.names = "event role"})),
      tables_(setup.private_column<std::array<Symbol, most_roles>>(table, "cast_tables", "The table of each one's row",
                                                                   {.names = "table"})),
      ids_(setup.private_column<std::array<Id, most_roles>>(table, "cast", "The row that fills each")),
      places_(setup.private_column<std::array<float, 3 * most_roles>>(table, "places", "Or the point that does")) {}

Cast CastColumns::get(Row row) const {
  Cast cast{roles_.read()[row], tables_.read()[row], ids_.read()[row]};
  std::memcpy(cast.places.data(), places_.read()[row].data(), sizeof(cast.places));
  return cast;
}

void CastColumns::set(Row row, const Cast& cast) const {
  roles_[row] = cast.filled;
  tables_[row] = cast.tables;
  ids_[row] = cast.ids;
  std::memcpy(places_[row].data(), cast.places.data(), sizeof(cast.places));
}

}  // namespace tumult::events
