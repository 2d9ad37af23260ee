// The cost is bounded however long the time: there are at most `most_steps`, and stock is taken in bulk.
#include "catch_up.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <tumult/unstable/game_clock.hpp>

namespace tumult::needs {
namespace {

constexpr double most_steps = 64;
/// Steps are short enough, if they can be, that no need moves by more than this share of its limit in one.
constexpr double share_in_a_step = 0.1;
/// How often one list of effects runs for one agent in one step.
constexpr double most_repeats = 1000;

}  // namespace

CatchUp::CatchUp(Setup& setup, const NeedsState& state, SpotFinder& finder, ClaimResolver& resolver)
    : state_(state), finder_(finder), resolver_(resolver), scope_(setup.scope()) {
  setup.inherit(resolver.scope());
  on_skip(setup, "needs", SkipStage::live, [this](Call& call, double seconds) { skip(call, seconds); });
}

void CatchUp::connect(Setup& setup) {
  need_rates_.emplace(setup, state_.levels, state_.agents);
  const tumult_column* tree = state_.agents.table.find("tree");
  if (tree != nullptr && !finder_.tree_needs.empty()) setup.reads_own(tree_ = Read<Symbol>(tree));
  if (find_calendar(setup) == nullptr || spots_.meets == 0) return;

  const Setup finishing = setup.part();
  const Table agents = state_.agents.table;
  visited_ = finishing.private_column<Symbol>(agents, "visited", "The kind of spot that it is at while no ticks run",
                                              {.names = "spot", .flags = TUMULT_KEPT});
  visit_left_ =
      finishing.private_column<float>(agents, "visit_left", "Seconds until it is done there", {.flags = TUMULT_KEPT});
  setup.writes(visited_, visit_left_);
  finishing.inherit(spots_.relief_scope());
  for (const Need& need : needs_) finishing.writes(need.level);
  finishing.system({.name = "needs.finish_visits",
                    .phase = Phase::sense,
                    .table = agents,
                    .chunk = chunk_rows,
                    .whole_if_serial = true},
                   [this](Call& call) { finish_visits(call); });
}

// Once ticks run again the agent is its tree's, and is given the rest of what it has paid for.
void CatchUp::finish_visits(const Call& call) const {
  const std::span<float> left = call.mine(visit_left_);
  // The sum of the bits is quick to find, and in nearly every tick it is zero.
  std::uint32_t any = 0;
  for (const float seconds : left) any |= std::bit_cast<std::uint32_t>(seconds);
  for (Row row = call.begin(); any != 0 && row < call.end(); ++row) {
    const float seconds = std::exchange(visit_left_[row], 0.0F);
    const std::size_t kind = seconds > 0 ? spots_.find_kind(visited_[row]) : Spots::no_kind;
    if (kind == Spots::no_kind) continue;
    for (const SpotKind::Relief& relief : spots_.kinds[kind].reliefs) {
      const Need& need = *relief.need;
      const float level = need.level[row] - spots_.kinds[kind].relief(call, need, row) * seconds;
      need.level[row] = std::clamp(level, 0.0F, need.limit);
    }
  }
}

void CatchUp::skip(const Call& call, double seconds) {
  everyone_.resize(state_.agents.table.rows());
  std::iota(everyone_.begin(), everyone_.end(), 0);
  skipped_seconds_.assign(everyone_.size(), seconds);
  pass(call, everyone_, skipped_seconds_.data(), SpotRole::visit);
}

void CatchUp::pass(const Call& call, Rows rows, const double* seconds, SpotRole role) {
  rows_.clear();
  spans_.clear();
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (!state_.agents.alive[rows[at]] || !(seconds[at] > 0)) continue;
    rows_.push_back(rows[at]);
    spans_.push_back(seconds[at]);
  }
  if (rows_.empty() || needs_.empty()) return;
  finder_.refresh_index();
  draw_ = 0;
  const std::uint32_t steps = steps_for(call);
  for (double& span : spans_) span /= steps;

