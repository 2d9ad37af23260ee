// What each agent does for itself in a tick: its needs rise, and the spot that it is using lowers them.
#include "living.hpp"

#include <tumult/neighbours.hpp>

namespace needs {
namespace {

bool reads_other_agents(std::span<const tumult::Program> programs, const Model& model) {
  const auto is_written = [&](const tumult_column* column) {
    const bool is_own =
        (column->flags & TUMULT_GUARDED) != 0 || model.levels.find(tumult::symbol(column->name)) != nullptr;
    return column->table == model.agents.table.raw() && is_own;
  };
  return std::any_of(programs.begin(), programs.end(), [&](const tumult::Program& program) {
    return program && std::any_of(program.far_reads().begin(), program.far_reads().end(), is_written);
  });
}

}  // namespace

void Living::connect(Setup& setup) {
  rates_.emplace(setup, model_.levels, model_.agents);
  bool serial = reads_other_agents(rates_->programs(), model_);
  for (const Kind& kind : spots_.kinds) {
    std::vector<tumult::Program>& programs = reliefs_.emplace_back();
    for (const Kind::Relief& relief : kind.reliefs) {
      programs.push_back(tumult::Expressions(setup).number(relief.rate, {.table = model_.agents.table}));
    }
    serial = serial || reads_other_agents(programs, model_);
  }
  for (const Need& need : model_.levels.all) {
    if (need.at_limit) setup.writes(need.at_limit);
  }
  setup.inherit(claims_.scope());
  setup.reads(model_.agents.position, spots_.kind, spots_.position, spots_.open, spots_.helper, spots_.wants_help,
              spots_.helped);
  setup.uses_cache("needs.agendas", TUMULT_WRITE);
  setup.system({.name = "needs.live",
                .after = "movement.walk",
                .table = model_.agents.table,
                .chunk = serial ? 0 : tumult::chunk_rows},
               [this](Call& call) { live(call); });
}

void Living::live(const Call& call) {
  if (call.begin() == call.end()) return;
  Scratch& scratch = scratch_[call];
  Agenda& agenda = agendas[call.worker()];
  rates_->rise(call);

  scratch.users.resize(spots_.kinds.size());
  const auto stage = claims_.stage.all();
  const auto using_kind = claims_.using_kind.all();
  for (Row row = call.begin(), end = call.end(); row < end; ++row) {
    if (stage[row] == unclaimed && using_kind[row] == Symbol::none) continue;
    std::size_t kind = Spots::no_kind;
    if (stage[row] >= asking && stage[row] <= in_use) {
      if (const Stage next = review(row, kind); next != stage[row]) claims_.end(row, next);
    }
    if (stage[row] == in_use) {
      if (!claims_.assisting[row]) scratch.users[kind].push_back(row);
    } else if (stage[row] == asking || stage[row] == arrived || using_kind[row] != Symbol::none) {
      agenda.claims.push_back(model_.agents.table.id(row));
    }
  }
  for (std::size_t kind = 0; kind < scratch.users.size(); ++kind) {
    if (!scratch.users[kind].empty()) relieve(call, kind, scratch, agenda);
  }
  watch_limits(call, agenda);
}

// The stage that a live claim should now be at, and the kind of its spot.
Stage Living::review(Row row, std::size_t& kind) const {
  const auto stage = static_cast<Stage>(claims_.stage[row]);
  const Row spot = spots_.table.row(claims_.spot[row]);
  if (!model_.agents.alive[row] || spot == tumult::no_row || !spots_.open.read()[spot]) return failed;
  kind = spots_.find_kind(spots_.kind.read()[spot]);
  if (kind == Spots::no_kind) return failed;
  if (stage == asking) return stage;
  if (claims_.assisting[row] &&
      (spots_.helper.read()[spot] != model_.agents.table.id(row) || !spots_.wants_help.read()[spot])) {
    return stage == in_use ? finished : failed;
  }
  if (stage == going) return stage;
  const float reach = spots_.kinds[kind].reach;
  const bool strayed =
      tumult::distance_squared(model_.agents.position[row], spots_.position.read()[spot]) > reach * reach;
  return strayed ? failed : stage;
}

void Living::relieve(const Call& call, std::size_t kind, Scratch& scratch, Agenda& agenda) const {
  const Kind& offer = spots_.kinds[kind];
  std::vector<Row>& users = scratch.users[kind];
  const auto dt = static_cast<float>(call.dt());
  const auto is_served = [&](Row row) {
    return !claims_.needs_help[row] || spots_.helped.read()[spots_.table.row(claims_.spot[row])];
  };

  scratch.seconds.clear();
  for (const Row row : users) {
    const float seconds = !is_served(row) ? 0 : offer.portion > 0 ? std::min(dt, claims_.portion_left[row]) : dt;
    if (offer.portion > 0) claims_.portion_left[row] -= seconds;
    scratch.seconds.push_back(seconds);
  }
  scratch.rates.resize(users.size());
  for (std::size_t index = 0; index < offer.reliefs.size(); ++index) {
    const Need& need = *offer.reliefs[index].need;
    const auto levels = need.level.all();
    reliefs_[kind][index].evaluate(call, tumult::Batch(users), scratch.rates.data());
    for (std::size_t at = 0; at < users.size(); ++at) {
      const float level = levels[users[at]] - scratch.rates[at] * scratch.seconds[at];
      // What rounding leaves over must not cost another portion.
      const bool met = scratch.rates[at] > 0 && level < need.limit * 1e-5F;
      levels[users[at]] = met ? 0 : std::min(level, need.limit);
    }
  }

  for (const Row row : users) {
    const Need* need = model_.levels.find(claims_.meeting[row]);
    const bool took_the_last = claims_.portions[row] == 0;
    if ((need != nullptr && need->level[row] <= 0) || (took_the_last && claims_.portion_left[row] <= dt * 1e-3F)) {
      claims_.end(row, finished);
    } else if (!is_served(row)) {
      claims_.waited[row] += dt;
      const Value patience = offer.config["patience"];
      if (!patience || claims_.waited[row] < patience.real() - dt * 1e-3F) continue;
      claims_.end(row, failed);
    } else if (offer.portion == 0 || took_the_last || claims_.portion_left[row] >= dt) {
      continue;
    }
    agenda.claims.push_back(model_.agents.table.id(row));
  }
  users.clear();
}

void Living::watch_limits(const Call& call, Agenda& agenda) const {
  const auto alive = model_.agents.alive.all();
  for (const Need& need : model_.levels.all) {
    if (!need.at_limit) continue;
    const auto levels = need.level.all();
    const auto at_limit = need.at_limit.all();
    const float limit = need.limit;
    for (Row row = call.begin(), end = call.end(); row < end; ++row) {
      if ((levels[row] >= limit) == at_limit[row]) continue;
      if (!at_limit[row] && alive[row]) agenda.limits.push_back(model_.agents.table.id(row));
      at_limit[row] = false;
    }
  }
}

}  // namespace needs
