// What must be done one agent at a time, in order of id: granting spots, taking stock, and running effects.
#include "settling.hpp"

namespace needs {

using tumult::Batch;
using tumult::Json;

Settling::Settling(Setup& setup, Model& model, Living& living, Chooser& chooser)
    : model_(model), living_(living), chooser_(chooser) {
  const tumult::Field agent{"agent", "integer", "Who"};
  const tumult::Field kind{"kind", "text", "The kind of spot"};
  started_ =
      setup.topic("needs.start", "An agent has started to use a spot", {agent, kind, {"spot", "integer", "Which"}});
  stopped_ = setup.topic("needs.stop", "An agent has stopped using a spot",
                         {agent, kind, {"finished", "bool", "False if it was cut short"}});
  limited_ =
      setup.topic("needs.limit", "A need with consequences has reached its limit", {agent, {"need", "text", "Which"}});

  const Setup sweeping = setup.part();
  for (const Setup& scope : {setup, sweeping}) {
    claims_.let_read(scope);
    scope.reads(claims_.needs_help);
    scope.writes(spots_.holder, spots_.helper, spots_.wants_help, spots_.helped);
  }
  sweeping.system(
      {.name = "needs.sweep", .phase = tumult::Phase::end, .table = spots_.table, .chunk = tumult::chunk_rows},
      [this](Call& call) { sweep(call); });

  setup.inherit(claims_.scope());
  setup.inherit(chooser.scope());
  setup.reads(spots_.kind);
  setup.uses_cache("needs.agendas", TUMULT_WRITE);
  setup.uses_cache("needs.listings", TUMULT_WRITE);
  model.levels.let_read(setup);
  setup.system({.name = "needs.settle", .phase = tumult::Phase::resolve}, [this](Call& call) { settle(call); });
}

void Settling::connect(Setup& setup) {
  const tumult::Vocabulary agent{.table = model_.agents.table};
  const tumult::Expressions expressions(setup);
  for (Need& need : model_.levels.all) {
    need.consequences = tumult::Effects(setup, need.config["at_limit"], agent);
    if (need.at_limit) setup.writes(need.at_limit);
  }
  for (const Kind& kind : spots_.kinds) {
    Script& script = scripts_.emplace_back();
    script.needs_help = expressions.condition(kind.config["needs_help"], agent);
    for (const Kind::Relief& relief : kind.reliefs) script.reliefs.push_back(expressions.number(relief.rate, agent));
    script.on_start = tumult::Effects(setup, kind.config["on_start"], agent);
    script.each_portion = tumult::Effects(setup, kind.config["each_portion"], agent);
    script.on_end = tumult::Effects(setup, kind.config["on_end"], agent);
    if (kind.stock.column() != nullptr) setup.uses(kind.stock.column(), TUMULT_WRITE);
  }
}

// Empties one list of every agenda into `rows_`.
void Settling::gather(std::vector<Id> Agenda::*list) {
  ids_.clear();
  for (Agenda& agenda : living_.agendas) {
    ids_.insert(ids_.end(), (agenda.*list).begin(), (agenda.*list).end());
    (agenda.*list).clear();
  }
  std::sort(ids_.begin(), ids_.end());
  ids_.erase(std::unique(ids_.begin(), ids_.end()), ids_.end());
  rows_.clear();
  for (const Id id : ids_) {
    if (const Row row = model_.agents.table.row(id); row != tumult::no_row) rows_.push_back(row);
  }
}

void Settling::settle(const Call& call) {
  gather(&Agenda::claims);
  turned_away_ = 0;
  for (const Row row : rows_) {
    if (claims_.stage[row] != in_use) stop_using(call, row);
    if (spots_.table.row(claims_.spot[row]) == tumult::no_row) {
      if (claims_.stage[row] != unclaimed) claims_.end(row, failed);
      continue;
    }
    if (claims_.stage[row] == asking) grant(call, row);
    if (claims_.stage[row] == arrived) start_using(call, row);
    if (claims_.stage[row] == in_use && !claims_.assisting[row]) take_portions(call, row);
    if (claims_.stage[row] != in_use) stop_using(call, row);
  }
  reach_limits(call);
}

void Settling::stop_using(const Call& call, Row row) {
  const Symbol name = std::exchange(claims_.using_kind[row], Symbol::none);
  if (name == Symbol::none) return;
  stopped_.emit(call, [&](Json& record) {
    record.field("agent", model_.agents.table.id(row)).field("kind", call.text(name));
    record.field("finished", claims_.stage[row] == finished);
  });
  if (const std::size_t kind = spots_.find_kind(name); kind != Spots::no_kind)
    scripts_[kind].on_end.run(call, Batch::of(row));
}

// The leaf chose a spot that was free when the tick began. If an earlier id has taken it, the agent gets the next best.
void Settling::grant(const Call& call, Row row) {
  const Id self = model_.agents.table.id(row);
  const bool assists = claims_.assisting[row];
  const Write<Id>& takers = assists ? spots_.helper : spots_.holder;
  Row spot = spots_.table.row(claims_.spot[row]);
  if (takers[spot] != Id::none && takers[spot] != self) {
    const Need* need = model_.levels.find(claims_.meeting[row]);
    const std::size_t kind =
        need != nullptr && claims_.any_kind[row] ? Spots::no_kind : spots_.find_kind(spots_.kind.read()[spot]);
    claims_.spot[row] = Id::none;
    spot =
        kind != Spots::no_kind || need != nullptr ? chooser_.choose(call, row, {kind, need, assists}) : tumult::no_row;
  }
  const std::size_t kind = spot != tumult::no_row ? spots_.find_kind(spots_.kind.read()[spot]) : Spots::no_kind;
  if (kind == Spots::no_kind) return turn_away(call, row);
  if (std::exchange(takers[spot], self) == Id::none) chooser_.note_taken(kind, assists);
  claims_.spot[row] = spots_.table.id(spot);
  claims_.stage[row] = going;
}

// The longer the queue, the longer those at its end stay away, or a crowd would set out for every spot that fell free.
void Settling::turn_away(const Call& call, Row row) {
  claims_.end(row, failed);
  const Need* need = model_.levels.find(claims_.meeting[row]);
  if (need == nullptr) return;
  claims_.put_off_until(call, row, model_.levels.bit(*need),
                        call.tick() + model_.retry_after * (4 + turned_away_++) / 4);
}

void Settling::start_using(const Call& call, Row row) {
  const std::size_t kind = spots_.find_kind(spots_.kind.read()[spots_.table.row(claims_.spot[row])]);
  if (kind == Spots::no_kind) return claims_.end(row, failed);
  claims_.stage[row] = in_use;
  if (claims_.assisting[row]) return;
  const Script& script = scripts_[kind];
  claims_.using_kind[row] = spots_.kinds[kind].name;
  claims_.needs_help[row] = script.needs_help && script.needs_help.holds(call, Batch::of(row));
  claims_.waited[row] = 0;
  claims_.portion_left[row] = 0;
  started_.emit(call, [&](Json& record) {
    record.field("agent", model_.agents.table.id(row)).field("kind", spots_.kinds[kind].config.key());
    record.field("spot", claims_.spot[row]);
  });
  script.on_start.run(call, Batch::of(row));
}

// The next tick, or as much of it as will meet the need: a long tick must not waste stock.
float Settling::seconds_wanted(const Call& call, Row row, std::size_t kind) const {
  const auto dt = static_cast<float>(call.dt());
  const std::vector<Kind::Relief>& reliefs = spots_.kinds[kind].reliefs;
  for (std::size_t index = 0; index < reliefs.size(); ++index) {
    if (reliefs[index].need->name != claims_.meeting[row]) continue;
    const auto rate = scripts_[kind].reliefs[index].value<float>(call, Batch::of(row));
    if (rate > 0) return std::min(dt, reliefs[index].need->level.read()[row] / rate);
  }
  return dt;
}

void Settling::take_portions(const Call& call, Row row) const {
  const std::size_t kind = spots_.find_kind(claims_.using_kind[row]);
  if (kind == Spots::no_kind) return claims_.end(row, failed);
  const Kind& offer = spots_.kinds[kind];
  const Row spot = spots_.table.row(claims_.spot[row]);
  if (offer.portion == 0 || (claims_.needs_help[row] && !spots_.helped[spot])) return;
  const float wanted = seconds_wanted(call, row, kind) * 0.9999F;
  for (std::uint32_t draw = 0; claims_.portion_left[row] < wanted && claims_.portions[row] > 0; ++draw) {
    if (!offer.stock.has_unit(spot)) {
      if (claims_.portion_left[row] <= 0) claims_.end(row, failed);
      return;
    }
    offer.stock.take_unit(spot);
    claims_.portion_left[row] += offer.portion;
    if (claims_.portions[row] != any_number_of_portions) --claims_.portions[row];
    scripts_[kind].each_portion.run(call, Batch::of(row).drawing(draw));
  }
}

void Settling::reach_limits(const Call& call) {
  gather(&Agenda::limits);
  for (const Need& need : model_.levels.all) {
    if (!need.at_limit) continue;
    reaching_.clear();
    for (const Row row : rows_) {
      if (model_.agents.alive[row] && !need.at_limit[row] && need.level.read()[row] >= need.limit)
        reaching_.push_back(row);
    }
    if (reaching_.empty()) continue;
    for (const Row row : reaching_) {
      limited_.emit(call, [&](Json& record) {
        record.field("agent", model_.agents.table.id(row)).field("need", need.config.key());
      });
    }
    need.consequences.run(call, Batch(reaching_));
    for (const Row row : reaching_) need.at_limit[row] = need.level.read()[row] >= need.limit;
  }
}

void Settling::sweep(const Call& call) const {
  const auto holder = spots_.holder.all();
  const auto helper = spots_.helper.all();
  const auto wants_help = spots_.wants_help.all();
  const auto helped = spots_.helped.all();
  const auto is_at_work = [&](Id agent) { return claims_.stage.read()[model_.agents.table.row(agent)] == in_use; };
  for (Row spot = call.begin(), end = call.end(); spot < end; ++spot) {
    if (holder[spot] == Id::none) continue;
    const Id id = spots_.table.id(spot);
    if (!claims_.stands(holder[spot], id, false)) holder[spot] = Id::none;
    wants_help[spot] = holder[spot] != Id::none && claims_.needs_help.read()[model_.agents.table.row(holder[spot])] &&
                       is_at_work(holder[spot]);
    if (!wants_help[spot] || !claims_.stands(helper[spot], id, true)) helper[spot] = Id::none;
    helped[spot] = helper[spot] != Id::none && is_at_work(helper[spot]);
  }
}

}  // namespace needs