  for (std::uint32_t step = 0; step < steps; ++step) {
    rise(call, step);
    for (std::size_t at = 0; at < rows_.size(); ++at) {
      const Row row = rows_[at];
      if (!state_.agents.alive[row]) continue;
      NeedSet cared_for = role == SpotRole::visit_unseen ? ~NeedSet{0} : tree_ ? finder_.needs_met_by(tree_[row]) : 0;
      if (claims_.stage(row) == in_use) {
        // It would get up only for a Satisfy that its tree tries first, or for an urgent need if this is the Satisfy.
        if (!claims_.any_kind[row] && call.to_seconds(call.tick() - claims_.last_checked[row]) > 1 + call.dt())
          cared_for = 0;
        if (const Need* met = state_.levels.find(claims_.meeting[row])) cared_for &= ~state_.levels.bit(*met);
        go_on_using(call, at);
      }
      visiting_ = visit_left_ ? std::min<double>(visit_left_[row], spans_[at]) : 0;
      if (visiting_ > 0) go_on_visiting(call, at);
      cared_for &= spots_.meets;
      staying_ = false;
      if (visited_) cared_for &= ~go_on_staying(call, at, cared_for, role);
      for (const Need& need : needs_) {
        if ((cared_for & state_.levels.bit(need)) != 0) look_after(call, at, need, role);
      }
      if (visited_ && !staying_ && visit_left_[row] == 0) visited_[row] = Symbol::none;
      store(at);
    }
    resolver_.reach_limits(call, rows_, step);
    for (const Need& need : needs_) {
      for (const Row row : need.at_limit ? Rows(rows_) : Rows())
        need.at_limit[row] = need.at_limit[row] && need.level[row] >= need.limit;
    }
  }
}

std::uint32_t CatchUp::steps_for(const Call& call) {
  need_rates_->evaluate(call, Batch(rows_), rates_);
  double steps = 1;
  for (const Need& need : needs_) {
    for (std::size_t at = 0; at < rows_.size(); ++at) {
      // A rate that is 0 now may not stay so.
      const double share = std::abs(rates_[cell(need, at)]) * spans_[at] / need.limit;
      steps = std::max({steps, share / share_in_a_step, need.rate.constant() ? 1 : std::min(spans_[at] / 60, 16.0)});
    }
  }
  return static_cast<std::uint32_t>(std::ceil(std::min(steps, most_steps)));
}

// Rates are worked out again at the step's end, to find those that would have come to rest within it.
void CatchUp::rise(const Call& call, std::uint32_t step) {
  const Batch batch = Batch(rows_).drawing(step);
  const auto each_cell = [&](auto visit) {
    for (const Need& need : needs_) {
      for (std::size_t at = 0; at < rows_.size(); ++at) visit(need, need.level[rows_[at]], cell(need, at), spans_[at]);
    }
  };
  levels_.resize(needs_.size() * rows_.size());
  need_rates_->evaluate(call, batch, rates_);
  each_cell([&](const Need& need, float& level, std::size_t index, double span) {
    levels_[index] = level;
    level = static_cast<float>(std::clamp<double>(level + rates_[index] * span, 0, need.limit));
  });
  need_rates_->evaluate(call, batch, rates_after_);
  each_cell([&](const Need&, float& level, std::size_t index, double span) {
    const double before = levels_[index];
    const double rate = rates_[index];
    const bool turned = rate * rates_after_[index] < 0;
    levels_[index] += turned ? (level - before) * rate / (rate - rates_after_[index]) : rate * span;
    if (turned) rates_[index] = 0;
    level = static_cast<float>(before);
  });
}

void CatchUp::go_on_using(const Call& call, std::size_t at) {
  const Row row = rows_[at];
  const Row spot = spots_.table.row(claims_.spot[row]);
  const std::size_t kind = spots_.find_kind(claims_.using_kind[row]);
  if (spot == no_row || kind == Spots::no_kind) return;
  const SpotKind& used = spots_.kinds[kind];
  const auto end = [&](ClaimStage how) {
    claims_.move_to(row, how);
    resolver_.stop_using(call, row);
  };
  if (distance(state_.agents.position[row], spots_.position.read()[spot]) > used.reach) return end(failed);
  if (claims_.needs_help[row] && !spots_.helped[spot]) {
    claims_.waited[row] += static_cast<float>(spans_[at]);
    if (used.config["patience"] && claims_.waited[row] >= used.config["patience"].real()) end(failed);
    return;
  }

  // How long it takes to finish, if nothing runs out.
  double needed = claims_.ticks_left[row] != untimed ? call.to_seconds(claims_.ticks_left[row]) : math::infinity;
  if (const Need* need = state_.levels.find(claims_.meeting[row])) {
    const double net = used.relief(call, *need, row) - rates_[cell(*need, at)];
    if (net > 0) needed = std::min(needed, need->level[row] / net);
  }
  if (used.portion > 0 && claims_.portions[row] != any_number_of_portions) {
    needed = std::min(needed, claims_.portion_left[row] + static_cast<double>(used.portion) * claims_.portions[row]);
  }
  const double wanted = std::min(needed, spans_[at]);
  double seconds = wanted;
  if (used.portion > 0) {
    const double taken = take_portions(call, at, spot, kind, wanted - claims_.portion_left[row]);
    const double held = claims_.portion_left[row] + taken * used.portion;
    if (claims_.portions[row] != any_number_of_portions)
      claims_.portions[row] -= std::min(claims_.portions[row], static_cast<std::uint32_t>(taken));
    seconds = std::min(wanted, held);
    claims_.portion_left[row] = static_cast<float>(held - seconds);
  }
  relieve(call, at, used, seconds);
  if (claims_.ticks_left[row] != untimed)
    claims_.ticks_left[row] = std::max<Tick>(0, claims_.ticks_left[row] - call.to_ticks(seconds));
  if (seconds < wanted * 0.999) {
    end(failed);
  } else if (needed <= spans_[at]) {
    end(finished);
  }
}

