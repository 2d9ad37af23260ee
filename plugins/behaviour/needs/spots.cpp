// The kinds of spot that content describes, and the table of the spots themselves.
#include "spots.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <tumult/unstable/name_sets.hpp>

namespace tumult::needs {
namespace {

constexpr std::size_t most_spots_of_a_kind = 1'000'000;

Field kinds_field() {
  return {"spots",
          "map of object",
          "The kinds of spot, each of which holds one agent at a time",
          "{}",
          {{"at", "any",
            "A place on the map, with a spot on each cell; or [x, y] in metres; or a list of these; or a map from "
            "their owners' names to these",
            optional},
           {"count", "expression", "How many of them are open, counting from the first; by default all", optional},
           {"satisfies", "map of expression", "How much each need falls in a second; below 0 it rises", "{}"},
           {"if", "expression", "Which agents may choose it", optional},
           {"price", "expression", "What it costs the agent who is choosing; see thrift", "0"},
           {"stock", "text", "What each portion takes a unit of: GLOBAL.COLUMN, or spots.COLUMN", optional},
           {"portion", "duration 0.001..", "How long a portion lasts; 1s with a stock or each_portion", optional},
           {"needs_help", "expression", "For which agents it works only while another assists", optional},
           {"patience", "duration", "How long in all an agent waits for that help; by default for ever", optional},
           {"range", "number 0..1e9", "From how many metres away it is chosen; by default any", optional},
           {"reach", "number 0.01..1000000", "From how many metres it can be used", "1"},
           {"on_start", "any", "Effects on an agent who has arrived", optional},
           {"each_portion", "any", "Effects on an agent who takes a portion", optional},
           {"on_end", "any", "Effects on an agent who had started, however it stops, unless by removal", optional}}};
}

/// Adds the positions that one item of a kind's `at` stands for.
/// `taken` has the points that earlier places have given. Where places overlap, there is still one spot on each.
void add_positions(const Setup& setup, const Navigation& navigation, Value where, std::set<Vec3>& taken,
                   std::vector<Vec3>& positions) {
  if (is_position(where)) {
    positions.push_back(Axes(setup).position_given(where));
    if (navigation.is_solid(positions.back())) setup.error(where.place(), "this spot is in a wall, or off the map");
    return;
  }
  if (!where.is_text()) return setup.error(where.place(), "expected a place on the map, or [x, y]");
  const std::uint32_t place = navigation.expect_place(setup, where.text(), where.place());
  const std::uint32_t points = place != TUMULT_NO_PLACE ? navigation.places()[place].points : 0;
  if (positions.size() + points > most_spots_of_a_kind) {
    return setup.error(where.place(), "a kind may have at most 1,000,000 spots");
  }
  for (std::uint32_t point = 0; point < points; ++point) {
    if (const auto [at, is_new] = taken.insert(navigation.point_of(place, point)); is_new) positions.push_back(*at);
  }
}

/// Adds the spots of a kind's `at`, or of a part of it. `agents` is the set of their owners' names.
void add_spots(const Setup& setup, const Navigation& navigation, const std::string& agents, Value at, Symbol owner,
               std::map<Symbol, std::set<Vec3>>& taken, SpotKind& kind) {
  if (at.is_map() || (at.is_list() && !is_position(at))) {
    for (const Value item : at) {
      if (at.is_map()) setup.expect_name(agents, item.key(), item.key_place());
      add_spots(setup, navigation, agents, item, at.is_map() ? setup.intern(item.key()) : owner, taken, kind);
    }
  } else if (at) {
    add_positions(setup, navigation, at, taken[owner], kind.positions);
    kind.owners.resize(kind.positions.size(), owner);
  }
}

}  // namespace

Stock::Stock(const Context& context, Value name, Table spots) {
  std::vector<std::string> known;
  for (std::uint32_t index = 0; const auto* raw = context.kernel().table_at(context.scope(), index); ++index) {
    const Table table(raw);
    if (table != spots && (raw->flags & TUMULT_GLOBAL) == 0) continue;
    for (const tumult_column* column : table.columns()) {
      const bool counts = column->type > TUMULT_BOOL && column->type <= TUMULT_F64 && column->lanes == 1;
      if (!counts || (column->flags & TUMULT_GUARDED) != 0) continue;
      if (known.emplace_back(join(table.name(), ".", column->name)) != name.text()) continue;
      column_ = column;
      per_spot_ = table == spots;
      return;
    }
  }
  context.unknown(name.place(), "number in a global or in spots", name.text(), known);
}

bool Stock::has_unit(Row spot) const {
  return column_ == nullptr || visit_type(column_->type, [&]<class T>(T) {
           return static_cast<double>(Read<T>(column_)[per_spot_ ? spot : 0]) >= 1;
         });
}

double Stock::take(Row spot, double units) const {
  if (column_ == nullptr) return units;
  visit_type(column_->type, [&]<class T>(T) {
    if constexpr (std::is_arithmetic_v<T>) {
      T& held = Write<T>{column_}[per_spot_ ? spot : 0];
      units = std::clamp(std::floor(static_cast<double>(held)), 0.0, units);
      held -= static_cast<T>(units);
    }
  });
  return units;
}

float SpotKind::relief(const Call& call, const Need& need, Row agent) const {
  for (const Relief& each : reliefs) {
    if (each.need != &need) continue;
    return each.rate.constant() ? static_cast<float>(each.rate.constant_number())
                                : each.rate.value<float>(call, Batch::of(agent));
  }
  return 0;
}

Spots::Spots(Setup& setup, NeedLevels& levels, const Agents& agents)
    : table(setup.spawns(setup.table("spots", "Places that one agent at a time can use"))),
      levels_(levels),
      relief_setup_(setup.part()) {
  setup.name_set("spot");
  const ColumnOptions own{.guarded = true};
  const ColumnOptions agent{.target = std::string(agents.table.name()), .guarded = true};
  kind = setup.column<Symbol>(table, "kind", "One of the kinds under `spots`", {.names = "spot"});
  position = setup.column<Vec3>(table, "position", "Where it is, in metres");
  number = setup.column<std::uint32_t>(table, "number", "It is open only if this is below its kind's `count`");
  belongs_to = setup.column<Symbol>(table, "belongs_to", "If set, the name of the only agent who uses it",
                                    {.names = std::string(agents.table.name())});
  enabled = setup.column<bool>(table, "enabled", "Whether it is in working order", {.initial = 1});
  open = setup.column<bool>(table, "open", "Whether it is enabled and within its kind's `count`", own);
  holder = ClaimPlaces(setup.column<Id>(table, "holder", "Who is using it, or on the way", agent));
  helper = ClaimPlaces(setup.column<Id>(table, "helper", "Who is assisting the holder, or on the way", agent));
  wants_help = setup.column<bool>(table, "wants_help", "Whether its holder has arrived and needs a helper", own);
  helped = setup.column<bool>(table, "helped", "Whether its helper has arrived", own);
  yielding = setup.private_column<bool>(table, "yielding", "Whether its holder is on the way, with no urgent need");
  setup.key(kind, position);
  listed_ = setup.private_column<bool>(table, "listed", "Whether it comes from its kind's `at`");
  const Table shared = setup.table("needs", "What all spots share", {.flags = TUMULT_GLOBAL | TUMULT_PRIVATE});
  laid_out_as_ = setup.column<std::uint64_t>(shared, "layout", "A hash of the listed spots");
  for (const Value config : setup.setting(kinds_field())) read_kind(setup, config);
}

void Spots::read_kind(const Setup& setup, Value config) {
  setup.name("spot", config.key());
  SpotKind& made = kinds.emplace_back(SpotKind{config, setup.intern(config.key())});
  for (const Value rate : config["satisfies"]) {
    if (const Need* need = levels_.expect(setup, rate.key(), rate.key_place())) made.reliefs.push_back({need, rate});
  }
  made.reach = config["reach"].real();
  made.range = config["range"] ? config["range"].real() : std::numeric_limits<float>::max();
  made.portion = config["portion"] ? config["portion"].real() : config["stock"] || config["each_portion"] ? 1 : 0;
  if (made.portion > 0 && made.portion * 10'000 < setup.dt()) {
    setup.error(config.place(), "a tick may hold at most 10,000 portions: lengthen `portion`");
  }
  if (config["patience"] && !config["needs_help"]) {
    setup.warn(config["patience"].place(), "`patience` does nothing without `needs_help`");
  }
}

void Spots::connect(Setup& setup) {
  const Navigation navigation(setup.part());
  levels_.connect();
  for (SpotKind& each : kinds) {
    for (auto& [need, source, rate] : each.reliefs) {
      rate = Expressions(relief_setup_).number(source, {.table = need->level.table()});
      levels_.allow_for(setup, *need, rate);
      if (!rate || (rate.constant() && rate.constant_number() <= 0)) continue;
      each.meets |= levels_.bit(*need);
    }
    meets |= each.meets;
    if (each.config["stock"]) each.stock = Stock(setup, each.config["stock"], table);
    std::map<Symbol, std::set<Vec3>> taken;
    add_spots(setup, navigation, names_of(belongs_to.raw()), each.config["at"], Symbol::none, taken, each);
    const auto bytes = std::as_bytes(std::span(each.positions));
    const Symbol hash = symbol({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    layout_hash_ += static_cast<std::uint64_t>(hash) * (static_cast<std::uint64_t>(each.name) | 1U);
  }
}

void Spots::place(Row row, const SpotKind& of, Row index) const {
  kind[row] = of.name;
  position[row] = of.positions[index];
  number[row] = index;
  belongs_to[row] = of.owners[index];
  listed_[row] = true;
}

void Spots::start(Call& call) const {
  *laid_out_as_ = layout_hash_;
  for (const SpotKind& each : kinds) {
    if (each.positions.empty()) continue;
    const Row first = call.spawn(table, static_cast<Row>(each.positions.size()));
    for (Row index = 0; index < each.positions.size(); ++index) place(first + index, each, index);
  }
}

// The kernel brings a patch to the spots, and to this hash. It cannot for a save of format 1, which does not say what
// its content was, so only there do the hashes differ.
void Spots::restore(Call& call) const {
  if (std::exchange(*laid_out_as_, layout_hash_) == layout_hash_) return;
  std::multimap<std::pair<Symbol, Vec3>, Row> saved;
  for (Row row = 0; row < table.rows(); ++row) {
    if (listed_[row]) saved.emplace(std::pair(kind[row], position[row]), row);
  }
  for (const SpotKind& each : kinds) {
    for (Row index = 0; index < each.positions.size(); ++index) {
      const auto same = saved.extract({each.name, each.positions[index]});
      place(same ? same.mapped() : call.spawn(table), each, index);
    }
  }
  for (const auto& [key, row] : saved) call.remove(table, table.id(row));
}

std::size_t Spots::find_kind(Symbol name) const {
  const auto found = std::find_if(kinds.begin(), kinds.end(), [&](const SpotKind& each) { return each.name == name; });
  return found != kinds.end() ? static_cast<std::size_t>(found - kinds.begin()) : no_kind;
}

std::size_t Spots::expect_kind(const Context& context, std::string_view name, Place typed_at) const {
  const std::size_t found = find_kind(symbol(name));
  if (found == no_kind) context.unknown(typed_at, "kind of spot", name, kinds, &SpotKind::name);
  return found;
}

}  // namespace tumult::needs
