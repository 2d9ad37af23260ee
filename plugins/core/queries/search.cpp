// Runs a query. Cheap tests come first, and then the score; costly tests are tried on the best candidates, and on more
// only for seekers that still lack picks.
#include <algorithm>
#include <numeric>
#include <tumult/math.hpp>

#include "run.hpp"

namespace tumult::queries {
namespace {

/// A path is measured only if the straight line is shorter than this share of the path to beat.
constexpr float worth_measuring = 0.8F;
/// In the level's standing points, such as cells. A longer path is taken to be a quarter more than the straight line.
constexpr float furthest_measured = 128;

/// Negative if there is no way.
float path_metres(const Navigation& level, const Call& call, const Vec3& from, const Vec3& to) {
  const float straight = distance(from, to);
  if (!level) return straight;
  if (straight > furthest_measured * level.level().spacing)
    return level.connected(call, from, to) ? straight / worth_measuring : -1;
  const float length = level.path_length(call, from, to);
  return length < 0 ? length : std::max(length, straight);
}

}  // namespace

/// A tie goes to the lower id, or to the earlier point.
bool QueryRun::ranks_higher(Row one, Row other) const {
  if (all_.ranks[one] != all_.ranks[other]) return all_.ranks[one] > all_.ranks[other];
  if (query_.table == nullptr) return one < other;
  return query_.table->ids[all_.rows[one]] < query_.table->ids[all_.rows[other]];
}

/// Moves a seeker's best untested candidates to the trial: at least one, and at most `most`. Cutting at a rank guessed
/// from the range takes one plain pass, which is quicker than finding exactly that many.
Row* QueryRun::bring_best_forward(Seeker& seeker, std::size_t most, Row* trial) {
  const Pairs untested(memory_.running.data() + seeker.next, seeker.end - seeker.next);
  if (most >= untested.size() || query_.pick == Pick::nearest_by_path) return std::copy_n(untested.data(), most, trial);
  const double* const ranks = all_.ranks.data();
  Row* taken = trial;
  Row* left = nullptr;
  for (bool measured = seeker.next != seeker.begin; taken == trial; measured = false) {
    if (!measured) {
      double low = ranks[untested[0]];
      double high = low;
      for (const Row at : untested) {
        low = low < ranks[at] ? low : ranks[at];
        high = high > ranks[at] ? high : ranks[at];
      }
      seeker.lowest = low;
      seeker.highest = high;
    }
    const double share = static_cast<double>(most - 1) / static_cast<double>(untested.size());
    const double guess = seeker.highest - (seeker.highest - seeker.lowest) * share;
    const double cut = seeker.highest = guess < seeker.highest ? guess : seeker.highest;
    // Each is written to both lists, so that no branch depends on the data.
    std::size_t count = 0;
    Row* const rest = untested.data();
#pragma GCC unroll 4
    for (std::size_t index = untested.size(); index > 0; --index) {
      const Row at = rest[index - 1];
      trial[count] = rest[index - 1 + count] = at;
      count += static_cast<std::size_t>(ranks[at] >= cut);
    }
    taken = trial + count;
    left = rest + count;
  }
  if (static_cast<std::size_t>(taken - trial) <= most) return taken;
  std::nth_element(trial, trial + most, taken, [this](Row one, Row other) { return ranks_higher(one, other); });
  std::copy_backward(trial + most, taken, left);
  return trial + most;
}

/// With no costly test and one pick wanted, there is nothing to try but the best. One whose score faulted is left.
void QueryRun::take_best(Seeker& seeker) {
  Row* const own = memory_.running.data() + seeker.begin;
  Row best = own[0];
  for (const Row at : std::span(own + 1, seeker.end - seeker.begin - 1)) best = ranks_higher(at, best) ? at : best;
  if (all_.scores[best] == math::infinity) return;
  own[0] = best;
  seeker.passed = 1;
  seeker.next = seeker.end;
}

/// Puts up to `multiple` times as many candidates on trial as the seeker still lacks, and gives the trial's new end.
Row* QueryRun::put_forward(Seeker& seeker, std::size_t multiple, Row* trial) {
  if (seeker.next == seeker.end) return trial;
  std::size_t most = std::size_t{seeker.wanted - std::min(seeker.passed, seeker.wanted)} * multiple;
  if (verdicts() != nullptr) most = seeker.end;
  if (query_.pick == Pick::nearest_by_path) {
    const bool may_win = seeker.wanted > 0 && all_.ranks[memory_.running[seeker.next]] > seeker.rank_to_beat;
    most = seeker.passed < seeker.wanted || may_win ? 1 : 0;
  }
  memory_.budget_ran_out = memory_.budget_ran_out || (seeker.budget == 0 && seeker.passed < seeker.wanted);
  most = std::min<std::size_t>({most, seeker.end - seeker.next, seeker.budget});
  if (most == 0) return trial;
  Row* const end = bring_best_forward(seeker, most, trial);
  seeker.next += static_cast<Row>(end - trial);
  seeker.budget -= static_cast<Row>(end - trial);
  return end;
}

/// Puts the path in place of the straight line in a candidate's score, and the candidate in order among those passed.
void QueryRun::measure_path(Seeker& seeker, Row candidate) {
  const float metres = path_metres(query_.navigation, call_, seeker.centre, all_.positions[candidate]);
  if (metres < 0) return reject(candidate, no_way, false);
  all_.scores[candidate] -= double{metres} - distance(seeker.centre, all_.positions[candidate]);
  if (query_.score_above && all_.scores[candidate] <= all_.score_limits[candidate])
    return reject(candidate, low_score, true);
  all_.ranks[candidate] = all_.scores[candidate] + (1 - worth_measuring) * metres;
  Row* const passed = memory_.running.data() + seeker.begin;
  Row at = seeker.passed++;
  for (; at > 0 && all_.scores[passed[at - 1]] < all_.scores[candidate]; --at) passed[at] = passed[at - 1];
  passed[at] = candidate;
  if (seeker.passed >= seeker.wanted) seeker.rank_to_beat = all_.ranks[passed[seeker.wanted - 1]];
}

void QueryRun::give_picks(const Seeker& seeker) {
  const Pairs passed(memory_.running.data() + seeker.begin, seeker.passed);
  if (passed.size() > 1 && query_.pick != Pick::nearest_by_path)
    std::ranges::sort(passed, [this](Row one, Row other) { return ranks_higher(one, other); });
  for (const Row at : passed.first(std::min(seeker.passed, seeker.wanted))) {
    const Vec3& position = all_.positions[at];
    const tumult_id id = query_.table != nullptr ? query_.table->ids[all_.rows[at]] : 0;
    memory_.picks.push_back({all_.seekers[at], {position[0], position[1], position[2]}, id, all_.scores[at]});
  }
  if (verdicts() == nullptr) return;
  const auto tell = [this](Row at, std::string_view failure) {
    verdicts()->push_back({all_.positions[at], all_.rows[at], all_.scores[at], failure});
  };
  for (const Row at : passed) tell(at, {});
  const Pairs untested(memory_.running.data() + seeker.next, seeker.end - seeker.next);
  std::ranges::sort(untested, [this](Row one, Row other) { return ranks_higher(one, other); });
  for (const Row at : untested) tell(at, seeker.budget == 0 ? "was beyond the budget" : "was too far to measure");
}

void QueryRun::pick(std::span<Seeker> seekers, Pairs running) {
  const bool has_trials =
      !query_.costly_filters.empty() || query_.pick == Pick::nearest_by_path || verdicts() != nullptr;
  Row begin = 0;
  for (Seeker& seeker : seekers) {
    seeker.begin = seeker.next = begin;
    // It cannot have more left than it had.
    const Row most = std::min<Row>(seeker.end_candidate - seeker.first_candidate, running.size() - begin);
    const Pairs own = running.subspan(begin, most);
    const bool lost_none = own.empty() || own.back() < seeker.end_candidate;
    begin += lost_none ? most : static_cast<Row>(std::ranges::lower_bound(own, seeker.end_candidate) - own.begin());
    seeker.end = begin;
    if (!has_trials && seeker.wanted == 1 && seeker.begin != seeker.end) take_best(seeker);
    if (query_.pick == Pick::nearest_by_path)
      std::ranges::sort(own.first(begin - seeker.begin),
                        [this](Row one, Row other) { return ranks_higher(one, other); });
  }
  Row* const trial = room_in(memory_.trial, running.size() + 1);
  for (std::size_t multiple = 1;; multiple = std::min(multiple * 3, running.size())) {
    Row* end = trial;
    for (Seeker& seeker : seekers) end = put_forward(seeker, multiple, end);
    if (end == trial) break;
    for (const Row candidate : keep_scored(apply(query_.costly_filters, {trial, end}, true))) {
      Seeker& seeker = memory_.seekers[all_.seekers[candidate]];
      if (query_.pick == Pick::nearest_by_path) {
        measure_path(seeker, candidate);
      } else {
        running[seeker.begin + seeker.passed++] = candidate;
      }
    }
  }
  for (const Seeker& seeker : seekers) give_picks(seeker);
}

tumult_query_result QueryRun::run() {
  // Enough to repay starting each expression, and few enough to stay in the processor's cache.
  constexpr std::size_t group_candidates = 1024;
  memory_.picks.clear();
  memory_.gathered = 0;
  memory_.failures.assign(query_.failure_texts.size(), 0);
  memory_.budget_ran_out = false;
  if (memory_.verdicts != nullptr) memory_.verdicts->emplace();
  if (request_.counts != nullptr) std::fill_n(request_.counts, seekers_.size(), 0);
  if (seekers_.size() == 0) return {};
  prepare_seekers();

  const std::size_t gathered_for_all = memory_.gathered;
  const auto may_go_on = [&](Row next) {
    return next < seekers_.size() && (request_.paced == 0 || memory_.gathered - gathered_for_all < query_.per_tick);
  };
  Row next = 0;
  while (may_go_on(next)) {
    const Row first = next;
    all_.count = 0;
    while (may_go_on(next) && all_.count < group_candidates) gather(next++);
    Pairs running(room_in(memory_.running, all_.count), all_.count);
    std::iota(running.begin(), running.end(), Row{0});
    if (!eligible_) running = apply(query_.common_filters, running, false);
    running = apply(query_.cheap_filters, running, false);
    if (request_.counts == nullptr) {
      pick(std::span(memory_.seekers).subspan(first, next - first), score(running));
      continue;
    }
    for (const Row candidate : apply(query_.costly_filters, running, false)) ++request_.counts[all_.seekers[candidate]];
  }
  return {memory_.picks.data(), static_cast<std::uint32_t>(memory_.picks.size()), next};
}

tumult_query_result run_query(const CompiledQuery& query, const Call& call, const tumult_query_request& request) {
  return QueryRun(query, call, request).run();
}

const std::string& explain_query(const CompiledQuery& query, const Call& call) {
  QueryMemory& memory = query.memory[call];
  std::string& text = memory.explanation;
  if (memory.gathered == 0) return text = "there were no candidates";
  text = join("of ", std::to_string(memory.gathered), memory.gathered == 1 ? " candidate" : " candidates");
  const auto add = [&](std::size_t count, std::string_view fate) {
    if (count > 0) text += join(", ", std::to_string(count), " ", fate);
  };
  const auto add_failures = [&](std::size_t first, std::size_t end) {
    for (std::size_t failure = first; failure < end; ++failure)
      add(memory.failures[failure], query.failure_texts[failure]);
  };
  add_failures(no_footing, low_score);
  add_failures(first_test_failure, memory.failures.size());
  add_failures(low_score, first_test_failure);
  add(memory.picks.size(), memory.picks.size() == 1 ? "was picked" : "were picked");
  if (memory.budget_ran_out) text += ", and the budget ran out";
  return text;
}

}  // namespace tumult::queries