void CatchUp::go_on_visiting(const Call& call, std::size_t at) {
  const Row row = rows_[at];
  const std::size_t kind = spots_.find_kind(visited_[row]);
  if (kind != Spots::no_kind) relieve(call, at, spots_.kinds[kind], std::min<double>(visit_left_[row], spans_[at]));
  visit_left_[row] = kind != Spots::no_kind ? static_cast<float>(std::max(0.0, visit_left_[row] - spans_[at])) : 0;
}

void CatchUp::look_after(const Call& call, std::size_t at, const Need& need, SpotRole role) {
  const Row row = rows_[at];
  const double trigger = need.trigger * state_.levels.trigger_scale(row);
  const double& level = levels_[cell(need, at)];
  // One who is in the midst of a visit slips out only for an urgent need that it does not meet, and in no time.
  const bool busy = visit_left_ && (staying_ || visit_left_[row] > 0);
  if (busy &&
      (level < need.urgent || (spots_.kinds[spots_.find_kind(visited_[row])].meets & state_.levels.bit(need)) != 0))
    return;
  // Each time round, the spot's stock runs out or the need is met.
  while (level >= trigger && trigger > 0 && need.trigger <= need.limit) {
    const auto [kind, spot] = finder_.choose_to_visit(call, row, need, role);
    if (kind == Spots::no_kind) return;
    const SpotKind& used = spots_.kinds[kind];
    const double relief = used.relief(call, need, row);
    const double rate = std::max(0.0F, rates_[cell(need, at)]);
    const double net = relief - rate;
    // A visit lasts until the need is at 0, from its trigger or from where it stood when this step began.
    const double first = std::clamp<double>(need.level[row], trigger, level);
    if (net <= 0) {
      if (relief > 0 && !busy)
        stay_on(call, at, kind, spot,
                std::min(spans_[at] - visiting_, (level - first) / rate + (first > trigger ? spans_[at] : 0)));
      return;
    }
    const double more_visits =
        std::max(0.0, std::floor((level - first * relief / net - trigger) / (trigger * relief / net)) + 1);
    const double wanted = (first + more_visits * trigger) / net;
    // The last of them may outlast the step.
    const double since_first = rate > 0 ? std::min(spans_[at], (level - first) / rate) : spans_[at];
    const double beyond = more_visits > 0 && rate > 0 ? (relief * wanted - level) / rate : wanted - since_first;
    double seconds = wanted;
    if (used.portion > 0) {
      const auto whole = [&](double points) { return std::ceil(points / net / used.portion - 1e-3) * used.portion; };
      const double asked = whole(first) + more_visits * whole(trigger);
      seconds *= asked > 0 ? take_portions(call, at, spot, kind, asked) * used.portion / asked : 1;
    }
    if (seconds <= 0) return;
    const double left = visit_left_ && !busy ? std::clamp(beyond - (wanted - seconds), 0.0, seconds) : 0;
    relieve(call, at, used, seconds - left);
    if (left > 0) {
      visited_[row] = used.name;
      visit_left_[row] = static_cast<float>(left);
    }
    const ClaimResolver::KindEffects& effects = resolver_.effects_of(kind);
    const double visits = std::ceil((1 + more_visits) * seconds / wanted - 1e-3);
    for (int visit = 0; visit < std::min(visits, most_repeats) && (effects.on_start || effects.on_end); ++visit) {
      run(call, at, effects.on_start);
      run(call, at, effects.on_end);
    }
    if (seconds > wanted * 0.999 || left > 0) return;
  }
}

