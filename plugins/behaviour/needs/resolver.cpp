// What must be done one agent at a time: granting spots, taking stock, and running effects.
#include "resolver.hpp"

#include <algorithm>
#include <functional>

namespace tumult::needs {

ClaimResolver::ClaimResolver(Setup& setup, NeedsState& state, const NeedUpdate& update, SpotFinder& finder)
    : state_(state), update_(update), finder_(finder), scope_(setup.scope()) {
  const Field agent{"agent", "integer", "Who"};
  const Field kind{"kind", "text", "The kind of spot"};
  const Field sentence{"text", "text", "The same as a sentence"};
  started_ = setup.topic("needs.start", "An agent has started to use a spot",
                         {agent, kind, {"spot", "integer", "Which"}, sentence});
  stopped_ = setup.topic("needs.stop", "An agent has stopped using a spot",
                         {agent, kind, {"finished", "bool", "False if it was cut short"}, sentence});
  limited_ = setup.topic("needs.limit", "A need with consequences has reached its limit",
                         {agent, {"need", "name of need", "Which"}, sentence});
  for (const char* topic : {"needs.start", "needs.stop", "needs.limit"}) {
    setup.view([&](Json& view) { view.field("kind", "detail").field("name", topic).field("topic", topic); });
  }

  const Setup sweeping = setup.part();
  for (const Setup& scope : {setup, sweeping}) {
    claims_.declare(scope, TUMULT_READ);
    scope.reads(claims_.assisting, claims_.needs_help, claims_.meeting);
    for (const Need& need : state.levels.all) scope.reads(need.level);
    scope.writes(spots_.holder, spots_.helper, spots_.wants_help, spots_.helped, spots_.yielding);
  }
  sweeping.system({.name = "needs.sweep", .phase = Phase::end, .table = spots_.table, .chunk = chunk_rows},
                  [this](Call& call) { sweep(call); });

  setup.reads(state.agents.name);
  setup.inherit(claims_.scope());
  setup.inherit(finder.scope());
  setup.reads(spots_.kind, update.unsettled.senders, update.at_limits.senders);
  setup.uses_cache("needs.listings", TUMULT_WRITE);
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
  applicants_.clear();
  for (const Row row : rows_) {
    if (claims_.stage(row) != in_use) stop_using(call, row);
    if (spots_.table.row(claims_.spot[row]) == no_row) {
      if (claims_.stage(row) != unclaimed) claims_.move_to(row, failed);
      continue;
    }
    if (claims_.stage(row) == asking) applicants_.push_back(applicant(row));
    if (claims_.stage(row) == arrived) start_using(call, row);
    if (claims_.stage(row) == in_use && !claims_.assisting[row]) take_portions(call, row);
    if (claims_.stage(row) != in_use) stop_using(call, row);
  }
  grant_all(call);
  gather(update_.at_limits);
  reach_limits(call, rows_);
}

void ClaimResolver::stop_using(const Call& call, Row row) {
  const Symbol name = std::exchange(claims_.using_kind[row], Symbol::none);
  if (name == Symbol::none) return;
  // A helper's work is done only if the holder's is.
  if (const Row spot = spots_.table.row(claims_.spot[row]); claims_.stage(row) == finished && spot != no_row) {
    const Id helper = spots_.helper[spot];
    if (spots_.helped[spot] && claims_.stands(helper, claims_.spot[row], true)) {
      claims_.move_to(state_.agents.table.row(helper), finished);
    }
  }
  stopped_.emit(call, [&](Json& record) {
    record.field("agent", state_.agents.table.id(row)).field("kind", call.text(name));
    record.field("finished", claims_.stage(row) == finished);
    const char* verb = claims_.stage(row) == finished ? " finishes at the " : " breaks off at the ";
    record.field("text", join(state_.agents.called(call, row), verb, call.text(name)));
  });
  if (const std::size_t kind = spots_.find_kind(name); kind != Spots::no_kind)
    effects_[kind].on_end.run(call, Batch::of(row));
}

// The walk counts for less the nearer the need is to its limit. The first few metres are the same for all, so that
// urgency decides among those who stand about the spot.
ClaimResolver::Applicant ClaimResolver::applicant(Row row) const {
  constexpr float first_metres = 10;
  constexpr float beyond_the_limit = 1.1F;
  const Row spot = spots_.table.row(claims_.spot[row]);
  const std::size_t kind = spots_.find_kind(spots_.kind.read()[spot]);
  const NeedSet meets = kind != Spots::no_kind && !claims_.assisting[row] ? spots_.kinds[kind].meets : 0;
  float fullest = 0;
  for (const Need& need : state_.levels.all) {
    if ((meets & state_.levels.bit(need)) != 0) fullest = std::max(fullest, need.level.read()[row] / need.limit);
  }
  const float metres = distance(state_.agents.position[row], spots_.position.read()[spot]);
  return {{(first_metres + metres) * (beyond_the_limit - std::min(fullest, 1.0F)), state_.agents.table.id(row), row}};
}

// Each leaf chose a spot that was free when the tick began. One who loses it gets the next best, but must contest that
// too if it is someone's first choice. The rounds are limited so that a crowd does not move from spot to spot as one.
void ClaimResolver::grant_all(const Call& call) {
  constexpr int most_rounds = 2;
  asked_for_.clear();
  for (const Applicant& each : applicants_) asked_for_.push_back(claims_.spot[each.row]);
  std::sort(asked_for_.begin(), asked_for_.end());
  std::make_heap(applicants_.begin(), applicants_.end(), std::greater());
  while (!applicants_.empty()) {
    std::pop_heap(applicants_.begin(), applicants_.end(), std::greater());
    const Row row = applicants_.back().row;
    const int rounds = applicants_.back().rounds;
    applicants_.pop_back();
    const Row chosen = spots_.table.row(claims_.spot[row]);
    const Row spot = can_take(row, chosen) ? chosen : choose_again(call, row);
    if (spot == no_row || spots_.find_kind(spots_.kind.read()[spot]) == Spots::no_kind) {
      turn_away(call, row);
      continue;
    }
    claims_.spot[row] = spots_.table.id(spot);
    if (spot == chosen || rounds == most_rounds ||
        !std::binary_search(asked_for_.begin(), asked_for_.end(), claims_.spot[row])) {
      grant(row, spot);
      continue;
    }
    applicants_.push_back(applicant(row));
    applicants_.back().rounds = rounds + 1;
    std::push_heap(applicants_.begin(), applicants_.end(), std::greater());
  }
}

bool ClaimResolver::can_take(Row row, Row spot) const {
  if ((claims_.assisting[row] ? spots_.helper : spots_.holder).has_room(spot, state_.agents.table.id(row))) return true;
  const Need* need = state_.levels.find(claims_.meeting[row]);
  return spots_.yielding[spot] && need != nullptr && need->level.read()[row] >= need->urgent;
}

Row ClaimResolver::choose_again(const Call& call, Row row) {
  const Row lost = spots_.table.row(std::exchange(claims_.spot[row], Id::none));
  const Need* need = state_.levels.find(claims_.meeting[row]);
  const std::size_t kind =
      need != nullptr && claims_.any_kind[row] ? Spots::no_kind : spots_.find_kind(spots_.kind.read()[lost]);
  if (kind == Spots::no_kind && need == nullptr) return no_row;
  return finder_.choose(call, row, {kind, need, claims_.assisting[row] ? SpotRole::assist : SpotRole::hold});
}

void ClaimResolver::grant(Row row, Row spot) {
  const std::size_t kind = spots_.find_kind(spots_.kind.read()[spot]);
  const bool assists = claims_.assisting[row];
  if (std::exchange(spots_.yielding[spot], false)) {
    const Id displaced = std::exchange(spots_.holder[spot], Id::none);
    if (claims_.stands(displaced, spots_.table.id(spot), false))
      claims_.move_to(state_.agents.table.row(displaced), failed);
    finder_.note_taken(kind, spot, SpotRole::take_over);
  }
  (assists ? spots_.helper : spots_.holder).take(spot, state_.agents.table.id(row));
  finder_.note_taken(kind, spot, assists ? SpotRole::assist : SpotRole::hold);
  claims_.move_to(row, granted);
  claims_.waited[row] = 0;
  claims_.distance[row] = claims_.nearest[row] = distance(state_.agents.position[row], spots_.position.read()[spot]);
}

// The longer the queue, the longer those at its end stay away, or a crowd would set out for every spot that fell free.
void ClaimResolver::turn_away(const Call& call, Row row) {
  claims_.move_to(row, failed);
  const Need* need = state_.levels.find(claims_.meeting[row]);
  if (need == nullptr) return;
  claims_.put_off_until(call, row, state_.levels.bit(*need),
                        call.tick() + state_.retry_after * (4 + turned_away_++) / 4);
}

void ClaimResolver::start_using(const Call& call, Row row) {
  const std::size_t kind = spots_.find_kind(spots_.kind.read()[spots_.table.row(claims_.spot[row])]);
  if (kind == Spots::no_kind) return claims_.move_to(row, failed);
  claims_.move_to(row, in_use);
  if (claims_.assisting[row]) return;
  spots_.yielding[spots_.table.row(claims_.spot[row])] = false;
  const KindEffects& effects = effects_[kind];
  claims_.using_kind[row] = spots_.kinds[kind].name;
  claims_.needs_help[row] = effects.needs_help && effects.needs_help.holds(call, Batch::of(row));
  claims_.waited[row] = 0;
  claims_.portion_left[row] = 0;
  started_.emit(call, [&](Json& record) {
    record.field("agent", state_.agents.table.id(row)).field("kind", spots_.kinds[kind].config.key());
    record.field("spot", claims_.spot[row]);
    record.field("text", join(state_.agents.called(call, row), " starts to use the ", spots_.kinds[kind].config.key()));
  });
  effects.on_start.run(call, Batch::of(row));
}

// The next tick, or as much of it as will meet the need: a long tick must not waste stock.
float ClaimResolver::seconds_wanted(const Call& call, Row row, std::size_t kind) const {
  const auto dt = static_cast<float>(call.dt());
  const Need* need = state_.levels.find(claims_.meeting[row]);
  const float rate = need != nullptr ? spots_.kinds[kind].relief(call, *need, row) : 0;
  return rate > 0 ? std::min(dt, need->level.read()[row] / rate) : dt;
}

void ClaimResolver::take_portions(const Call& call, Row row) const {
  const std::size_t kind = spots_.find_kind(claims_.using_kind[row]);
  if (kind == Spots::no_kind) return claims_.move_to(row, failed);
  const SpotKind& spot_kind = spots_.kinds[kind];
  const Row spot = spots_.table.row(claims_.spot[row]);
  if (spot_kind.portion == 0 || (claims_.needs_help[row] && !spots_.helped[spot])) return;
  const float wanted = seconds_wanted(call, row, kind) * 0.9999F;
  for (std::uint32_t draw = 0; claims_.portion_left[row] < wanted && claims_.portions[row] > 0; ++draw) {
    if (spot_kind.stock.take(spot, 1) == 0) {
      if (claims_.portion_left[row] <= 0) claims_.move_to(row, failed);
      return;
    }
    claims_.portion_left[row] += spot_kind.portion;
    if (claims_.portions[row] != any_number_of_portions) --claims_.portions[row];
    effects_[kind].each_portion.run(call, Batch::of(row).drawing(draw));
  }
}

void ClaimResolver::reach_limits(const Call& call, Rows rows, std::uint32_t draw) {
  for (const Need& need : state_.levels.all) {
    if (!need.at_limit) continue;
    reaching_.clear();
    for (const Row row : rows) {
      if (state_.agents.alive[row] && !need.at_limit[row] && need.level.read()[row] >= need.limit)
        reaching_.push_back(row);
    }
    if (reaching_.empty()) continue;
    for (const Row row : reaching_) {
      limited_.emit(call, [&](Json& record) {
        record.field("agent", state_.agents.table.id(row)).field("need", need.config.key());
        record.field("text", join(state_.agents.called(call, row), "'s ", need.config.key(), " reaches its limit"));
      });
    }
    need.consequences.run(call, Batch(reaching_).drawing(draw));
    for (const Row row : reaching_) need.at_limit[row] = need.level.read()[row] >= need.limit;
  }
}

void ClaimResolver::sweep(const Call& call) const {
  const auto holder = spots_.holder.all();
  const auto helper = spots_.helper.all();
  const auto wants_help = spots_.wants_help.all();
  const auto helped = spots_.helped.all();
  const auto yielding = spots_.yielding.all();
  const auto can_wait = [&](Row agent) {
    if (claims_.stage(agent) != granted) return false;
    const Need* need = state_.levels.find(claims_.meeting.read()[agent]);
    return need == nullptr || need->level.read()[agent] < need->urgent;
  };
  const auto is_at_work = [&](Id agent) { return claims_.stage(state_.agents.table.row(agent)) == in_use; };
  for (Row spot = call.begin(), end = call.end(); spot < end; ++spot) {
    if (holder[spot] == Id::none) continue;
    const Id id = spots_.table.id(spot);
    spots_.holder.sweep(spot, [&](Id agent) { return claims_.stands(agent, id, false); });
    yielding[spot] = holder[spot] != Id::none && can_wait(state_.agents.table.row(holder[spot]));
    wants_help[spot] = holder[spot] != Id::none && claims_.needs_help.read()[state_.agents.table.row(holder[spot])] &&
                       is_at_work(holder[spot]);
    if (helper[spot] != Id::none)
      spots_.helper.sweep(spot, [&](Id agent) { return wants_help[spot] && claims_.stands(agent, id, true); });
    helped[spot] = helper[spot] != Id::none && is_at_work(helper[spot]);
  }
}

}  // namespace tumult::needs
