// Filters, scores and picks. Many seekers' candidates go through each expression together. Cheap tests come first, and
// then the score; costly tests are tried on the best candidates, and on more only for seekers that still lack picks.
#include <algorithm>
#include <cstring>
#include <tumult/math.hpp>

#include "query.hpp"

namespace tumult::queries {
namespace {

constexpr std::string_view no_score = "had no score";
constexpr std::string_view no_weight = "had no weight";

constexpr auto ranks_higher = [](const Candidate& one, const Candidate& other) {
  return one.rank != other.rank ? one.rank > other.rank : one.number < other.number;
};

constexpr auto comes_first = [](const Candidate& one, const Candidate& other) {
  return one.seeker != other.seeker ? one.seeker < other.seeker : ranks_higher(one, other);
};

/// Moves the best candidates to the front, and says how many: at least one, and at most `most`, which is not zero.
/// Cutting at a rank guessed from the range takes two plain passes, which is quicker than finding exactly that many.
std::size_t bring_best_forward(std::span<Candidate> candidates, std::size_t most) {
  if (most >= candidates.size()) return candidates.size();
  double low = candidates[0].rank;
  double high = low;
  for (const Candidate& each : candidates) {
    low = std::min(low, each.rank);
    high = std::max(high, each.rank);
  }
  const double guess = high - (high - low) * static_cast<double>(most - 1) / static_cast<double>(candidates.size());
  const double cut = guess < high ? guess : high;
  std::size_t count = 0;
  for (Candidate& each : candidates) {
    if (each.rank >= cut) std::swap(each, candidates[count++]);
  }
  if (count <= most) return count;
  std::nth_element(candidates.data(), candidates.data() + most, candidates.data() + count, ranks_higher);
  return most;
}

class QueryRun {
 public:
  QueryRun(const CompiledQuery& query, const Call& call, const Batch& seekers, std::vector<Verdict>* verdicts)
      : query_(query),
        call_(call),
        seekers_(seekers),
        verdicts_(verdicts),
        memory_(query.memory[call]),
        filter_count_(query.cheap_filters.size() + query.costly_filters.size()) {}

  std::span<const tumult_pick> run() {
    // Enough to repay starting each expression, and few enough to stay in the processor's cache.
    constexpr std::size_t group_candidates = 1024;
    memory_.picks.clear();
    memory_.gathered = 0;
    memory_.failures.assign(filter_count_ + 2, 0);
    prepare_seekers(query_, call_, seekers_, memory_);
    for (Row next = 0; next < seekers_.size();) {
      const Row first = next;
      memory_.candidates.clear();
      while (next < seekers_.size() && memory_.candidates.size() < group_candidates) {
        gather(query_, call_, seekers_, next++, memory_);
      }
      memory_.gathered += memory_.candidates.size();
      for (const Filter& filter : query_.cheap_filters) apply(filter, memory_.candidates, false);
      score(memory_.candidates);
      pick(std::span(memory_.seekers).subspan(first, next - first), first);
    }
    return memory_.picks;
  }

 private:
  template <class T, class ValueOf>
  void fill_input(std::size_t input, std::span<const Candidate> pairs, ValueOf value_of) {
    std::vector<std::byte>& bytes = memory_.cells[input];
    if (bytes.size() < pairs.size() * sizeof(T)) bytes.resize(pairs.size() * sizeof(T));
    std::transform(pairs.begin(), pairs.end(), reinterpret_cast<T*>(bytes.data()), value_of);
    memory_.inputs[input] = bytes.data();
  }

  void copy_caller_input(std::size_t index, std::span<const Candidate> pairs) {
    const tumult_input& input = query_.caller_inputs[index];
    const auto* const given = static_cast<const std::byte*>(seekers_.raw()->inputs[index]);
    memory_.inputs[first_caller_input + index] = given;
    if (input.per_row == 0) return;
    const std::size_t size = cell_bytes(input.type, input.lanes);
    std::vector<std::byte>& bytes = memory_.cells[first_caller_input + index];
    bytes.resize(pairs.size() * size);
    for (std::size_t at = 0; at < pairs.size(); ++at)
      std::memcpy(&bytes[at * size], given + pairs[at].seeker * size, size);
    memory_.inputs[first_caller_input + index] = bytes.data();
  }

