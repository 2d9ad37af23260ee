// A look goes from cheap tests to dear ones: range and cone, then light, then the line of sight, then memory.
// Each test is a pass over all of a chunk's lookers, so that in a large world their cache misses overlap.
#include "sight.hpp"

#include <bit>
#include <tumult/stagger.hpp>

namespace senses {
namespace {

/// What is in sight stays so until it is this much beyond the range, so that nothing flickers at the edge.
constexpr float keeps_sight = 1.1F;

/// Ids of different tables may be equal, so the belief must also be of one of the crowd's sights.
bool has_in_sight(const Minds& minds, Row observer, const Crowd& crowd, Id thing) {
  for (std::size_t slot = minds.begin(observer), end = minds.end(observer); slot < end; ++slot) {
    if (Id{minds.key[slot]} != thing || !minds.in_sight(slot)) continue;
    if ((minds.kinds.find(minds.kind[slot])->bit & crowd.bits) != 0) return true;
  }
  return false;
}

}  // namespace

Sight::Sight(const Setup& setup, const Model& model)
    : model_(model),
      period_(std::max<Tick>(1, setup.to_ticks(setup.seconds("every", 0.2, "How often each agent looks")))),
      scratch_(setup) {}

void Sight::collect_answers() {
  answered_.reset(model_.agents.table);
  const Queries& queries = model_.queries;
  for (Row query = 0; query < queries.table.rows(); ++query) {
    const Row observer = model_.agents.table.row(queries.observer[query]);
    if (!queries.clear[query] || observer == no_row) continue;
    for (const Crowd& crowd : model_.scene.crowds()) {
      const Id thing{queries.thing[query]};
      const Row row = crowd.name == queries.thing_table[query] ? crowd.table.row(thing) : no_row;
      if (row == no_row) continue;
      answered_.of(observer).push_back(
          {observer, crowd.shows_as[row] & crowd.bits, crowd.bits, thing, queries.to[query]});
    }
  }
}

void Sight::look(const Call& call, const Minds& minds) {
  if (model_.kinds.sights().empty()) return;
  Scratch& scratch = scratch_[call];
  const bool asks_host = model_.geometry.asks_host();
  if (asks_host) {
    std::vector<Glance>& answered = answered_.of(call.begin());
    group_by_observer(answered);
    find_lookers(call, call.tick() + period_ - 1, scratch.lookers);
    remember(call, minds, answered, scratch);
  }

  find_lookers(call, call.tick(), scratch.lookers);
  scratch.glances.clear();
  for (const Crowd& crowd : model_.scene.crowds()) {
    if (crowd.bits == 0) continue;
    find_runs(crowd, scratch);
    glance_at(call, minds, crowd, find_near(minds, crowd, scratch), scratch.glances);
  }
  if (asks_host) return ask_host(call, scratch.glances);
  if (model_.scene.crowds().size() > 1) group_by_observer(scratch.glances);
  keep_clear(call, scratch);
  remember(call, minds, scratch.glances, scratch);
}

void Sight::group_by_observer(std::vector<Glance>& glances) {
  std::stable_sort(glances.begin(), glances.end(), [](auto& a, auto& b) { return a.observer < b.observer; });
}

void Sight::find_lookers(const Call& call, Tick turn, std::vector<Row>& lookers) const {
  lookers.clear();
  const auto ids = model_.agents.table.ids();
  for (Row row = call.begin(); row < call.end(); ++row) {
    if (ticks_to_turn(ids[row], turn, period_) == 0) lookers.push_back(row);
  }
}

void Sight::find_runs(const Crowd& crowd, Scratch& scratch) const {
  const Observers& agents = model_.agents;
  scratch.runs.clear();
  for (const Row observer : scratch.lookers) {
    if (!agents.alive[observer] || !agents.awake[observer]) continue;
    const Cone cone = agents.cone(observer);
    const Vec3& eye = agents.position[observer];
    const auto [low, high] = cone.bounds(eye, agents.sight_range[observer] * keeps_sight);
    crowd.index.candidates(low, high, [&](std::span<const Neighbours::Entry> entries) {
      prefetch(entries.data());
      prefetch(entries.data() + entries.size() / 2);
      prefetch(entries.data() + entries.size());
      scratch.runs.push_back({observer, cone, entries});
    });
  }
}

std::span<const Sight::Near> Sight::find_near(const Minds& minds, const Crowd& crowd, Scratch& scratch) const {
  const Observers& agents = model_.agents;
  std::size_t count = 0;
  Row latest = no_row;
  for (const Run& run : scratch.runs) {
    const auto [observer, cone, entries] = run;
    // This pass is all arithmetic, which hides the wait for memories that the later ones need.
    if (std::exchange(latest, observer) != observer) minds.expect_use(observer);
    const Vec3 eye = agents.position[observer];
    const float reach = agents.sight_range[observer] * keeps_sight;
    const Row self = crowd.table == agents.table ? observer : no_row;
    if (scratch.near.size() <= count + entries.size()) scratch.near.resize(2 * (count + entries.size()) + 1);
    Near* const near = scratch.near.data();
    // Most fail, at random, so this loop has no branch to mispredict.
    for (const Neighbours::Entry& entry : entries) {
      const auto [at, row] = entry;
      const float squared = distance_squared(at, eye);
      near[count] = {observer, squared, &entry};
      count += static_cast<std::size_t>(squared <= reach * reach) & static_cast<std::size_t>(row != self) &
               static_cast<std::size_t>(cone.holds(at[0] - eye[0], at[1] - eye[1]));
    }
  }
  return std::span(scratch.near).first(count);
}

void Sight::glance_at(const Call& call, const Minds& minds, const Crowd& crowd, std::span<const Near> all,
                      std::vector<Glance>& glances) const {
  constexpr std::size_t ahead = 16;
  const auto ranges = model_.agents.sight_range.all();
  const auto exposure = crowd.exposure.all();
  const auto shows_as = crowd.shows_as.all();
  const auto ids = crowd.table.ids();
  for (std::size_t index = 0; index < all.size(); ++index) {
    const Near& later = all[std::min(index + ahead, all.size() - 1)];
    prefetch(&exposure[later.entry->row]);
    prefetch(&shows_as[later.entry->row]);
    prefetch(&ids[later.entry->row]);

    const auto& [observer, squared, entry] = all[index];
    const auto& [at, row] = *entry;
    const float seen_from = ranges[observer] * exposure[row];
    // What is no longer any sight gets a last glance, so that the observer learns as much.
    if (squared > seen_from * seen_from || shows_as[row] == 0) {
      const float kept_from = seen_from * keeps_sight;
      if (squared > kept_from * kept_from || !has_in_sight(minds, observer, crowd, ids[row])) continue;
    }
    if (seen_from <= 0 || !model_.agents.cares(call, observer, at)) continue;
    glances.push_back({observer, shows_as[row], crowd.bits, ids[row], at});
  }
}

void Sight::keep_clear(const Call& call, Scratch& scratch) const {
  scratch.rays.reset();
  for (const Glance& glance : scratch.glances) scratch.rays.add(model_.agents.position[glance.observer], glance.at);
  model_.geometry.look(call, scratch.rays);
  std::size_t seen = 0;
  for (std::size_t ray = 0; ray < scratch.glances.size(); ++ray) {
    scratch.glances[seen] = scratch.glances[ray];
    seen += scratch.rays.clear[ray];
  }
  scratch.glances.resize(seen);
}

void Sight::ask_host(const Call& call, std::span<const Glance> glances) const {
  const Queries& queries = model_.queries;
  const Sender ask(queries.table, queries.sense, queries.from, queries.to, queries.thing, queries.thing_table);
  for (const Glance& glance : glances) {
    const Kind& sight = model_.kinds.sights()[std::countr_zero(glance.table_bits)];
    ask.send(call, model_.agents.table.id(glance.observer), Queries::sight, model_.agents.position[glance.observer],
             glance.at, static_cast<std::uint64_t>(glance.thing), symbol(sight.table));
  }
}

void Sight::remember(const Call& call, const Minds& minds, std::span<Glance> glances, Scratch& scratch) const {
  model_.agents.reactions(call, scratch.lookers, scratch.reactions);
  auto next = glances.begin();
  for (std::size_t index = 0; index < scratch.lookers.size(); ++index) {
    const Row observer = scratch.lookers[index];
    while (next != glances.end() && next->observer < observer) ++next;
    const auto first = next;
    while (next != glances.end() && next->observer == observer) ++next;
    if (!model_.agents.alive[observer]) {
      minds.used[observer] = 0;
      continue;
    }

    // What is known goes first, so that what is new does not push it out of a full memory as stale.
    for (Glance& glance : std::span(first, next)) refresh(minds, glance);
    for (Details& held : std::span(minds.details + minds.begin(observer), minds.used[observer])) {
      held.how &= ~(static_cast<std::uint32_t>(held.sensed != minds.now) * TUMULT_IN_SIGHT);
    }
    for (const Glance& glance : std::span(first, next)) {
      for (std::uint32_t bits = glance.shows_as; bits != 0; bits &= bits - 1) {
        model_.notice(call, minds, observer,
                      {.kind = model_.kinds.sights()[std::countr_zero(bits)].symbol,
                       .key = static_cast<std::uint64_t>(glance.thing),
                       .details = {.sensed = minds.now,
                                   .news = minds.now + ticks_within(call, scratch.reactions[index]),
                                   .at = glance.at,
                                   .how = TUMULT_SEEN | TUMULT_IN_SIGHT}});
      }
    }
  }
}

// Renews or drops what the observer already believed of the thing, and leaves in `shows_as` what is news.
void Sight::refresh(const Minds& minds, Glance& glance) const {
  // Where it lies is a matter of chance, so the search has no branch to mispredict.
  std::size_t slot = 0;
  std::size_t matches = 0;
  for (std::size_t each = minds.begin(glance.observer), end = minds.end(glance.observer); each < end; ++each) {
    const bool same = Id{minds.key[each]} == glance.thing;
    slot = same ? each : slot;
    matches += static_cast<std::size_t>(same);
  }
  for (; matches != 0; --slot) {
    if (Id{minds.key[slot]} != glance.thing) continue;
    --matches;
    const Kind& kind = *model_.kinds.find(minds.kind[slot]);
    const std::uint32_t bit = kind.bit & glance.table_bits;
    if ((glance.shows_as & bit) != 0 && !minds.forgotten(slot, kind)) {
      minds.details[slot].at = glance.at;
      minds.details[slot].sensed = minds.now;
      minds.details[slot].how |= TUMULT_IN_SIGHT;
      glance.shows_as &= ~bit;
    } else if (bit != 0) {
      minds.drop(glance.observer, slot);
    }
  }
}

}  // namespace senses
