// A look goes from cheap tests to dear ones: range and cone, then light, then whose side a thing is on, then the line
// of sight. Each test is a pass over several agents' candidates, so that in a large world their cache misses overlap.
#include "sight_search.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <tumult/unstable/deal.hpp>

namespace tumult::senses {
namespace {

constexpr std::size_t run_size = ViewCone::at_once;
static_assert(NearestFirst::leaf_size == run_size && Neighbours::readable >= 2 * run_size);

void put_places(std::uint32_t bits, std::uint32_t first, std::uint32_t* __restrict out) {
#pragma GCC unroll 1
  for (std::size_t place = 0; place < run_size; ++place) out[place] = first + places_of_bits[bits][place];
}

}  // namespace

Buffer<Sighting>& SightSearch::find(const LookContext& look, std::span<const Row> observers) {
  find_views(look, observers);
  find_runs(look.target.index.scattered());
  test_runs();
  list_candidates(look.target);
  seen_.clear();
  // Those who have few candidates see them together, and each of the others sees its own from the nearest outward.
  const auto crowds = look.target.index.crowds();
  const std::size_t few = look.state.geometry.asks_host() ? SIZE_MAX : 2 * look.state.memory.slots;
  const std::span<Candidate> all = candidates_.all();
  std::size_t begin = 0;
  std::size_t together = 0;
  for (View& view : views_.all()) {
    const std::span own = all.subspan(begin, std::max(begin, view.candidates_end) - begin);
    if (own.size() <= few && crowds.empty()) {
      if (together != begin) std::copy(own.begin(), own.end(), all.data() + together);
      together += own.size();
    } else {
      const std::size_t first_seen = seen_.size();
      see_nearest(look, own);
      for (const SightIndex::Crowd& crowd : crowds) see_crowd(look, view, crowd, first_seen);
    }
    begin += own.size();
  }
  see(look, all.first(together), 0);
  return seen_;
}

void SightSearch::find_views(const LookContext& look, std::span<const Row> observers) {
  const Observers& agents = look.state.agents;
  views_.clear();
  View* const views = views_.room_for(observers.size());
  View* last = views;
  for (const Row observer : observers) {
    if (!agents.awake[observer] || !(agents.sight_range[observer] > 0)) continue;
    last->cone = agents.cone(observer, agents.sight_range[observer] * keeps_sight);
    last->observer = observer;
    last->itself = look.target.table == agents.table ? observer : no_row;
    last++->candidates_end = 0;
  }
  views_.end_at(last);
}

void SightSearch::find_runs(const Neighbours& index) {
  stretches_.clear();
  for (View& view : views_.all()) {
    const auto [low, high] = view.cone.bounds();
    index.stretches(low, high, [&](std::uint32_t first, std::uint32_t count) {
      stretches_.add() = {&view, first, count};
    });
  }
  runs_.clear();
  for (const Stretch& stretch : stretches_.all()) {
    const std::span<const Neighbours::Entry> entries = index.run(stretch.first, stretch.count);
    Run* next = runs_.room_for(entries.size() / run_size + 2);
    // Two at a time, as whether a short stretch needs its second cannot be foreseen.
    for (std::size_t done = 0; done < entries.size(); done += 2 * run_size) {
      const std::size_t count = std::min(entries.size() - done, 2 * run_size);
      const std::uint32_t held = (1U << count) - 1;
      next[0] = {stretch.view, &entries[done], held};
      next[1] = {stretch.view, entries.data() + done + run_size, held >> run_size};
      next += (count + run_size - 1) / run_size;
    }
    runs_.end_at(next);
  }
}

void SightSearch::test_runs() {
  held_.clear();
  with_widest_vectors<32>([this](auto bytes) {
    constexpr std::size_t ahead = 12;
    const std::span<Run> runs = runs_.all();
    for (std::size_t at = 0; at < runs.size(); ++at) {
      const Neighbours::Entry* const later = runs[std::min(at + ahead, runs.size() - 1)].first;
      for (const std::size_t entry : {0, 4, 7}) prefetch(later + entry);
      const View& view = *runs[at].view;
      runs[at].held &= view.cone.holds_of<bytes()>(runs[at].first, view.itself);
    }
    // It writes a whole run's places and keeps those that count, so that no branch depends on how many do.
    std::uint32_t* const first = held_.room_for(runs.size() * run_size);
    std::size_t count = 0;
    for (std::size_t at = 0; at < runs.size(); ++at) {
      const Run run = runs[at];
      put_places(run.held, static_cast<std::uint32_t>(at * run_size), first + count);
      run.view->candidates_end = count += std::popcount(run.held);
    }
    held_.end_at(first + count);
  });
}

void SightSearch::list_candidates(const TargetTable& target) {
  const Run* const runs = runs_.all().data();
  const Id* const ids = target.table.ids().data();
  candidates_.clear();
  Candidate* next = candidates_.room_for(held_.size());
  for (const std::uint32_t place : held_.all()) {
    const Run& run = runs[place / run_size];
    const Neighbours::Entry* const entry = run.first + place % run_size;
    next->entry = entry;
    next++->observer = run.view->observer;
    prefetch(ids + entry->row);
  }
  candidates_.end_at(next);
}

// Adds those that pass the other tests to `seen_`. The observer has seen enough of the sights in `full`.
void SightSearch::see(const LookContext& look, std::span<const Candidate> candidates, std::uint32_t full) {
  const auto& [call, state, target] = look;
  const Vec3* const eyes = state.agents.position.all().data();
  const float* const ranges = state.agents.sight_range.all().data();
  const Symbol* const areas = state.agents.watch_area.all().data();
  const float* const exposure = target.exposure.all().data();
  const std::uint32_t* const shows_as = target.shows_as.all().data();
  const Id* const ids = target.table.ids().data();
  // Where all rows are alike the first stands for them, and is in the cache.
  const Row exposure_mask = target.has_one_exposure ? 0 : no_row;
  const Row shows_as_mask = target.has_conditions ? no_row : 0;
  const std::size_t first = seen_.size();
  Sighting* next = seen_.room_for(candidates.size());
  for (const Candidate& candidate : candidates) {
    const Row observer = candidate.observer;
    const auto& [at, row] = *candidate.entry;
    const float squared = distance_squared(at, eyes[observer]);
    const float seen_from = ranges[observer] * exposure[row & exposure_mask];
    const float kept_from = seen_from * keeps_sight;
    const std::uint32_t sights = shows_as[row & shows_as_mask];
    if (!(squared <= kept_from * kept_from && seen_from > 0) || (sights & ~full) == 0) continue;
    if (areas[observer] != Symbol::none && !state.agents.cares(call, observer, at)) continue;
    next->thing = ids[row];
    next->at = at;
    next->row = row;
    next->observer = observer;
    next->shows_as = sights;
    next->distance_squared = squared;
    next++->at_edge = static_cast<std::uint32_t>(squared > seen_from * seen_from);
  }
  seen_.end_at(next);
  if (!target.observer_conditions.empty()) {
    apply_observers(look, first);
    seen_.keep_if(first, [full](const Sighting& each, std::size_t) { return (each.shows_as & ~full) != 0; });
  }
  keep_clear(look, seen_, first);
}

// Before any ray is traced, so that nobody pays for looking at its own side.
void SightSearch::apply_observers(const LookContext& look, std::size_t first) {
  const std::span fresh = seen_.all().subspan(first);
  rows_.resize(fresh.size());
  observers_.resize(fresh.size());
  shows_as_.resize(fresh.size());
  for (std::size_t at = 0; at < fresh.size(); ++at) {
    rows_[at] = fresh[at].row;
    observers_[at] = look.state.agents.table.id(fresh[at].observer);
    shows_as_[at] = fresh[at].shows_as;
  }
  look.state.targets.shown_to(look.call, look.target, rows_, observers_.data(), shows_as_.data());
  for (std::size_t at = 0; at < fresh.size(); ++at) fresh[at].shows_as = shows_as_[at];
}

void SightSearch::keep_clear(const LookContext& look, Buffer<Sighting>& sightings, std::size_t first) {
  const std::span tested = sightings.all().subspan(first);
  if (tested.empty() || !look.state.geometry.uses_level()) return;
  const Vec3* const eyes = look.state.agents.position.all().data();
  rays_.from.resize(tested.size());
  rays_.to.resize(tested.size());
  for (std::size_t ray = 0; ray < tested.size(); ++ray) {
    rays_.from[ray] = eyes[tested[ray].observer];
    rays_.to[ray] = tested[ray].at;
  }
  look.state.geometry.look(look.call, rays_);
  sightings.keep_if(first, [clear = rays_.clear.data()](const Sighting&, std::size_t ray) { return clear[ray] != 0; });
}

// Once as many of a sight are seen as a memory holds, none that is further could be remembered, so none is traced.
// Each round reaches as far as would take in so many candidates, were they evenly spread.
void SightSearch::see_nearest(const LookContext& look, std::span<Candidate> candidates) {
  if (candidates.empty()) return;
  const Vec3 eye = look.state.agents.position[candidates[0].observer];
  const std::uint32_t* const shows_as = look.target.shows_as.all().data();
  const auto count = static_cast<float>(candidates.size());
  float sum = 0;
  for (Candidate& each : candidates) sum += each.distance_squared = distance_squared(each.entry->position, eye);

  const std::size_t first_seen = seen_.size();
  std::uint32_t full = 0;
  for (std::size_t wanted = look.state.memory.slots * 3 / 2 + 1; !candidates.empty(); wanted *= 3) {
    const float share = static_cast<float>(wanted) / count;
    if (share > 0.7F) return see(look, candidates, full);
    const float limit = 2 * sum / count * share;
    round_.clear();
    Candidate* now = round_.room_for(candidates.size());
    Candidate* later = candidates.data();
    const auto is_in_round = [&](std::size_t at) { return candidates[at].distance_squared <= limit; };
    each_where(candidates.size(), is_in_round, [&](std::size_t at) { *now++ = candidates[at]; });
    each_where(candidates.size(), std::not_fn(is_in_round), [&](std::size_t at) { *later++ = candidates[at]; });
    round_.end_at(now);
    see(look, round_.all(), full);
    full = full_sights(look, first_seen, limit);
    if (full == look.target.bits) return;
    const auto is_needless = [&](const Candidate& each) { return (shows_as[each.entry->row] & ~full) == 0; };
    candidates = {candidates.data(), full != 0 ? std::remove_if(candidates.data(), later, is_needless) : later};
  }
}

void SightSearch::see_crowd(const LookContext& look, View& view, const SightIndex::Crowd& crowd,
                            std::size_t first_seen) {
  std::size_t wanted = look.state.memory.slots + 1;
  std::size_t tested = 0;
  std::uint32_t full = 0;
  round_.clear();
  crowd.tree.search_leaves(
      look.state.agents.position[view.observer], view.cone.reach(),
      [&](const Box& box) { return view.cone.may_meet(box); }, frontier_,
      [&](std::size_t first, std::size_t count, float metres) {
        if (round_.size() >= wanted) {
          see(look, round_.all(), full);
          tested += round_.size();
          wanted = tested / 3 + 1;
          round_.clear();
          full = full_sights(look, first_seen, metres * metres);
          if ((crowd.shows_as & ~full) == 0) return false;
        }
        const Neighbours::Entry* const leaf = &crowd.entries[first];
        for (std::uint32_t held = view.cone.holds_of(leaf, view.itself) & ((1U << count) - 1); held != 0;
             held &= held - 1)
          round_.add() = {leaf + std::countr_zero(held), view.observer};
        return true;
      });
  see(look, round_.all(), full);
}

// The sights of which one observer has seen as many as a memory holds, within a distance.
std::uint32_t SightSearch::full_sights(const LookContext& look, std::size_t first_seen, float within_squared) {
  const std::span<const Sighting> seen = seen_.all().subspan(first_seen);
  std::uint32_t full = 0;
  if (seen.size() < look.state.memory.slots) return full;
  for (std::uint32_t bits = look.target.bits; bits != 0; bits &= bits - 1) {
    const std::uint32_t bit = bits & ~(bits - 1);
    std::uint32_t count = 0;
    for (const Sighting& each : seen)
      count += static_cast<std::uint32_t>(((each.shows_as & bit) != 0) & (each.distance_squared <= within_squared) &
                                          !each.at_edge);
    full |= count >= look.state.memory.slots ? bit : 0;
  }
  return full;
}

}  // namespace tumult::senses