  /// The batch in which a program sees these pairs of a seeker and a candidate.
  Batch batch_for(const Program& program, std::span<const Candidate> pairs) {
    memory_.cells.resize(first_caller_input + query_.caller_inputs.size());
    memory_.inputs.resize(memory_.cells.size());
    const Table table(query_.table);
    const auto seeker_of = [&](const Candidate& pair) { return memory_.seekers[pair.seeker].id; };
    if (table) {
      fill_input<Id>(candidate_input, pairs, [&](const Candidate& pair) { return table.id(pair.row); });
      fill_input<Id>(seeker_input, pairs, seeker_of);
    } else {
      fill_input<Vec3>(candidate_input, pairs, [](const Candidate& pair) { return pair.position; });
    }
    if (program.random()) {
      fill_input<std::uint64_t>(random_key_input, pairs, [&](const Candidate& pair) {
        const std::uint64_t seeker = query_.seeker_table ? static_cast<std::uint64_t>(seeker_of(pair)) : pair.seeker;
        return seeker * 0x9E3779B97F4A7C15U + (table ? static_cast<std::uint64_t>(table.id(pair.row)) : pair.number);
      });
    }
    for (std::size_t index = 0; index < query_.caller_inputs.size(); ++index) copy_caller_input(index, pairs);
    memory_.rows.resize(pairs.size());
    std::transform(pairs.begin(), pairs.end(), memory_.rows.begin(), [](const Candidate& pair) { return pair.row; });
    return Batch(memory_.rows).with(memory_.inputs.data()).drawing(seekers_.raw()->draw);
  }

  /// Keeps the candidates at the positions where `passes` holds, and counts the rest under `failure`.
  template <class Passes>
  void keep_if(std::vector<Candidate>& pairs, std::size_t failure, std::string_view text, bool scored, Passes passes) {
    std::size_t kept = 0;
    for (std::size_t at = 0; at < pairs.size(); ++at) {
      const bool passed = passes(at);
      if (verdicts_ != nullptr && !passed) verdicts_->push_back({pairs[at], text, scored});
      pairs[kept] = pairs[at];
      kept += passed ? 1 : 0;
    }
    memory_.failures[failure] += pairs.size() - kept;
    pairs.resize(kept);
  }

  void apply(const Filter& filter, std::vector<Candidate>& pairs, bool scored) {
    if (pairs.empty()) return;
    memory_.flags.resize(pairs.size());
    if (filter.program) {
      filter.program.evaluate(call_, batch_for(filter.program, pairs), reinterpret_cast<bool*>(memory_.flags.data()));
    } else {
      memory_.positions.resize(pairs.size());
      std::ranges::transform(pairs, memory_.positions.begin(), &Candidate::position);
      query_.navigation.walkable(call_, memory_.positions, memory_.flags.data());
    }
    keep_if(pairs, filter.number, filter.failure, scored, [&](std::size_t at) { return memory_.flags[at] != 0; });
  }

  /// A candidate whose score faults gets an infinite one. So it is tested first, and the fault is reported only if no
  /// test rules it out.
  void score(std::vector<Candidate>& pairs) {
    if (pairs.empty()) return;
    memory_.numbers.resize(pairs.size());
    if (query_.score) {
      query_.score.evaluate(call_, batch_for(query_.score, pairs), memory_.numbers.data());
      for (const tumult_fault fault : query_.score.faults(call_)) memory_.numbers[fault.index] = math::infinity;
    } else {
      std::ranges::fill(memory_.numbers, 1);
    }
    for (std::size_t at = 0; at < pairs.size(); ++at) pairs[at].score = pairs[at].rank = memory_.numbers[at];
    if (!query_.random) return;

    // Ranking by log(u) / weight draws without replacement, in proportion to the weights, in whatever order they come.
    keep_if(pairs, filter_count_ + 1, no_weight, true, [&](std::size_t at) { return pairs[at].score > 0; });
    query_.random.evaluate(call_, batch_for(query_.random, pairs), memory_.numbers.data());
    for (std::size_t at = 0; at < pairs.size(); ++at)
      pairs[at].rank = math::log(1 - memory_.numbers[at]) / pairs[at].score;
  }

  bool has_score(const Candidate& pair) const {
    if (pair.score != math::infinity) return true;
    const Table table = query_.table != nullptr ? Table(query_.table) : query_.seeker_table;
    const Id id = query_.table != nullptr ? table.id(pair.row) : memory_.seekers[pair.seeker].id;
    call_.fault(query_.score_place, table, id, "this score divides by zero or is not a finite number");
    return false;
  }

