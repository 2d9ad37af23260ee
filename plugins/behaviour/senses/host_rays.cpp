// Opens rays within the budget, and closes those that are over.
#include "host_rays.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <tuple>

namespace tumult::senses {

RayColumns::RayColumns(const Setup& setup, Table rays, Table agents) : table(rays), stimulus(setup, rays, agents) {
  const Setup definer = setup.part();
  for (const char* word : {"sight", "sound"}) setup.name("sense", setup.text(setup.intern(word)));
  observer = Read<Id>(table.find("sender"));
  if (!observer)
    observer = definer.guarded_column<Id>(table, "sender", "The observer", {.target = std::string(agents.name())});
  sense = definer.column<Symbol>(table, "sense", "`sight` needs only `clear`; `sound` needs `loss` too",
                                 {.names = "sense"});
  from = definer.column<Vec3>(table, "from", "Where the observer is");
  to = definer.column<Vec3>(table, "to", "Where the thing or the stimulus is");
  thing = definer.column<std::uint64_t>(table, "thing", "The id of the row looked at, or 0 for a stimulus");
  thing_table = definer.column<Symbol>(table, "thing_table", "The table of the row looked at", {.names = "table"});
  in_view = definer.column<bool>(table, "in_view", "Whether the stimulus is seen if the line is clear");
  missing = definer.private_column<bool>(table, "missing", "Whether the thing is no longer at that place");
  asked = definer.guarded_column<Tick>(table, "asked", "The tick in which it was asked", {.initial = -1});
  setup.reads(observer, sense, from, to, thing, thing_table, in_view, missing, asked);
}

HostRays::HostRays(const Setup& setup, Table agents)
    : setup_(setup.part()),
      wanted(setup_,
             setup_.table("wanted_rays", "This tick's rays for the game",
                          {.flags = TUMULT_QUEUE | TUMULT_SAME_TICK | TUMULT_PRIVATE}),
             agents),
      open(setup_,
           setup_.spawns(setup_.table("sense_queries", "Rays for the game to trace", {.flags = TUMULT_GUARDED})),
           agents),
      clear(setup_.column<bool>(open.table, "clear", "The answer: whether there is a line of sight")),
      loss(setup_.column<float>(open.table, "loss", "The answer: the decibels that a sound loses on the way")),
      answered_(setup_.column<bool>(open.table, "answered", "Set when the game writes or commits an answer",
                                    {.flags = TUMULT_HOST_WROTE})),
      patience_(std::max<Tick>(
          1, setup.to_ticks(setup.seconds("answer_within", 1, "How long the game may leave a ray unanswered")))) {
  const Value budget = setup.setting(
      {"ray_budget", "integer 1..1000000000",
       "How many rays may be waiting for the game before looks must wait; by default any number", optional});
  budget_ = budget ? static_cast<std::size_t>(budget.integer()) : SIZE_MAX;
  for (const tumult_column* column : wanted.table.columns()) setup_.uses(open.table.find(column->name), TUMULT_WRITE);
}

void HostRays::close(const Call& call) const {
  for (Row ray = 0; ray < open.table.rows(); ++ray) {
    if (!is_over(call, ray)) continue;
    call.remove(open.table, open.table.id(ray));
    if (answered_[ray] || clear[ray]) continue;
    call.fault(setup_.config().place(), Table(open.observer.raw()->target), open.observer[ray],
               "no game answered the rays in `sense_queries`, so nobody can see: load `map` or `navmesh`, set "
               "`geometry: open` if nothing is ever in the way, or have the game answer them within `answer_within`, "
               "and never advance by longer than that at once");
  }
}

// A stimulus cannot wait, so its rays go first. Then come whole looks, the longest overdue first.
void HostRays::ask(const Call& call, const Write<Tick>& next_look) {
  const auto turn = [&](Row ray) {
    return std::tuple(wanted.thing[ray] != 0, wanted.asked[ray], wanted.observer[ray]);
  };
  order_.resize(wanted.table.rows());
  std::iota(order_.begin(), order_.end(), 0);
  std::size_t count = order_.size();
  if (open.table.rows() + count > budget_) {
    std::sort(order_.begin(), order_.end(),
              [&](Row a, Row b) { return std::pair(turn(a), a) < std::pair(turn(b), b); });
    count = 0;
    for (std::size_t end = 0; count < order_.size(); count = end) {
      while (end < order_.size() && turn(order_[end]) == turn(order_[count])) ++end;
      const bool is_alone = open.table.rows() + count == 0;
      if (wanted.thing[order_[count]] != 0 && !is_alone && open.table.rows() + end > budget_) break;
    }
  }
  for (const Row ray : std::span(order_).subspan(count)) {
    if (const Row row = next_look.table().row(wanted.observer[ray]); row != no_row) next_look[row] = wanted.asked[ray];
  }
  if (count == 0) return;

  const Row first = call.spawn(open.table, static_cast<Row>(count));
  for (const tumult_column* column : wanted.table.columns()) {
    const std::size_t bytes = cell_bytes(column->type, column->lanes);
    auto* cell = static_cast<std::byte*>(open.table.find(column->name)->writable) + first * bytes;
    for (std::size_t index = 0; index < count; ++index, cell += bytes) {
      std::memcpy(cell, static_cast<const std::byte*>(column->readable) + order_[index] * bytes, bytes);
    }
  }
  std::fill_n(&Write<Tick>(open.asked.raw())[first], count, call.tick());
}

// A save of format 1 holds only the rays of its last tick.
void HostRays::restore(const Call& call, bool asks_host) const {
  for (Tick& tick : Write<Tick>(open.asked.raw()).all()) tick = tick < 0 ? call.tick() - 1 : tick;
  if (!asks_host && open.table.rows() > 0) call.remove(open.table, open.table.ids());
}

}  // namespace tumult::senses
