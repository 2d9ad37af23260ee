// A look goes from cheap tests to dear ones: range and cone, then light, then the line of sight, then memory.
#include "sight.hpp"

#include <bit>
#include <tumult/stagger.hpp>

namespace senses {
namespace {

/// What is in sight stays so until it is this much beyond the range, so that nothing flickers at the edge.
constexpr float keeps_sight = 1.1F;

bool has_in_sight(const Minds& minds, Row observer, Id thing) {
  for (std::size_t slot = minds.begin(observer); slot < minds.end(observer); ++slot) {
    if (Id{minds.key[slot]} == thing && minds.in_sight(slot)) return true;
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
  Scratch& scratch = scratch_[call];
  const bool asks_host = model_.geometry.asks_host();
  if (asks_host) {
    std::vector<Glance>& answered = answered_.of(call.begin());
    std::stable_sort(answered.begin(), answered.end(), [](auto& a, auto& b) { return a.observer < b.observer; });
    find_lookers(call, call.tick() + period_ - 1, scratch.lookers);
    remember(call, minds, answered, scratch);
  }

  find_lookers(call, call.tick(), scratch.lookers);
  scratch.glances.clear();
  scratch.rays.reset();
  for (const Row observer : scratch.lookers) {
    if (!model_.agents.alive[observer] || !model_.agents.awake[observer]) continue;
    for (const Crowd& crowd : model_.scene.crowds()) {
      if (crowd.bits != 0) glance_round(call, minds, observer, crowd, scratch);
    }
  }
  if (asks_host) return ask_host(call, scratch.glances);

  model_.geometry.look(call, scratch.rays);
  std::size_t seen = 0;
  for (std::size_t ray = 0; ray < scratch.glances.size(); ++ray) {
    scratch.glances[seen] = scratch.glances[ray];
    seen += scratch.rays.clear[ray];
  }
  remember(call, minds, std::span(scratch.glances).first(seen), scratch);
}

void Sight::find_lookers(const Call& call, Tick turn, std::vector<Row>& lookers) const {
  lookers.clear();
  const bool any_sights = !model_.kinds.sights().empty();
  const auto used = model_.memory.used.all();
  const auto ids = model_.agents.table.ids();
  for (Row row = call.begin(); row < call.end(); ++row) {
    if ((any_sights || used[row] != 0) && ticks_to_turn(ids[row], turn, period_) == 0) lookers.push_back(row);
  }
}

void Sight::glance_round(const Call& call, const Minds& minds, Row observer, const Crowd& crowd,
                         Scratch& scratch) const {
  const Observers& agents = model_.agents;
  const Vec3 eye = agents.position[observer];
  const Cone cone = agents.cone(observer);
  const float range = agents.sight_range[observer];
  const float reach = range * keeps_sight;
  const Row self = crowd.table == agents.table ? observer : no_row;

  // Most candidates fail, at random, so this loop has no branch to mispredict.
  std::size_t count = 0;
  crowd.index.candidates(eye, reach, [&](std::span<const Neighbours::Entry> entries) {
    if (scratch.near.size() <= count + entries.size()) scratch.near.resize(2 * (count + entries.size()) + 1);
    Near* const near = scratch.near.data();
    for (const Neighbours::Entry& entry : entries) {
      const float squared = distance_squared(entry.position, eye);
      near[count] = {&entry, squared};
      count += static_cast<std::size_t>(squared <= reach * reach) & static_cast<std::size_t>(entry.row != self) &
               static_cast<std::size_t>(cone.holds(entry.position[0] - eye[0], entry.position[1] - eye[1]));
    }
  });

  const auto exposure = crowd.exposure.all();
  const auto shows_as = crowd.shows_as.all();
  for (const Near& near : std::span(scratch.near).first(count)) {
    const auto& [at, row] = *near.entry;
    const float seen_from = range * exposure[row];
    const Id thing = crowd.table.id(row);
    // What is no longer any sight gets a last glance, so that the observer learns as much.
    if (near.distance_squared > seen_from * seen_from || shows_as[row] == 0) {
      const float kept_from = seen_from * keeps_sight;
      if (near.distance_squared > kept_from * kept_from || !has_in_sight(minds, observer, thing)) continue;
    }
    if (seen_from <= 0 || !agents.cares(call, observer, at)) continue;
    scratch.glances.push_back({observer, shows_as[row], crowd.bits, thing, at});
    scratch.rays.add(eye, at);
  }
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

    for (std::uint8_t& how : std::span(minds.how + minds.begin(observer), minds.used[observer])) {
      how &= ~TUMULT_IN_SIGHT;
    }
    // What is known goes first, so that what is new does not push it out of a full memory as stale.
    for (Glance& glance : std::span(first, next)) refresh(minds, glance);
    minds.forget_old(observer);
    for (const Glance& glance : std::span(first, next)) {
      for (std::uint32_t bits = glance.shows_as; bits != 0; bits &= bits - 1) {
        model_.notice(call, minds, observer,
                      {.kind = model_.kinds.sights()[std::countr_zero(bits)].symbol,
                       .key = static_cast<std::uint64_t>(glance.thing),
                       .at = glance.at,
                       .sensed = minds.now,
                       .news = minds.now + ticks_within(call, scratch.reactions[index]),
                       .how = TUMULT_SEEN | TUMULT_IN_SIGHT});
      }
    }
  }
}

// Renews or drops what the observer already believed of the thing, and leaves in `shows_as` what is news.
void Sight::refresh(const Minds& minds, Glance& glance) const {
  for (std::size_t slot = minds.end(glance.observer), first = minds.begin(glance.observer); slot-- > first;) {
    if (Id{minds.key[slot]} != glance.thing) continue;
    const std::uint32_t bit = model_.kinds.find(minds.kind[slot])->bit & glance.table_bits;
    if ((glance.shows_as & bit) != 0) {
      minds.at[slot] = glance.at;
      minds.sensed[slot] = minds.now;
      minds.how[slot] |= TUMULT_IN_SIGHT;
      glance.shows_as &= ~bit;
    } else if (bit != 0) {
      minds.drop(glance.observer, slot);
    }
  }
}

}  // namespace senses
