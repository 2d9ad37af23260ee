// The schedule's work in a tick.
#include "upkeep.hpp"

namespace tumult::schedule {

Upkeep::Upkeep(Setup& setup, Parts& parts, Stage& stage)
    : parts_(parts),
      stage_(stage),
      skipped_(setup.read<Moment>("calendar", "skipped")),
      skipped_so_far_(
          setup.column<Moment>(setup.table("schedule", "How far the schedule has got.", {.flags = TUMULT_GLOBAL}),
                               "skipped", "The skipped time that agents have been taken through.", {.guarded = true})),
      rounds_(std::max<Tick>(1, setup.to_ticks(1))) {}

void Upkeep::start(Call& call) {
  review_due(call, Cause::load);
  watch_agents(call, 0, parts_.agents.table.rows());
  finish(call);
}

void Upkeep::restore() {
  appointments_ = {};
  appointed_.clear();
  due_ = parts_.people.players();
  summon_watched();
  summon_everyone_with_an_agent();
}

void Upkeep::tick(Call& call) {
  refresh(call);
  // A crowd is watched a slice at a time, so that every tick costs the same.
  const Tick agents = parts_.agents.table.rows();
  const Tick slices = std::clamp<Tick>(agents / chunk_rows, 1, rounds_);
  const Tick slice = call.tick() % slices;
  watch_agents(call, static_cast<Row>(agents * slice / slices), static_cast<Row>(agents * (slice + 1) / slices));
  finish(call);
}

void Upkeep::refresh(Call& call) {
  const Moment skip = *skipped_ - *skipped_so_far_;
  const Moment before = *parts_.now - skip;
  notice_removed_agents();
  if (parts_.conditions.update(call, before)) {
    summon_watched();
    summon_agents();
  }
  if (skip != 0) {
    *skipped_so_far_ = *skipped_;
    stage_.live_through(call, before);
    summon_agents();
  }
  keep_appointments(call, skip != 0 ? Cause::skip : Cause::time);
}

void Upkeep::finish(Call& call, std::span<const Slot> changed) {
  due_.insert(due_.end(), changed.begin(), changed.end());
  review_due(call, Cause::time);
  const Loading::Changes& changes = parts_.loading.update(call);
  for (const SceneIndex scene : changes.loaded)
    due_.insert(due_.end(), parts_.tables[scene].begin(), parts_.tables[scene].end());
  if (!changes.unloaded.empty()) {
    std::vector<Symbol> gone;
    gone.reserve(changes.unloaded.size());
    for (const SceneIndex scene : changes.unloaded) gone.push_back(parts_.scenes[scene].symbol);
    std::sort(gone.begin(), gone.end());
    const Agents& agents = parts_.agents;
    for (Row agent = 0; agent < agents.table.rows(); ++agent) {
      const bool affected = std::binary_search(gone.begin(), gone.end(), agents.scene[agent]) ||
                            std::binary_search(gone.begin(), gone.end(), agents.expected[agent]);
      if (affected && agents.person[agent] != Id::none) due_.push_back(slot_of(agents.person[agent]));
    }
  }
  review_due(call, Cause::load);
}

void Upkeep::keep_appointments(Call& call, Cause cause) {
  for (; !appointments_.empty() && appointments_.top().first <= *parts_.now; appointments_.pop()) {
    const auto [when, person] = appointments_.top();
    if (appointed_[person] != when) continue;
    appointed_[person] = forever;
    due_.push_back(person);
  }
  review_due(call, cause);
}

void Upkeep::review_due(Call& call, Cause cause) {
  sort_unique(due_);
  for (const Slot person : due_) {
    const Moment next = stage_.review(call, person, cause);
    if (person >= appointed_.size()) appointed_.resize(person + 1, forever);
    if (std::exchange(appointed_[person], next) != next && next != forever) appointments_.emplace(next, person);
  }
  due_.clear();
  stage_.catch_up(call);
}

void Upkeep::watch_agents(Call& call, Row begin, Row end) {
  for (Row agent = begin; agent < end; ++agent) {
    const Slot person = stage_.watch(call, agent);
    if (person != no_index) due_.push_back(person);
  }
}

void Upkeep::notice_removed_agents() {
  const tumult_table& agents = *parts_.agents.table.raw();
  const std::uint64_t unseen = agents.changes - agent_changes_;
  if (unseen > agents.journal_count) return summon_everyone_with_an_agent();
  agent_changes_ = agents.changes;
  for (const tumult_row_change& change : std::span(agents.journal, agents.journal_count).last(unseen)) {
    const Slot person = stage_.person_of(Id{change.id});
    if (change.added == 0 && person != no_index) due_.push_back(person);
  }
}

void Upkeep::summon_agents() {
  for (const Id person : parts_.agents.person.all()) {
    if (person != Id::none) due_.push_back(slot_of(person));
  }
}

void Upkeep::summon_watched() {
  for (const SceneIndex scene : parts_.loading.all())
    due_.insert(due_.end(), parts_.tables[scene].begin(), parts_.tables[scene].end());
}

/// Unlike `summon_agents`, it finds those whose agent has been removed; but it looks at every person.
void Upkeep::summon_everyone_with_an_agent() {
  agent_changes_ = parts_.agents.table.changes();
  for (const Id person : parts_.people.table().ids()) {
    if (parts_.people.agent(slot_of(person)) != Id::none) due_.push_back(slot_of(person));
  }
}

}  // namespace tumult::schedule
