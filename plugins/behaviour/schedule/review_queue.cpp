// The schedule's work in a tick.
#include "review_queue.hpp"

namespace tumult::schedule {
namespace {

/// Each hour, this many of those out of sight have their needs brought up to date, in turn.
constexpr std::size_t most_visits = 256;
/// The members of a larger population are left until they are seen.
constexpr std::uint32_t largest_visited_population = 100;

}  // namespace

ReviewQueue::ReviewQueue(Setup& setup, ScheduleData& data, AgentSync& sync)
    : data_(data),
      sync_(sync),
      skipped_(setup.read<Moment>("calendar", "skipped")),
      own_conditions_(data),
      rounds_(std::max<Tick>(1, setup.to_ticks(1))) {
  const Table table = setup.table("schedule", "How far the schedule has got.", {.flags = TUMULT_GLOBAL});
  skipped_so_far_ =
      setup.private_column<Moment>(table, "skipped", "The skipped time after which all agents were placed.");
  reviewed_ = setup.private_column<Moment>(table, "reviewed", "When people were last reviewed.");
  visited_ = setup.private_column<Moment>(table, "visited", "The last hour in which those out of sight were visited.");
  const Setup removing = setup.part();
  removing.reads_own(data.agents.person);
  removing.on_remove(data.agents.table, [this](Call&, Row agent) {
    const Id person = data_.agents.person.read()[agent];
    if (person != Id::none) due_.push_back(slot_of(person));
  });
}

void ReviewQueue::start(Call& call) {
  *visited_ = *data_.now / calendar::hour;
  test_everyone(call);
  review_due(call, ReviewCause::load);
  watch_agents(call, 0, data_.agents.table.rows());
  finish(call);
}

void ReviewQueue::restore() {
  upcoming_.clear();
  next_review_.clear();
  visitable_for_.reset();
  data_.locks.restore();
  due_ = data_.people.players();
  queue_watched();
  // Unlike `queue_agents`, this finds those whose agent was removed just before the save.
  for (const Id person : data_.people.table().ids()) {
    if (data_.people.agent(slot_of(person)) != Id::none) due_.push_back(slot_of(person));
  }
}

void ReviewQueue::tick(Call& call) {
  own_conditions_.test_in_turn(call, call.tick(), due_);
  refresh(call);
  visit_out_of_sight(call);
  // A crowd is watched a slice at a time, so that every tick costs the same.
  const Tick agents = data_.agents.table.rows();
  const Tick slices = std::clamp<Tick>(agents / chunk_rows, 1, rounds_);
  const Tick slice = call.tick() % slices;
  watch_agents(call, static_cast<Row>(agents * slice / slices), static_cast<Row>(agents * (slice + 1) / slices));
  finish(call);
}

void ReviewQueue::pass_slice(Call& call) {
  call.remove_now();
  sync_.release_agents(call, last_reviewed(), due_);
  own_conditions_.test_in_turn(call, *skipped_ / (10 * calendar::minute), due_);
  notice_changes(call);
  review_upcoming(call, ReviewCause::skip);
  visit_out_of_sight(call);
  finish(call);
  call.remove_now();
}

void ReviewQueue::refresh(Call& call) {
  notice_changes(call);
  // Those who were only part of the way to somewhere need no review in the slices of a skip, but must be moved on.
  const bool skipped = std::exchange(*skipped_so_far_, *skipped_) != *skipped_;
  if (skipped) queue_agents();
  review_upcoming(call, skipped ? ReviewCause::skip : ReviewCause::time);
}

void ReviewQueue::notice_changes(Call& call) {
  const auto forgetting = [&](std::uint32_t condition, Moment forgotten) {
    data_.people.pin_dependants(call, condition, forgotten, *data_.now);
  };
  const bool locks_changed = data_.locks.update();
  if (data_.conditions.update(call, *data_.now, std::ref(forgetting))) {
    queue_watched();
    queue_agents();
  } else if (locks_changed) {
    queue_watched();
  }
}

void ReviewQueue::visit_out_of_sight(Call& call) {
  const Moment hour = *data_.now / calendar::hour;
  if (!sync_.has_needs() || std::exchange(*visited_, hour) == hour) return;
  const People& people = data_.people;
  if (std::exchange(visitable_for_, people.table().changes()) != people.table().changes()) {
    visitable_.clear();
    for (const Id id : people.table().ids()) {
      if (people.exists(slot_of(id)) && people.group_size(slot_of(id)) <= largest_visited_population)
        visitable_.push_back(slot_of(id));
    }
  }
  turn_.clear();
  for (std::size_t index = 0; index < std::min(most_visits, visitable_.size()); ++index) {
    const PersonSlot person = visitable_[(static_cast<std::uint64_t>(hour) * most_visits + index) % visitable_.size()];
    if (people.exists(person)) turn_.push_back(person);
  }
  sync_.visit(call, turn_, false);
  due_.insert(due_.end(), turn_.begin(), turn_.end());
}

void ReviewQueue::welcome(Call& call, std::span<const PersonSlot> added) {
  own_conditions_.test(call, added, false, due_);
  if (sync_.has_needs() && added.size() <= largest_visited_population) sync_.visit(call, added, true);
  finish(call, added);
}

void ReviewQueue::replanned(Call& call, PersonSlot person) {
  own_conditions_.test(call, {&person, 1}, false, due_);
  finish(call, {&person, 1});
}

void ReviewQueue::finish(Call& call, std::span<const PersonSlot> changed) {
  due_.insert(due_.end(), changed.begin(), changed.end());
  review_due(call, ReviewCause::time);
  const SceneLoading::Changes& changes = data_.loading.update(call);
  for (const SceneIndex scene : changes.loaded)
    due_.insert(due_.end(), data_.tables[scene].begin(), data_.tables[scene].end());
  if (!changes.unloaded.empty()) {
    std::vector<Symbol>& gone = unloaded_;
    gone.clear();
    for (const SceneIndex scene : changes.unloaded) gone.push_back(data_.scenes.symbol_of(scene));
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
  *reviewed_ = *data_.now;
}

/// Always before the present. A save of format 1 does not say.
Moment ReviewQueue::last_reviewed() const { return std::min(*reviewed_ != 0 ? *reviewed_ : forever, *data_.now - 1); }

void ReviewQueue::review_due(Call& call, ReviewCause cause) {
  sort_unique(due_);
  const Moment before = last_reviewed();
  for (const PersonSlot person : due_) {
    const Moment next = sync_.review(call, person, cause, before);
    if (person >= next_review_.size()) next_review_.resize(person + 1, forever);
    if (std::exchange(next_review_[person], next) != next && next != forever) upcoming_.emplace(next, person);
  }
  due_.clear();
  sync_.catch_up(call);
}

void ReviewQueue::watch_agents(Call& call, Row begin, Row end) {
  for (Row agent = begin; agent < end; ++agent) {
    const PersonSlot person = sync_.watch(call, agent);
    if (person == no_index) continue;
    // They may have been given another plan.
    own_conditions_.test(call, {&person, 1}, false, due_);
    due_.push_back(person);
  }
}

void ReviewQueue::queue_agents() {
  for (const Id person : data_.agents.person.all()) {
    if (person != Id::none) due_.push_back(slot_of(person));
  }
}

void ReviewQueue::queue_watched() {
  if (data_.people.tracked()) {
    for (const Id person : data_.people.table().ids()) due_.push_back(slot_of(person));
    return;
  }
  for (const SceneIndex scene : data_.locks.all())
    due_.insert(due_.end(), data_.tables[scene].begin(), data_.tables[scene].end());
  data_.loading.list(loaded_scenes_);
  for (const SceneIndex scene : loaded_scenes_)
    due_.insert(due_.end(), data_.tables[scene].begin(), data_.tables[scene].end());
}

}  // namespace tumult::schedule