// Gives the need for which the agent is still at a spot that cannot bring it down, if there is one.
NeedSet CatchUp::go_on_staying(const Call& call, std::size_t at, NeedSet cared_for, SpotRole role) {
  const Row row = rows_[at];
  const std::size_t kind = spots_.find_kind(visited_[row]);
  if (kind == Spots::no_kind || visit_left_[row] > 0) return 0;
  for (const SpotKind::Relief& each : spots_.kinds[kind].reliefs) {
    const Need& need = *each.need;
    const double relief = spots_.kinds[kind].relief(call, need, row);
    const bool holds_it = relief > 0 && relief <= rates_[cell(need, at)] && need.level[row] > 0;
    if (!holds_it || (cared_for & state_.levels.bit(need)) == 0) continue;
    const auto [chosen, spot] = finder_.choose_to_visit(call, row, need, role);
    if (chosen != kind) continue;
    stay_on(call, at, kind, spot, spans_[at] - visiting_);
    return state_.levels.bit(need);
  }
  return 0;
}

// Such a spot is never left, so its effects run once.
void CatchUp::stay_on(const Call& call, std::size_t at, std::size_t kind, Row spot, double seconds) {
  const Row row = rows_[at];
  const SpotKind& used = spots_.kinds[kind];
  const double paid = used.portion > 0 ? take_portions(call, at, spot, kind, seconds) * used.portion : seconds;
  if (!(paid > 0) && seconds > 0) return;
  relieve(call, at, used, std::min(seconds, paid));
  if (!visit_left_) return;
  staying_ = true;
  visit_left_[row] = static_cast<float>(std::max(0.0, paid - seconds));
  if (std::exchange(visited_[row], used.name) == used.name) return;
  run(call, at, resolver_.effects_of(kind).on_start);
  run(call, at, resolver_.effects_of(kind).on_end);
}

void CatchUp::leave_sight(const Call& call, Row row) {
  const std::size_t kind = spots_.find_kind(claims_.using_kind[row]);
  if (kind == Spots::no_kind) return;
  const SpotKind& used = spots_.kinds[kind];
  const Need* need = state_.levels.find(claims_.meeting[row]);
  if (visit_left_ && claims_.stage(row) == in_use && !claims_.needs_help[row]) {
    double left = claims_.ticks_left[row] != untimed ? call.to_seconds(claims_.ticks_left[row]) : math::infinity;
    if (used.portion > 0) left = std::min<double>(left, claims_.portion_left[row]);
    if (need != nullptr) {
      need_rates_->evaluate(call, Batch::of(row), rates_);
      const double net = used.relief(call, *need, row) - rates_[need - needs_.data()];
      if (net > 0) left = std::min(left, need->level[row] / net);
    }
    visited_[row] = used.name;
    visit_left_[row] = left < math::infinity ? static_cast<float>(left) : 0;
    claims_.move_to(row, finished);
  }
  resolver_.stop_using(call, row);
}

// As many as last that long, or as there are.
double CatchUp::take_portions(const Call& call, std::size_t at, Row spot, std::size_t kind, double seconds) {
  const SpotKind& used = spots_.kinds[kind];
  const double taken = used.stock.take(spot, std::max(0.0, std::ceil(seconds / used.portion - 1e-3)));
  const Effects& each_portion = resolver_.effects_of(kind).each_portion;
  for (int portion = 0; portion < std::min(taken, most_repeats) && each_portion; ++portion) run(call, at, each_portion);
  return taken;
}

// Effects may change the agent's needs, and those changes must outlast the step.
void CatchUp::run(const Call& call, std::size_t at, const Effects& effects) {
  for (const Need& need : needs_) levels_[cell(need, at)] -= need.level[rows_[at]];
  effects.run(call, Batch::of(rows_[at]).drawing(draw_++));
  for (const Need& need : needs_) levels_[cell(need, at)] += need.level[rows_[at]];
}

void CatchUp::relieve(const Call& call, std::size_t at, const SpotKind& kind, double seconds) {
  for (const SpotKind::Relief& relief : kind.reliefs) {
    levels_[cell(*relief.need, at)] -= kind.relief(call, *relief.need, rows_[at]) * seconds;
  }
}

void CatchUp::store(std::size_t at) const {
  for (const Need& need : needs_) {
    need.level[rows_[at]] = static_cast<float>(std::clamp<double>(levels_[cell(need, at)], 0, need.limit));
  }
}

}  // namespace tumult::needs
