// The schedule's work in a tick.
#include "review_queue.hpp"

namespace tumult::schedule {

ReviewQueue::ReviewQueue(Setup& setup, ScheduleData& data, AgentSync& sync)
    : data_(data),
      sync_(sync),
      skipped_(setup.read<Moment>("calendar", "skipped")),
      skipped_so_far_(setup.guarded_column<Moment>(
          setup.table("schedule", "How far the schedule has got.", {.flags = TUMULT_GLOBAL}), "skipped",
          "The skipped time that agents have been taken through.")),
      rounds_(std::max<Tick>(1, setup.to_ticks(1))) {
  const Setup removing = setup.part();
  removing.reads_own(data.agents.person);
  removing.on_remove(data.agents.table, [this](Call&, Row agent) {
    const Id person = data_.agents.person.read()[agent];
    if (person != Id::none) due_.push_back(slot_of(person));
  });
}

void ReviewQueue::start(Call& call) {
  review_due(call, ReviewCause::load);
  watch_agents(call, 0, data_.agents.table.rows());
  finish(call);
}

void ReviewQueue::restore() {
  upcoming_ = {};
  next_review_.clear();
  due_ = data_.people.players();
  queue_watched();
  // Unlike `queue_agents`, this finds those whose agent was removed just before the save.
  for (const Id person : data_.people.table().ids()) {
    if (data_.people.agent(slot_of(person)) != Id::none) due_.push_back(slot_of(person));
  }
}

void ReviewQueue::tick(Call& call) {
  refresh(call);
  // A crowd is watched a slice at a time, so that every tick costs the same.
  const Tick agents = data_.agents.table.rows();
  const Tick slices = std::clamp<Tick>(agents / chunk_rows, 1, rounds_);
  const Tick slice = call.tick() % slices;
  watch_agents(call, static_cast<Row>(agents * slice / slices), static_cast<Row>(agents * (slice + 1) / slices));
  finish(call);
}

void ReviewQueue::refresh(Call& call) {
  const Moment skip = *skipped_ - *skipped_so_far_;
  const Moment before = *data_.now - skip;
  const auto forgetting = [&](std::uint32_t condition, Moment forgotten) {
    data_.people.pin_dependants(call, condition, forgotten, before);
  };
  if (data_.conditions.update(call, before, std::ref(forgetting))) {
    queue_watched();
    queue_agents();
  }
  if (skip != 0) {
    *skipped_so_far_ = *skipped_;
    sync_.live_through(call, before);
    queue_agents();
  }
  review_upcoming(call, skip != 0 ? ReviewCause::skip : ReviewCause::time);
}

void ReviewQueue::finish(Call& call, std::span<const PersonSlot> changed) {
  due_.insert(due_.end(), changed.begin(), changed.end());
  review_due(call, ReviewCause::time);
  const SceneLoading::Changes& changes = data_.loading.update(call);
  for (const SceneIndex scene : changes.loaded)
    due_.insert(due_.end(), data_.tables[scene].begin(), data_.tables[scene].end());
  if (!changes.unloaded.empty()) {
    std::vector<Symbol> gone;
    gone.reserve(changes.unloaded.size());
    for (const SceneIndex scene : changes.unloaded) gone.push_back(data_.scenes[scene].symbol);
    std::sort(gone.begin(), gone.end());
    const ScheduledAgents& agents = data_.agents;
    for (Row agent = 0; agent < agents.table.rows(); ++agent) {
      const bool affected = std::binary_search(gone.begin(), gone.end(), sync_.body_scene(agent)) ||
                            std::binary_search(gone.begin(), gone.end(), agents.expected[agent]);
      if (affected && agents.person[agent] != Id::none) due_.push_back(slot_of(agents.person[agent]));
    }
  }
  review_due(call, ReviewCause::load);
}

void ReviewQueue::review_upcoming(Call& call, ReviewCause cause) {
  for (; !upcoming_.empty() && upcoming_.top().first <= *data_.now; upcoming_.pop()) {
    const auto [when, person] = upcoming_.top();
    if (next_review_[person] != when) continue;
    next_review_[person] = forever;
    due_.push_back(person);
  }
  review_due(call, cause);
}

void ReviewQueue::review_due(Call& call, ReviewCause cause) {
  sort_unique(due_);
  for (const PersonSlot person : due_) {
    const Moment next = sync_.review(call, person, cause);
    if (person >= next_review_.size()) next_review_.resize(person + 1, forever);
    if (std::exchange(next_review_[person], next) != next && next != forever) upcoming_.emplace(next, person);
  }
  due_.clear();
  sync_.catch_up(call);
}

void ReviewQueue::watch_agents(Call& call, Row begin, Row end) {
  for (Row agent = begin; agent < end; ++agent) {
    const PersonSlot person = sync_.watch(call, agent);
    if (person != no_index) due_.push_back(person);
  }
}

void ReviewQueue::queue_agents() {
  for (const Id person : data_.agents.person.all()) {
    if (person != Id::none) due_.push_back(slot_of(person));
  }
}

void ReviewQueue::queue_watched() {
  for (const SceneIndex scene : data_.loading.all())
    due_.insert(due_.end(), data_.tables[scene].begin(), data_.tables[scene].end());
}

}  // namespace tumult::schedule
