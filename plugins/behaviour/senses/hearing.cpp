// A happening costs in proportion to those within its range: nothing here walks over all the agents.
#include "hearing.hpp"

#include <bit>

namespace senses {
namespace {

/// In a percept's `how`: the sound of a happening that the listener has already seen.
constexpr std::uint32_t bang_after_flash = 8;

/// Repeats by one agent are one belief, and so are repeats that nobody made within one ten-metre cube.
std::uint64_t key_of(const Happening& happening) {
  if (happening.source != Id::none) return static_cast<std::uint64_t>(happening.source);
  std::uint64_t key = 0;
  for (const float metres : happening.at)
    key = key * 1000003 + std::bit_cast<std::uint32_t>(std::floor(metres / 10) + 0);
  return key | nobody_bit;
}

/// A point from which `truth` is within the radius. On a map it stays on the ground.
Vec3 blur(Vec3 truth, float radius, const RandomWords& luck, std::size_t axes) {
  const float half_side = radius / std::sqrt(static_cast<float>(axes));
  for (std::size_t axis = 0; axis < axes; ++axis) truth[axis] += (2 * to_uniform(luck[axis]) - 1) * half_side;
  return truth;
}

}  // namespace

Hearing::Hearing(const Setup& setup, const Setup& post, const Model& model)
    : model_(model),
      speed_of_sound_(setup.setting({"speed_of_sound", "number 1..", "Metres a second", "343"}).real()),
      vagueness_(
          setup.setting({"vagueness", "number 0..10", "The radius of a sound's area, for each metre to it", "0.1"})
              .real()),
      hidden_vagueness_(
          setup.setting({"hidden_vagueness", "number 0..10", "The same with no line of sight", "0.3"}).real()),
      asleep_hearing_(
          setup.setting({"asleep_hearing", "number 0..1", "The share of its hearing that a sleeper keeps", "0.3"})
              .real()),
      in_flight_(post.spawns(post.table("percepts", "Sights and sounds that have yet to arrive or to be reacted to",
                                        {.flags = TUMULT_GUARDED}))),
      listener_(post.column<Id>(in_flight_, "listener", "Whom it is on its way to",
                                {.target = std::string(model.agents.table.name()), .guarded = true})),
      due_tick_(post.column<Tick>(in_flight_, "due", "The tick when it is noticed", {.guarded = true})),
      flying_(post, in_flight_, "", 1),
      happenings_(setup.topic("senses.stimulus", "Something happens that agents may notice",
                              {{"kind", "text", "The stimulus"},
                               {"at", "list of number", "Where"},
                               {"agent", "integer", "Who makes it happen, or 0"}})),
      audience_(setup) {}

void Hearing::restore(const Call& call) const {
  const Table queue = model_.stimuli.queue();
  for (Row row = 0; row < queue.rows(); ++row) {
    if (model_.kinds.find(model_.stimuli.get(row).kind) == nullptr) call.remove(queue, queue.id(row));
  }
}

void Hearing::reset() {
  fresh_.reset(model_.stimuli.queue());
  due_.reset(model_.agents.table);
}

const Kind& Hearing::kind_of(const Call& call, const Happening& happening) const {
  const Kind* kind = model_.kinds.find(happening.kind);
  if (kind == nullptr || kind->bit != 0) {
    throw Error(join("'", call.text(happening.kind), "' was sent as a stimulus, but is not among senses.stimuli"));
  }
  return *kind;
}

float Hearing::earshot(const Kind& kind, const Happening& happening, Row listener) const {
  const Observers& agents = model_.agents;
  return kind.heard * happening.loudness * agents.hearing[listener] * (agents.awake[listener] ? 1 : asleep_hearing_);
}

// Starts fetching the part of the index round a happening. Long runs the processor fetches ahead by itself.
void Hearing::expect(const Call& call, const Happening& happening) const {
  constexpr std::size_t short_run = 32;
  const float reach = happening.target == Id::none ? kind_of(call, happening).heard * happening.loudness : 0;
  model_.scene.agents().index.candidates(happening.at, reach, [](std::span<const Neighbours::Entry> entries) {
    prefetch_all(entries.first(std::min(entries.size(), +short_run)));
  });
}

void Hearing::spread(const Call& call) {
  Audience& audience = audience_[call];
  for (Row row = call.begin(); row < call.end(); ++row) {
    if (row + 1 < call.end()) expect(call, model_.stimuli.get(row + 1));
    const Happening happening = model_.stimuli.get(row);
    const Kind& kind = kind_of(call, happening);
    happenings_.emit(call, [&](Json& record) {
      record.field("kind", kind.name).key("at").list(happening.at).field("agent", happening.source);
    });
    gather(call, kind, happening, audience);
    if (audience.rows.empty()) continue;
    if (model_.geometry.asks_host()) {
      ask_host(call, kind, happening, audience);
      continue;
    }
    model_.geometry.look(call, audience.rays);
    if (kind.heard > 0) model_.geometry.listen(call, audience.rays);
    judge(call, happening, call.tick(), row, audience, fresh_.of(row));
  }
}

void Hearing::gather(const Call& call, const Kind& kind, const Happening& happening, Audience& audience) const {
  const Observers& agents = model_.agents;
  float lit = 1;
  if (kind.seen > 0 && !kind.glows) model_.geometry.lighting(call, {&happening.at, 1}, &lit);
  const Row source = agents.table.row(happening.source);
  audience.reset();

  const auto consider = [&](Row row, const Vec3& position) {
    if (row == source || !agents.alive[row]) return;
    const float metres = distance(position, happening.at);
    const float eyeshot = kind.glows || kind.seen == 0 ? kind.seen : std::min(kind.seen, agents.sight_range[row]) * lit;
    const bool in_view =
        eyeshot > 0 && metres <= eyeshot && agents.awake[row] &&
        (kind.all_round || agents.cone(row).holds(happening.at[0] - position[0], happening.at[1] - position[1]));
    if (!in_view && !(metres < earshot(kind, happening, row))) return;
    if (happening.target == Id::none && !agents.cares(call, row, happening.hops != 0 ? happening.told : happening.at)) {
      return;
    }
    audience.rows.push_back(row);
    audience.in_view.push_back(in_view ? 1 : 0);
    audience.rays.add(position, happening.at);
  };

  if (happening.target == Id::none) {
    const float reach = std::max(kind.seen * lit, kind.heard * happening.loudness * model_.scene.keenest_hearing());
    audience.near.clear();
    model_.scene.agents().index.within(happening.at, reach, [&](const Neighbours::Entry& entry, float) {
      agents.expect_to_listen(entry.row);
      audience.near.push_back(entry);
    });
    for (const auto& [position, row] : audience.near) consider(row, position);
  } else if (const Row target = agents.table.row(happening.target); target != no_row) {
    consider(target, agents.position[target]);
  }
}

void Hearing::ask_host(const Call& call, const Kind& kind, const Happening& happening, const Audience& audience) const {
  const Queries& queries = model_.queries;
  for (std::size_t index = 0; index < audience.rows.size(); ++index) {
    queries.happening.send(call, model_.agents.table.id(audience.rows[index]), happening,
                           std::pair(queries.sense, kind.heard > 0 ? Queries::sound : Queries::sight),
                           std::pair(queries.from, audience.rays.from[index]), std::pair(queries.to, happening.at),
                           std::pair(queries.in_view, audience.in_view[index] != 0));
  }
}

void Hearing::collect_answers(const Call& call) {
  const Queries& queries = model_.queries;
  Audience& one = audience_[call];
  for (Row query = 0; query < queries.table.rows(); ++query) {
    const Row listener = model_.agents.table.row(queries.observer[query]);
    if (queries.thing[query] != 0 || listener == no_row) continue;
    const Happening happening = queries.happening.get(query);
    if (model_.kinds.find(happening.kind) == nullptr) continue;
    one.reset();
    one.rows.push_back(listener);
    one.in_view.push_back(queries.in_view[query] ? 1 : 0);
    one.rays.add(queries.from[query], happening.at);
    one.rays.clear.assign(1, queries.clear[query] ? 1 : 0);
    one.rays.loss.assign(1, queries.loss[query]);
    judge(call, happening, call.tick() - 1, query, one, fresh_.of(0));
  }
}

void Hearing::judge(const Call& call, const Happening& happening, Tick happened, std::uint32_t draw, Audience& audience,
                    std::vector<Percept>& percepts) const {
  const Kind& kind = kind_of(call, happening);
  audience.ids.clear();
  for (const Row row : audience.rows) audience.ids.push_back(model_.agents.table.id(row));
  audience.luck.resize(audience.ids.size());
  roll(call, symbol("senses.vagueness"), audience.ids, audience.luck.data(), draw);
  model_.agents.reactions(call, audience.rows, audience.reactions);
  const std::uint64_t key = key_of(happening);
  const Details exact{.sensed = happened,
                      .at = happening.hops != 0 ? happening.told : happening.at,
                      .amount = happening.amount,
                      .hops = happening.hops};

  for (std::size_t index = 0; index < audience.rows.size(); ++index) {
    const Row row = audience.rows[index];
    const bool clear = audience.rays.clear[index] != 0;
    const float metres = distance(audience.rays.from[index], happening.at);
    const bool seen = clear && audience.in_view[index] != 0;
    const bool heard = kind.heard > 0 && metres < earshot(kind, happening, row) * range_left(audience.rays.loss[index]);
    const auto due = [&](double travel) {
      return std::max(call.tick(), happened + ticks_within(call, travel + audience.reactions[index]));
    };

    Details flash = exact;
    flash.how = TUMULT_SEEN;
    flash.news = due(0);
    Details bang = exact;
    bang.how = seen ? bang_after_flash : std::uint32_t{TUMULT_HEARD};
    bang.news = due(metres / speed_of_sound_);
    if (!seen) {
      bang.radius = metres * (clear ? vagueness_ : hidden_vagueness_);
      bang.at = blur(exact.at, bang.radius, audience.luck[index], model_.geometry.asks_host() ? 3 : 2);
    }
    const bool together = seen && heard && bang.news == flash.news;
    if (together) flash.how |= TUMULT_HEARD;
    if (seen) percepts.push_back({row, {kind.symbol, key, flash}});
    if (heard && !together) percepts.push_back({row, {kind.symbol, key, bang}});
  }
}

void Hearing::post(const Call& call) {
  if (model_.geometry.asks_host()) collect_answers(call);
  const Table agents = model_.agents.table;
  const Tick now = call.tick();

  const auto waiting = flying_.cells<true>();
  const auto due = due_tick_.all();
  vacant_.resize(due.size());
  std::size_t arrived = 0;
  for (Row row = 0; row < due.size(); ++row) {
    vacant_[arrived] = row;
    arrived += static_cast<std::size_t>(due[row] <= now);
  }
  vacant_.resize(arrived);
  // A pass of its own, so that in a large world the cache misses overlap.
  listeners_.resize(arrived);
  std::transform(vacant_.begin(), vacant_.end(), listeners_.begin(),
                 [&](Row row) { return agents.row(listener_[row]); });
  for (std::size_t index = 0; index < arrived; ++index) {
    const Row listener = listeners_[index];
    if (listener != no_row) due_.of(listener).push_back({listener, waiting.get(vacant_[index])});
  }

  std::size_t later = 0;
  for (const auto& percepts : fresh_.all()) {
    for (const Percept& percept : percepts) later += percept.belief.details.news > now ? 1 : 0;
  }
  make_room(call, later);

  const auto queued = flying_.cells<true>();
  auto room = vacant_.begin();
  for (const auto& percepts : fresh_.all()) {
    for (const Percept& percept : percepts) {
      if (percept.belief.details.news <= now) {
        due_.of(percept.listener).push_back(percept);
        continue;
      }
      const Row row = *room++;
      listener_[row] = agents.id(percept.listener);
      due_tick_[row] = percept.belief.details.news;
      queued.put(row, percept.belief);
    }
  }
}

// New percepts take the rows of those that were delivered, so that only the difference is spawned or removed.
void Hearing::make_room(const Call& call, std::size_t wanted) {
  if (wanted > vacant_.size()) {
    Row row = call.spawn(in_flight_, static_cast<std::uint32_t>(wanted - vacant_.size()));
    while (vacant_.size() < wanted) vacant_.push_back(row++);
  }
  spare_.clear();
  for (const Row row : std::span(vacant_).subspan(wanted)) spare_.push_back(in_flight_.id(row));
  if (!spare_.empty()) call.remove(in_flight_, spare_);
}

void Hearing::take_in(const Call& call, const Minds& minds) {
  const std::vector<Percept>& due = due_.of(call.begin());
  constexpr std::size_t ahead = 8;
  for (const Percept& percept : due) prefetch(minds.used + percept.listener);
  for (std::size_t index = 0, fetched = 0; index < due.size(); ++index) {
    for (; fetched < std::min(index + ahead, due.size()); ++fetched) minds.expect_use(due[fetched].listener);
    const auto& [listener, belief] = due[index];
    // A save may hold percepts of a kind that has since left the content.
    if (!model_.agents.alive[listener] || model_.kinds.find(belief.kind) == nullptr) continue;
    if (belief.details.how != bang_after_flash) {
      model_.notice(call, minds, listener, belief);
    } else if (const std::size_t slot = minds.find(listener, belief.kind, belief.key); slot < minds.end(listener)) {
      minds.details[slot].how |= TUMULT_HEARD;
    }
  }
}

}  // namespace senses
