// A stimulus costs in proportion to those within its range: nothing here walks over all the agents.
#include "hearing.hpp"

#include <bit>
#include <numeric>

namespace tumult::senses {
namespace {

/// Repeats by one agent are one belief, and so are repeats that nobody made within one ten-metre cube.
std::uint64_t key_of(const Stimulus& stimulus) {
  if (stimulus.source != Id::none) return static_cast<std::uint64_t>(stimulus.source);
  std::uint64_t key = 0;
  for (const float metres : stimulus.at)
    key = key * 1000003 + std::bit_cast<std::uint32_t>(std::floor(metres / 10) + 0);
  return key | nobody_bit;
}

/// The part of a belief that is the same for all who notice a stimulus.
Belief belief_in(const Stimulus& stimulus, Tick happened, float strength) {
  return {.kind = stimulus.kind,
          .key = key_of(stimulus),
          .sensed = happened,
          .strength = strength,
          .amount = stimulus.amount,
          .hops = stimulus.hops};
}

/// A point from which `truth` is within the radius. In a level it keeps its height, so that it can be walked to.
Vec3 blur(Vec3 truth, float radius, const RandomWords& random, const Axes& axes, bool keeps_height) {
  const float half_side = radius / std::sqrt(keeps_height ? 2.0F : 3.0F);
  const auto error = [&](std::size_t word) { return (2 * to_uniform(random[word]) - 1) * half_side; };
  const Vec2 ground = axes.ground(truth);
  return axes.position({ground[0] + error(0), ground[1] + error(1)},
                       axes.height(truth) + (keeps_height ? 0 : error(2)));
}

}  // namespace

Hearing::Hearing(const Setup& setup, const SensesState& state)
    : state_(state),
      speed_of_sound_(setup.setting({"speed_of_sound", "number 1..", "Metres a second", "343"}).real()),
      vagueness_(
          setup.setting({"vagueness", "number 0..10", "The radius of a sound's area, for each metre to it", "0.1"})
              .real()),
      hidden_vagueness_(
          setup.setting({"hidden_vagueness", "number 0..10", "The same with no line of sight", "0.3"}).real()),
      asleep_hearing_(
          setup.setting({"asleep_hearing", "number 0..1", "The share of its hearing that a sleeper keeps", "0.3"})
              .real()),
      post_(setup.part()),
      place_habits_(post_, state),
      in_flight_(post_.spawns(post_.table("percepts", "Sights and sounds that have yet to arrive or to be reacted to",
                                          {.flags = TUMULT_GUARDED}))),
      listener_(post_.guarded_column<Id>(in_flight_, "listener", "Whom it is on its way to",
                                         {.target = std::string(state.agents.table.name())})),
      flying_(BeliefColumns::in_flight(post_, in_flight_)),
      stimuli_(setup.topic("senses.stimulus", "Something happens that agents may notice",
                           {{"kind", "name of stimulus", "The stimulus"},
                            {"at", "list of number", "Where"},
                            {"agent", "integer", "Who makes it happen, or 0"},
                            {"text", "text", "The same in words"}})),
      audience_(setup) {
  setup.view([](Json& view) {
    view.field("kind", "detail").field("name", "senses.stimulus").field("topic", "senses.stimulus");
  });
  const Table queue = post_.table("receptions", "How this tick's stimuli reach their listeners",
                                  {.flags = TUMULT_QUEUE | TUMULT_SAME_TICK | TUMULT_PRIVATE});
  received_ = {post_.read<Id>(std::string(queue.name()), "sender"),
               post_.column<Row>(queue, "stimulus", "Its row in `stimuli`"),
               post_.column<Tick>(queue, "due", "The tick when it is noticed"),
               post_.column<Vec3>(queue, "at", "Where it seems to be"),
               post_.column<float>(queue, "radius", "How many metres out that may be"),
               post_.column<std::uint16_t>(queue, "how", "By which senses")};
}

void Hearing::restore(const Call& call) const {
  flying_.unpack_former();
  const Table queue = state_.stimuli.queue();
  for (Row row = 0; row < queue.rows(); ++row) {
    if (state_.kinds.find_stimulus(state_.stimuli.get(row).kind) == nullptr) call.remove(queue, queue.id(row));
  }
}

[[gnu::always_inline]] inline float Hearing::earshot(const BeliefKind& kind, const Stimulus& stimulus,
                                                     Row listener) const {
  const Observers& agents = state_.agents;
  return kind.heard * stimulus.loudness * agents.hearing[listener] * (agents.awake[listener] ? 1 : asleep_hearing_);
}

// Adds those whom a stimulus might reach to `in_range`, and starts fetching their cells.
void Hearing::find_in_range(const Call& call, Row row, Audience& audience) const {
  const Stimulus stimulus = state_.stimuli.get(row);
  const BeliefKind* kind = state_.kinds.find_stimulus(stimulus.kind);
  if (kind == nullptr || dins_.of(row) != nullptr) return;
  const Observers& agents = state_.agents;
  Buffer<Neighbours::Entry>& in_range = audience.in_range;
  if (stimulus.target != Id::none) {
    if (const Row target = agents.table.row(stimulus.target); target != no_row)
      in_range.add() = {agents.position[target], target};
    return;
  }
  const std::size_t first = in_range.size();
  const float range = std::max(kind->seen * lighting(call, *kind, stimulus),
                               kind->heard * stimulus.loudness * state_.targets.keenest_hearing());
  state_.targets.listeners().candidates(stimulus.at, range, [&](std::span<const Neighbours::Entry> entries) {
    Neighbours::Entry* next = in_range.room_for(entries.size());
    each_where(
        entries.size(),
        [&](std::size_t at) { return distance_squared(entries[at].position, stimulus.at) <= range * range; },
        [&](std::size_t at) { *next++ = entries[at]; });
    in_range.end_at(next);
  });
  agents.expect_to_listen(in_range.all().subspan(first), state_.targets.has_watch_areas());
}

void Hearing::spread(const Call& call) {
  Audience& audience = audience_[call];
  audience.receptions.clear();
  audience.in_range.clear();
  if (call.begin() < call.end()) find_in_range(call, call.begin(), audience);
  for (Row row = call.begin(), first = 0; row < call.end(); ++row) {
    // One stimulus ahead, so that in a large world the wait for its listeners' cells is hidden.
    const auto last = static_cast<Row>(audience.in_range.size());
    if (row + 1 < call.end()) find_in_range(call, row + 1, audience);
    const auto in_range = audience.in_range.all().first(last).subspan(std::exchange(first, last));
    const Stimulus stimulus = state_.stimuli.get(row);
    if (state_.kinds.find_stimulus(stimulus.kind) == nullptr) {
      call.fault(
          post_.config().place(), state_.agents.table, stimulus.source,
          join(backquoted(call.text(stimulus.kind)), " was sent as a stimulus, but is not among `senses.stimuli`"));
      continue;
    }
    const BeliefKind& kind = *state_.kinds.find(stimulus.kind);
    stimuli_.emit(call, [&](Json& record) {
      record.field("kind", kind.name).key("at").list(stimulus.at).field("agent", stimulus.source);
      const Row source = state_.agents.table.row(stimulus.source);
      record.field("text",
                   source != no_row ? join(kind.name, " from ", state_.agents.called(call, source)) : kind.name);
    });
    if (const Din* din = dins_.of(row)) {
      if (din->stimuli[0] == row) spread_din(call, kind, *din, audience);
      continue;
    }
    const float lit = lighting(call, kind, stimulus);
    audience.reset();
    for (const Neighbours::Entry& listener : in_range) consider(call, kind, stimulus, lit, listener, audience);
    reach(call, kind, stimulus, row, audience);
  }
  send_receptions(call, audience);
}

// Each listener takes the nearest that reach it, until it has as many as it could remember.
void Hearing::spread_din(const Call& call, const BeliefKind& kind, const Din& din, Audience& audience) const {
  const Stimulus first = state_.stimuli.get(din.stimuli[0]);
  const float furthest = std::max(kind.seen, kind.heard * din.loudest * state_.targets.keenest_hearing());
  state_.targets.listeners().within(first.at, furthest + din.spread, [&](const Neighbours::Entry& listener, float) {
    if (!state_.agents.alive[listener.row]) return;
    const float range = std::max(kind.seen, earshot(kind, {.loudness = din.loudest}, listener.row));
    std::uint32_t room = state_.memory.slots;
    din.index.search(listener.position, range, nullptr, audience.frontier, [&](std::uint32_t member, float) {
      const Stimulus stimulus = state_.stimuli.get(din.stimuli[member]);
      audience.reset();
      consider(call, kind, stimulus, lighting(call, kind, stimulus), listener, audience);
      return !reach(call, kind, stimulus, din.stimuli[member], audience) || --room > 0;
    });
  });
}

// It says whether anyone notices the stimulus, or may if the host says so.
bool Hearing::reach(const Call& call, const BeliefKind& kind, const Stimulus& stimulus, Row row,
                    Audience& audience) const {
  if (audience.rows.empty()) return false;
  if (state_.geometry.asks_host()) {
    ask_host(call, kind, stimulus, audience);
    return true;
  }
  state_.geometry.look(call, audience.rays);
  if (kind.heard > 0) state_.geometry.listen(call, audience.rays);
  const std::size_t before = audience.receptions.listener.size();
  judge(call, stimulus, call.tick(), row, audience);
  return audience.receptions.listener.size() > before;
}

void Hearing::send_receptions(const Call& call, Audience& audience) const {
  const ReceptionList& sent = audience.receptions;
  if (sent.listener.empty()) return;
  Sender(received_.listener.table(), received_.stimulus, received_.due, received_.at, received_.radius, received_.how)
      .send_all(call, sent.listener, sent.stimulus.data(), sent.due.data(), sent.at.data(), sent.radius.data(),
                sent.how.data());
}

float Hearing::lighting(const Call& call, const BeliefKind& kind, const Stimulus& stimulus) const {
  float lit = 1;
  if (kind.seen > 0 && !kind.glows) state_.geometry.lighting(call, {&stimulus.at, 1}, &lit);
  return lit;
}

// Adds a listener to the audience if it would notice the stimulus with nothing in between.
[[gnu::always_inline]] inline void Hearing::consider(const Call& call, const BeliefKind& kind, const Stimulus& stimulus,
                                                     float lit, const Neighbours::Entry& listener,
                                                     Audience& audience) const {
  const Observers& agents = state_.agents;
  const auto& [position, row] = listener;
  if (!agents.alive[row] || agents.table.id(row) == stimulus.source) return;
  const float metres = distance(position, stimulus.at);
  const float eyeshot = kind.glows || kind.seen == 0 ? kind.seen : std::min(kind.seen, agents.sight_range[row]) * lit;
  const bool in_view =
      eyeshot > 0 && metres <= eyeshot && agents.awake[row] && (kind.all_round || agents.has_in_view(row, stimulus.at));
  if (!in_view && !(metres < earshot(kind, stimulus, row))) return;
  if (state_.targets.has_watch_areas() && stimulus.target == Id::none &&
      !agents.cares(call, row, stimulus.hops != 0 ? stimulus.told : stimulus.at))
    return;
  audience.rows.push_back(row);
  audience.in_view.push_back(in_view ? 1 : 0);
  audience.rays.add(position, stimulus.at);
}

void Hearing::ask_host(const Call& call, const BeliefKind& kind, const Stimulus& stimulus,
                       const Audience& audience) const {
  const RayColumns& rays = state_.host_rays.wanted;
  for (std::size_t index = 0; index < audience.rows.size(); ++index) {
    rays.stimulus.send(call, state_.agents.table.id(audience.rows[index]), stimulus,
                       std::pair(rays.sense, kind.heard > 0 ? RayColumns::sound : RayColumns::sight),
                       std::pair(rays.from, audience.rays.from[index]), std::pair(rays.to, stimulus.at),
                       std::pair(rays.in_view, audience.in_view[index] != 0));
  }
}

void Hearing::collect_answers(const Call& call) {
  const HostRays& host = state_.host_rays;
  const RayColumns& rays = host.open;
  Audience& one = audience_[call];
  for (Row ray = 0; ray < rays.table.rows(); ++ray) {
    const Row listener = state_.agents.table.row(rays.observer[ray]);
    if (rays.thing[ray] != 0 || listener == no_row || !host.is_over(call, ray)) continue;
    const Stimulus stimulus = rays.stimulus.get(ray);
    if (state_.kinds.find_stimulus(stimulus.kind) == nullptr) continue;
    one.reset();
    one.receptions.clear();
    one.rows.push_back(listener);
    one.in_view.push_back(rays.in_view[ray] ? 1 : 0);
    one.rays.add(rays.from[ray], stimulus.at);
    one.rays.clear.assign(1, host.clear[ray] ? 1 : 0);
    one.rays.loss.assign(1, host.loss[ray]);
    judge(call, stimulus, rays.asked[ray], ray, one);
    Belief belief = belief_in(stimulus, rays.asked[ray], place_habits_.strength(call, stimulus, true));
    for (Row index = 0; index < one.receptions.listener.size(); ++index) {
      queue(call, one.ids[0], one.receptions.complete(belief, index));
    }
  }
}

void Hearing::judge(const Call& call, const Stimulus& stimulus, Tick happened, Row row, Audience& audience) const {
  const BeliefKind& kind = *state_.kinds.find(stimulus.kind);
  audience.ids.clear();
  for (const Row listener : audience.rows) audience.ids.push_back(state_.agents.table.id(listener));
  audience.random.resize(audience.ids.size());
  roll(call, symbol("senses.vagueness"), audience.ids, audience.random.data(), row);
  state_.agents.reactions(call, audience.rows, audience.reactions);
  const Vec3 truth = stimulus.hops != 0 ? stimulus.told : stimulus.at;

  for (std::size_t index = 0; index < audience.rows.size(); ++index) {
    const bool clear = audience.rays.clear[index] != 0;
    const float metres = distance(audience.rays.from[index], stimulus.at);
    const bool seen = clear && audience.in_view[index] != 0;
    const bool heard = kind.heard > 0 &&
                       metres < earshot(kind, stimulus, audience.rows[index]) * range_left(audience.rays.loss[index]);
    const auto due = [&](double travel) {
      return std::max(call.tick(), happened + ticks_within(call, travel + audience.reactions[index]));
    };
    const auto receive = [&](std::uint16_t how, Tick when, const Vec3& at, float radius) {
      audience.receptions.add(audience.ids[index], row, when, at, radius, how);
    };

    const Tick bang = due(metres / speed_of_sound_);
    if (seen) {
      const Tick flash = due(0);
      receive(heard && bang == flash ? TUMULT_SEEN | TUMULT_HEARD : TUMULT_SEEN, flash, truth, 0);
      if (heard && bang != flash) receive(bang_after_flash, bang, truth, 0);
    } else if (heard) {
      const float radius = metres * (clear ? vagueness_ : hidden_vagueness_);
      receive(TUMULT_HEARD, bang,
              blur(truth, radius, audience.random[index], state_.agents.axes, !state_.geometry.asks_host()), radius);
    }
  }
}

void Hearing::post(const Call& call) {
  const auto due = flying_.news.all();
  vacant_.clear();
  each_where(
      due.size(), [&, now = call.tick()](std::size_t row) { return due[row] <= now; },
      [&](std::size_t row) { vacant_.push_back(static_cast<Row>(row)); });
  due_.clear();
  const BeliefCells<CellsToRead> waiting(flying_);
  for (const Row row : vacant_) {
    Percept& percept = due_.add();
    percept.listener = listener_[row];
    each_field([row](auto& value, const auto* cells) { value = cells[row]; }, percept.belief, waiting);
  }

  later_.clear();
  if (state_.geometry.asks_host()) collect_answers(call);
  strengths_.resize(state_.stimuli.queue().rows());
  for (Row row = 0; row < strengths_.size(); ++row)
    strengths_[row] = place_habits_.strength(call, state_.stimuli.get(row), false);
  Belief belief;
  for (Row row = 0, stimulus = no_row; row < received_.listener.table().rows(); ++row) {
    if (std::exchange(stimulus, received_.stimulus[row]) != received_.stimulus[row]) {
      belief = belief_in(state_.stimuli.get(stimulus), call.tick(), strengths_[stimulus]);
    }
    queue(call, received_.listener[row], received_.complete(belief, row));
  }
  put_in_flight(call);
  sort_due_by_chunk();
}

[[gnu::always_inline]] inline void Hearing::queue(const Call& call, Id listener, const Belief& belief) {
  Percept& percept = (belief.news <= call.tick() ? due_ : later_).add();
  percept.listener = listener;
  each_field([](auto& to, const auto& from) { to = from; }, percept.belief, belief);
}

// New percepts take the rows of those that were delivered, so that only the difference is spawned or removed.
void Hearing::put_in_flight(const Call& call) {
  if (later_.size() > vacant_.size()) {
    Row row = call.spawn(in_flight_, static_cast<std::uint32_t>(later_.size() - vacant_.size()));
    while (vacant_.size() < later_.size()) vacant_.push_back(row++);
  }
  const BeliefCells<CellsToWrite> cells(flying_);
  const std::span<const Percept> later = later_.all();
  for (std::size_t index = 0; index < later.size(); ++index) {
    listener_[vacant_[index]] = later[index].listener;
    cells.put(vacant_[index], later[index].belief);
  }
  spare_.clear();
  for (const Row row : std::span(vacant_).subspan(later_.size())) spare_.push_back(in_flight_.id(row));
  if (!spare_.empty()) call.remove(in_flight_, spare_);
}

// A counting sort, which keeps each listener's percepts in their order.
void Hearing::sort_due_by_chunk() {
  const Table agents = state_.agents.table;
  due_starts_.assign(agents.rows() / chunk_rows + 3, 0);
  // A pass of its own, so that in a large world the cache misses overlap.
  due_rows_.resize(due_.size());
  const std::span<Percept> due = due_.all();
  for (std::size_t at = 0; at < due.size(); ++at) due_rows_[at] = agents.row(due[at].listener);
  for (const Row row : due_rows_) {
    if (row != no_row) ++due_starts_[row / chunk_rows + 2];
  }
  std::partial_sum(due_starts_.begin(), due_starts_.end(), due_starts_.begin());
  due_order_.resize(due_starts_.back());
  for (std::size_t at = 0; at < due.size(); ++at) {
    if (due_rows_[at] != no_row)
      due_order_[due_starts_[due_rows_[at] / chunk_rows + 1]++] = {due_rows_[at], &due[at].belief};
  }
}

void Hearing::take_in(const Call& call, const MemoryWriter& memory) const {
  if (call.begin() == call.end()) return;
  const auto due = std::span(due_order_)
                       .first(due_starts_[(call.end() - 1) / chunk_rows + 1])
                       .subspan(due_starts_[call.begin() / chunk_rows]);
  constexpr std::size_t ahead = 8;
  for (std::size_t index = 0, fetched = 0; index < due.size(); ++index) {
    for (; fetched < std::min(index + ahead, due.size()); ++fetched) {
      prefetch(&due[fetched].second->kind);
      prefetch(&due[fetched].second->hops);
      prefetch(memory.alive + due[fetched].first);
      memory.expect_use(due[fetched].first);
    }
    const Row listener = due[index].first;
    Belief belief = *due[index].second;
    // A call may be for only a part of a chunk.
    if (listener < call.begin() || listener >= call.end()) continue;
    // A save may hold percepts of a kind that has since left the content.
    if (!state_.agents.alive[listener] || state_.kinds.find(belief.kind) == nullptr) continue;
    if (belief.how != bang_after_flash) {
      state_.notice(call, memory, listener, belief);
    } else if (const std::size_t slot = memory.find(listener, belief.kind, belief.key); slot < memory.end(listener)) {
      memory.how[slot] |= TUMULT_HEARD;
    }
  }
}

}  // namespace tumult::senses