  /// Moves the best of a seeker's untested candidates to the trial: up to `multiple` times as many as it still lacks.
  void put_forward(Seeker& seeker, std::size_t multiple) {
    const std::size_t lacking =
        verdicts_ != nullptr ? seeker.end : seeker.wanted - std::min(seeker.picked, seeker.wanted);
    const std::size_t budget = query_.costly_filters.empty() ? SIZE_MAX : seeker.budget;
    const std::span untested = std::span(memory_.candidates).subspan(seeker.next, seeker.end - seeker.next);
    const std::size_t most = std::min({lacking * multiple, untested.size(), budget});
    if (most == 0) return;
    const std::size_t count = bring_best_forward(untested, most);
    memory_.trial.insert(memory_.trial.end(), untested.begin(), untested.first(count).end());
    seeker.next += count;
    seeker.budget -= std::min(count, seeker.budget);
  }

  void pick(std::span<Seeker> seekers, Row first) {
    const std::vector<Candidate>& all = memory_.candidates;
    std::size_t begin = 0;
    for (Row index = 0; index < seekers.size(); ++index) {
      const auto end = std::ranges::upper_bound(all, first + index, {}, &Candidate::seeker);
      seekers[index].next = begin;
      seekers[index].end = begin = static_cast<std::size_t>(end - all.begin());
    }
    std::vector<Candidate>& trial = memory_.trial;
    memory_.picked.clear();
    for (std::size_t multiple = 1;; multiple = std::min(multiple * 3, all.size())) {
      trial.clear();
      for (Seeker& seeker : seekers) put_forward(seeker, multiple);
      if (trial.empty()) break;
      for (const Filter& filter : query_.costly_filters) apply(filter, trial, true);
      keep_if(trial, filter_count_, no_score, false, [&](std::size_t at) { return has_score(trial[at]); });
      std::ranges::sort(trial, comes_first);
      for (const Candidate& passed : trial) {
        Seeker& seeker = memory_.seekers[passed.seeker];
        if (seeker.picked++ < seeker.wanted) memory_.picked.push_back(passed);
        if (verdicts_ != nullptr) verdicts_->push_back({passed, {}, true});
      }
    }
    std::ranges::sort(memory_.picked, comes_first);
    for (const Candidate& each : memory_.picked) {
      const tumult_id id = query_.table != nullptr ? query_.table->ids[each.row] : 0;
      memory_.picks.push_back({each.seeker, {each.position[0], each.position[1], each.position[2]}, id, each.score});
    }
    if (verdicts_ == nullptr) return;
    for (const Seeker& seeker : seekers) {
      for (std::size_t at = seeker.next; at < seeker.end; ++at)
        verdicts_->push_back({all[at], "was beyond the budget", true});
    }
  }

  const CompiledQuery& query_;
  const Call& call_;
  const Batch& seekers_;
  std::vector<Verdict>* verdicts_;
  QueryMemory& memory_;
  std::size_t filter_count_;
};

}  // namespace

std::span<const tumult_pick> run_query(const CompiledQuery& query, const Call& call, const Batch& seekers,
                                       std::vector<Verdict>* verdicts) {
  return QueryRun(query, call, seekers, verdicts).run();
}

const std::string& explain_query(const CompiledQuery& query, const Call& call) {
  QueryMemory& memory = query.memory[call];
  std::string& text = memory.explanation;
  if (memory.gathered == 0) return text = "there were no candidates";
  text = join("of ", std::to_string(memory.gathered), memory.gathered == 1 ? " candidate" : " candidates");
  const auto add = [&](std::size_t count, std::string_view fate) {
    if (count > 0) text += join(", ", std::to_string(count), " ", fate);
  };
  for (const auto* filters : {&query.cheap_filters, &query.costly_filters}) {
    for (const Filter& filter : *filters) add(memory.failures[filter.number], filter.failure);
  }
  add(memory.failures[memory.failures.size() - 2], no_score);
  add(memory.failures.back(), no_weight);
  add(memory.picks.size(), memory.picks.size() == 1 ? "was picked" : "were picked");
  if (std::ranges::any_of(memory.seekers, [](const Seeker& seeker) {
        return seeker.budget == 0 && seeker.picked < seeker.wanted && seeker.next < seeker.end;
      })) {
    text += ", and the budget ran out";
  }
  return text;
}

}  // namespace tumult::queries
