// What must be done one agent at a time, in order of id: granting spots, taking stock, and running effects.
#include "resolver.hpp"

namespace tumult::needs {

ClaimResolver::ClaimResolver(Setup& setup, NeedsState& state, const NeedUpdate& update, SpotFinder& finder)
    : state_(state), update_(update), finder_(finder) {
  const Field agent{"agent", "integer", "Who"};
  const Field kind{"kind", "text", "The kind of spot"};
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
  sweeping.system({.name = "needs.sweep", .phase = Phase::end, .table = spots_.table, .chunk = chunk_rows},
                  [this](Call& call) { sweep(call); });

  setup.inherit(claims_.scope());
  setup.inherit(finder.scope());
  setup.reads(spots_.kind, update.unsettled.senders, update.at_limits.senders);
  setup.uses_cache("needs.listings", TUMULT_WRITE);
  state.levels.let_read(setup);
  setup.system({.name = "needs.settle", .phase = Phase::resolve}, [this](Call& call) { settle(call); });
}

void ClaimResolver::connect(Setup& setup) {
  const Vocabulary agent{.table = state_.agents.table};
  const Expressions expressions(setup);
  for (Need& need : state_.levels.all) {
    need.consequences = Effects(setup, need.config["at_limit"], agent);
    if (need.at_limit) setup.writes(need.at_limit);
  }
  for (const SpotKind& kind : spots_.kinds) {
    KindEffects& effects = effects_.emplace_back();
    effects.needs_help = expressions.condition(kind.config["needs_help"], agent);
    for (const SpotKind::Relief& relief : kind.reliefs)
      effects.reliefs.push_back(expressions.number(relief.rate, agent));
    effects.on_start = Effects(setup, kind.config["on_start"], agent);
    effects.each_portion = Effects(setup, kind.config["each_portion"], agent);
    effects.on_end = Effects(setup, kind.config["on_end"], agent);
    if (kind.stock.column() != nullptr) setup.uses(kind.stock.column(), TUMULT_WRITE);
  }
}

// Lists a queue's agents in `rows_`, once each.
void ClaimResolver::gather(const AgentQueue& queue) {
  ids_.assign(queue.senders.all().begin(), queue.senders.all().end());
  std::sort(ids_.begin(), ids_.end());
  ids_.erase(std::unique(ids_.begin(), ids_.end()), ids_.end());
  rows_.clear();
  for (const Id id : ids_) {
    if (const Row row = state_.agents.table.row(id); row != no_row) rows_.push_back(row);
  }
}

void ClaimResolver::settle(const Call& call) {
  gather(update_.unsettled);
  turned_away_ = 0;
  for (const Row row : rows_) {
    if (claims_.stage[row] != in_use) stop_using(call, row);
    if (spots_.table.row(claims_.spot[row]) == no_row) {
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

void ClaimResolver::stop_using(const Call& call, Row row) {
  const Symbol name = std::exchange(claims_.using_kind[row], Symbol::none);
  if (name == Symbol::none) return;
  stopped_.emit(call, [&](Json& record) {
    record.field("agent", state_.agents.table.id(row)).field("kind", call.text(name));
    record.field("finished", claims_.stage[row] == finished);
  });
  if (const std::size_t kind = spots_.find_kind(name); kind != Spots::no_kind)
    effects_[kind].on_end.run(call, Batch::of(row));
}

// The leaf chose a spot that was free when the tick began. If an earlier id has taken it, the agent gets the next best.
void ClaimResolver::grant(const Call& call, Row row) {
  const Id self = state_.agents.table.id(row);
  const bool assists = claims_.assisting[row];
  const Write<Id>& takers = assists ? spots_.helper : spots_.holder;
  Row spot = spots_.table.row(claims_.spot[row]);
  if (takers[spot] != Id::none && takers[spot] != self) {
    const Need* need = state_.levels.find(claims_.meeting[row]);
    const std::size_t kind =
        need != nullptr && claims_.any_kind[row] ? Spots::no_kind : spots_.find_kind(spots_.kind.read()[spot]);
    claims_.spot[row] = Id::none;
    spot = kind != Spots::no_kind || need != nullptr ? finder_.choose(call, row, {kind, need, assists}) : no_row;
  }
  const std::size_t kind = spot != no_row ? spots_.find_kind(spots_.kind.read()[spot]) : Spots::no_kind;
  if (kind == Spots::no_kind) return turn_away(call, row);
  if (std::exchange(takers[spot], self) == Id::none) finder_.note_taken(kind, assists);
  claims_.spot[row] = spots_.table.id(spot);
  claims_.stage[row] = going;
}

// The longer the queue, the longer those at its end stay away, or a crowd would set out for every spot that fell free.
void ClaimResolver::turn_away(const Call& call, Row row) {
  claims_.end(row, failed);
  const Need* need = state_.levels.find(claims_.meeting[row]);
  if (need == nullptr) return;
  claims_.put_off_until(call, row, state_.levels.bit(*need),
                        call.tick() + state_.retry_after * (4 + turned_away_++) / 4);
}

void ClaimResolver::start_using(const Call& call, Row row) {
  const std::size_t kind = spots_.find_kind(spots_.kind.read()[spots_.table.row(claims_.spot[row])]);
  if (kind == Spots::no_kind) return claims_.end(row, failed);
  claims_.stage[row] = in_use;
  if (claims_.assisting[row]) return;
  const KindEffects& effects = effects_[kind];
  claims_.using_kind[row] = spots_.kinds[kind].name;
  claims_.needs_help[row] = effects.needs_help && effects.needs_help.holds(call, Batch::of(row));
  claims_.waited[row] = 0;
  claims_.portion_left[row] = 0;
  started_.emit(call, [&](Json& record) {
    record.field("agent", state_.agents.table.id(row)).field("kind", spots_.kinds[kind].config.key());
    record.field("spot", claims_.spot[row]);
  });
  effects.on_start.run(call, Batch::of(row));
}

// The next tick, or as much of it as will meet the need: a long tick must not waste stock.
float ClaimResolver::seconds_wanted(const Call& call, Row row, std::size_t kind) const {
  const auto dt = static_cast<float>(call.dt());
  const std::vector<SpotKind::Relief>& reliefs = spots_.kinds[kind].reliefs;
  for (std::size_t index = 0; index < reliefs.size(); ++index) {
    if (reliefs[index].need->name != claims_.meeting[row]) continue;
    const auto rate = effects_[kind].reliefs[index].value<float>(call, Batch::of(row));
    if (rate > 0) return std::min(dt, reliefs[index].need->level.read()[row] / rate);
  }
  return dt;
}

void ClaimResolver::take_portions(const Call& call, Row row) const {
  const std::size_t kind = spots_.find_kind(claims_.using_kind[row]);
  if (kind == Spots::no_kind) return claims_.end(row, failed);
  const SpotKind& spot_kind = spots_.kinds[kind];
  const Row spot = spots_.table.row(claims_.spot[row]);
  if (spot_kind.portion == 0 || (claims_.needs_help[row] && !spots_.helped[spot])) return;
  const float wanted = seconds_wanted(call, row, kind) * 0.9999F;
  for (std::uint32_t draw = 0; claims_.portion_left[row] < wanted && claims_.portions[row] > 0; ++draw) {
    if (!spot_kind.stock.has_unit(spot)) {
      if (claims_.portion_left[row] <= 0) claims_.end(row, failed);
      return;
    }
    spot_kind.stock.take_unit(spot);
    claims_.portion_left[row] += spot_kind.portion;
    if (claims_.portions[row] != any_number_of_portions) --claims_.portions[row];
    effects_[kind].each_portion.run(call, Batch::of(row).drawing(draw));
  }
}

void ClaimResolver::reach_limits(const Call& call) {
  gather(update_.at_limits);
  for (const Need& need : state_.levels.all) {
    if (!need.at_limit) continue;
    reaching_.clear();
    for (const Row row : rows_) {
      if (state_.agents.alive[row] && !need.at_limit[row] && need.level.read()[row] >= need.limit)
        reaching_.push_back(row);
    }
    if (reaching_.empty()) continue;
    for (const Row row : reaching_) {
      limited_.emit(call, [&](Json& record) {
        record.field("agent", state_.agents.table.id(row)).field("need", need.config.key());
      });
    }
    need.consequences.run(call, Batch(reaching_));
    for (const Row row : reaching_) need.at_limit[row] = need.level.read()[row] >= need.limit;
  }
}

void ClaimResolver::sweep(const Call& call) const {
  const auto holder = spots_.holder.all();
  const auto helper = spots_.helper.all();
  const auto wants_help = spots_.wants_help.all();
  const auto helped = spots_.helped.all();
  const auto is_at_work = [&](Id agent) { return claims_.stage.read()[state_.agents.table.row(agent)] == in_use; };
  for (Row spot = call.begin(), end = call.end(); spot < end; ++spot) {
    if (holder[spot] == Id::none) continue;
    const Id id = spots_.table.id(spot);
    if (!claims_.stands(holder[spot], id, false)) holder[spot] = Id::none;
    wants_help[spot] = holder[spot] != Id::none && claims_.needs_help.read()[state_.agents.table.row(holder[spot])] &&
                       is_at_work(holder[spot]);
    if (!wants_help[spot] || !claims_.stands(helper[spot], id, true)) helper[spot] = Id::none;
    helped[spot] = helper[spot] != Id::none && is_at_work(helper[spot]);
  }
}

}  // namespace tumult::needs
