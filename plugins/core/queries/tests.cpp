// Tests and scores candidates. Many seekers' candidates go through each expression together.
#include <algorithm>
#include <cstring>
#include <tumult/math.hpp>

#include "run.hpp"

namespace tumult::queries {

template <class T, class ValueOf>
const T* QueryRun::cells_of(std::vector<std::byte>& bytes, Pairs pairs, ValueOf value_of) {
  auto* const cells = reinterpret_cast<T*>(room_in(bytes, pairs.size() * sizeof(T)));
  std::transform(pairs.begin(), pairs.end(), cells, value_of);
  return cells;
}

const void* QueryRun::fill_input(std::size_t input, Pairs pairs) {
  std::vector<std::byte>& bytes = memory_.cells[input];
  const Table table(query_.table);
  const auto seeker_of = [&](Row at) -> const Seeker& { return memory_.seekers[all_.seekers[at]]; };
  switch (input) {
    case candidate_input:
      if (table) return cells_of<Id>(bytes, pairs, [&](Row at) { return table.id(all_.rows[at]); });
      if (is_everyone(pairs)) return all_.positions.data();
      return cells_of<Vec3>(bytes, pairs, [&](Row at) { return all_.positions[at]; });
    case random_key_input:
      return cells_of<std::uint64_t>(bytes, pairs, [&](Row at) {
        const auto seeker = query_.seeker_table ? static_cast<std::uint64_t>(seeker_of(at).id) : all_.seekers[at];
        return seeker * 0x9E3779B97F4A7C15U +
               (table ? static_cast<std::uint64_t>(table.id(all_.rows[at])) : at - seeker_of(at).first_candidate);
      });
    case seeker_input: return cells_of<Id>(bytes, pairs, [&](Row at) { return seeker_of(at).id; });
    case walked_input: return cells_of<float>(bytes, pairs, [&](Row at) { return all_.extras[at]; });
    default: break;
  }
  const tumult_input& described = query_.caller_inputs[input - first_caller_input];
  const auto* const given = static_cast<const std::byte*>(seekers_.raw()->inputs[input - first_caller_input]);
  if (described.per_row == 0) return given;
  const std::size_t size = cell_bytes(described.type, described.lanes);
  std::byte* next = room_in(bytes, pairs.size() * size);
  for (const Row at : pairs) next = std::copy_n(given + all_.seekers[at] * size, size, next);
  return bytes.data();
}

/// The batch in which a program sees these pairs of a seeker and a candidate.
Batch QueryRun::batch_for(const PairProgram& program, Pairs pairs) {
  room_in(memory_.cells, first_caller_input + query_.caller_inputs.size());
  const void** const inputs = room_in(memory_.inputs, memory_.cells.size());
  for (const std::size_t input : program.inputs) inputs[input] = fill_input(input, pairs);
  const Row* rows = all_.rows.data();
  if (!is_everyone(pairs)) {
    std::transform(pairs.begin(), pairs.end(), room_in(memory_.rows, pairs.size()),
                   [rows](Row at) { return rows[at]; });
    rows = memory_.rows.data();
  }
  return Batch(std::span(rows, pairs.size())).with(inputs).drawing(seekers_.raw()->draw);
}

void QueryRun::reject(Row candidate, std::size_t failure, bool scored) {
  ++memory_.failures[failure];
  if (verdicts() == nullptr) return;
  verdicts()->push_back({all_.positions[candidate], all_.rows[candidate],
                         scored ? std::optional(all_.scores[candidate]) : std::nullopt, query_.verdict_texts[failure]});
}

/// Keeps the candidates at the positions in `pairs` where `passes` holds.
template <class Passes>
QueryRun::Pairs QueryRun::keep_if(Pairs pairs, std::size_t failure, bool scored, Passes passes) {
  std::size_t kept = 0;
  if (verdicts() != nullptr) {
    for (std::size_t at = 0; at < pairs.size(); ++at) {
      if (passes(at)) {
        pairs[kept++] = pairs[at];
      } else {
        reject(pairs[at], failure, scored);
      }
    }
    return pairs.first(kept);
  }
  for (std::size_t at = 0; at < pairs.size(); ++at) {
    const bool passed = passes(at);
    pairs[kept] = pairs[at];
    kept += static_cast<std::size_t>(passed);
  }
  memory_.failures[failure] += pairs.size() - kept;
  return pairs.first(kept);
}

QueryRun::Pairs QueryRun::apply(const std::vector<Filter>& filters, Pairs pairs, bool scored) {
  for (const Filter& filter : filters) {
    if (pairs.empty()) break;
    std::uint8_t* const flags = room_in(memory_.flags, pairs.size());
    if (filter.test) {
      filter.test.program.evaluate(call_, batch_for(filter.test, pairs), reinterpret_cast<bool*>(flags));
    } else {
      room_in(memory_.cells, first_caller_input);
      const auto* const points = static_cast<const Vec3*>(fill_input(candidate_input, pairs));
      query_.navigation.walkable(call_, {points, pairs.size()}, flags);
    }
    pairs = keep_if(pairs, filter.failure, scored, [flags](std::size_t at) { return flags[at] != 0; });
  }
  return pairs;
}

/// A candidate whose score faults gets an infinite one. So it is tested first, and the fault is reported only if no
/// test rules it out.
QueryRun::Pairs QueryRun::score(Pairs pairs) {
  if (pairs.empty()) return pairs;
  double* const numbers = room_in(memory_.numbers, pairs.size());
  double* const scores = all_.scores.data();
  double* const ranks = all_.ranks.data();
  if (query_.score) {
    query_.score.program.evaluate(call_, batch_for(query_.score, pairs), numbers);
    for (const tumult_fault fault : query_.score.program.faults(call_)) numbers[fault.index] = math::infinity;
    for (std::size_t at = 0; at < pairs.size(); ++at) scores[pairs[at]] = numbers[at];
  } else {
    std::fill_n(scores, all_.count, query_.pick < Pick::nearest && request_.offers == nullptr ? 1 : 0);
  }
  if (request_.offers != nullptr) {
    for (const Row at : pairs) scores[at] += all_.extras[at];
  }
  if (query_.pick >= Pick::nearest) {
    for (const Row at : pairs) scores[at] -= distance(all_.positions[at], memory_.seekers[all_.seekers[at]].centre);
  }
  if (query_.score_above) {
    query_.score_above.program.evaluate(call_, batch_for(query_.score_above, pairs), numbers);
    for (const tumult_fault fault : query_.score_above.program.faults(call_)) numbers[fault.index] = math::infinity;
    if (query_.pick == Pick::nearest_by_path) {
      double* const limits = room_in(all_.score_limits, all_.count);
      for (std::size_t at = 0; at < pairs.size(); ++at) limits[pairs[at]] = numbers[at];
    }
    pairs = keep_if(pairs, low_score, true, [&](std::size_t at) { return scores[pairs[at]] > numbers[at]; });
  }
  if (query_.pick != Pick::weighted) {
    std::copy_n(scores, all_.count, ranks);
    return pairs;
  }

  // Ranking by log(u) / weight draws without replacement, in proportion to the weights, in whatever order they come.
  pairs = keep_if(pairs, no_weight, true, [&](std::size_t at) { return scores[pairs[at]] > 0; });
  if (!pairs.empty()) query_.random.program.evaluate(call_, batch_for(query_.random, pairs), numbers);
  for (std::size_t at = 0; at < pairs.size(); ++at) ranks[pairs[at]] = math::log(1 - numbers[at]) / scores[pairs[at]];
  return pairs;
}

QueryRun::Pairs QueryRun::keep_scored(Pairs pairs) {
  return keep_if(pairs, no_score, false, [&](std::size_t at) {
    const Row candidate = pairs[at];
    if (all_.scores[candidate] != math::infinity) return true;
    const Table table = query_.table != nullptr ? Table(query_.table) : query_.seeker_table;
    const Id id =
        query_.table != nullptr ? table.id(all_.rows[candidate]) : memory_.seekers[all_.seekers[candidate]].id;
    call_.fault(query_.score_place, table, id, "this score divides by zero or is not a finite number");
    return false;
  });
}

}  // namespace tumult::queries
