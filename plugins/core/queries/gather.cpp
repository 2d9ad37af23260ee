// Gathers each seeker's candidates.
#include <algorithm>

#include "query.hpp"

namespace tumult::queries {
namespace {

/// Evaluates one of the seekers' own expressions. A seeker for which it faults gets no candidates.
template <class T>
void evaluate_for_seekers(const Program& program, const Call& call, const Batch& seekers, std::vector<T>& values,
                          QueryMemory& memory) {
  values.resize(std::size_t{seekers.size()} * program.raw()->lanes);
  program.evaluate(call, seekers, values.data());
  for (const tumult_fault fault : program.faults(call)) memory.seekers[fault.index].able = false;
}

Id seeker_id(const CompiledQuery& query, const Batch& seekers, Row index) {
  if (!query.self_input) return query.seeker_table.id(seekers[index]);
  const bool per_row = query.caller_inputs[*query.self_input].per_row != 0;
  return static_cast<const Id*>(seekers.raw()->inputs[*query.self_input])[per_row ? index : 0];
}

void find_centres(const CompiledQuery& query, const Call& call, const Batch& seekers, QueryMemory& memory) {
  if (query.around_positions) {
    evaluate_for_seekers(query.around, call, seekers, memory.ids, memory);
    for (Row index = 0; index < seekers.size(); ++index) {
      const Row row = tumult_row_of(query.around.raw()->target, static_cast<tumult_id>(memory.ids[index]));
      if (row == no_row) memory.seekers[index].able = false;
      if (row != no_row) memory.seekers[index].centre = query.around_positions[row];
    }
    return;
  }
  evaluate_for_seekers(query.around, call, seekers, memory.numbers, memory);
  const std::size_t lanes = query.around.raw()->lanes;
  for (std::size_t at = 0; at < memory.numbers.size(); ++at) {
    memory.seekers[at / lanes].centre[at % lanes] = static_cast<float>(memory.numbers[at]);
  }
}

/// Indexes the rows by position, unless the index is up to date or a few scans would be cheaper.
void refresh_index(const CompiledQuery& query, const Call& call, Row seekers, QueryMemory& memory) {
  constexpr Row fewest_rows = 32;
  constexpr Row fewest_seekers = 4;
  const tumult_column* const column = query.row_positions.raw();
  const bool may_move = call.kernel().may_write(call.raw(), column) != 0;
  const std::array now{column->changes, query.table->changes};
  if (memory.indexed_at == now && !may_move) return;
  memory.indexed_at.reset();
  memory.has_index = query.table->rows >= fewest_rows && (!may_move || seekers >= fewest_seekers);
  if (!memory.has_index) return;
  memory.positions.resize(query.table->rows);
  for (Row row = 0; row < query.table->rows; ++row) memory.positions[row] = query.row_positions[row];
  memory.index = Neighbours(query.axes);
  memory.index.build(memory.positions, static_cast<float>(std::clamp(memory.radii[0][0], 1.0, 1000.0)));
  if (!may_move) memory.indexed_at = now;
}

void gather_rows(const CompiledQuery& query, Row seeker, Row own_row, QueryMemory& memory) {
  const auto add = [&](Row row, const Vec3& position) {
    if (row != own_row) memory.candidates.push_back({position, row, seeker, row});
  };
  const Vec3& centre = memory.seekers[seeker].centre;
  const bool limited = !query.radii.empty();
  const auto radius = limited ? static_cast<float>(std::min(memory.radii[0][seeker], 1e18)) : 0;
  if (radius < 0) return;
  if (limited && memory.has_index) {
    // The index is asked for a little more, so that the same test decides with and without it.
    memory.index.candidates(centre, radius * 1.01F + 0.01F, [&](std::span<const Neighbours::Entry> entries) {
      for (const Neighbours::Entry& entry : entries) {
        if (distance_squared(entry.position, centre) <= radius * radius) add(entry.row, entry.position);
      }
    });
    return;
  }
  for (Row row = 0; row < query.table->rows; ++row) {
    const Vec3 position = query.row_positions ? query.row_positions[row] : Vec3{};
    if (!limited || distance_squared(position, centre) <= radius * radius) add(row, position);
  }
}

void gather_points(const CompiledQuery& query, const Call& call, Row seeker, Row row, QueryMemory& memory) {
  std::vector<Candidate>& all = memory.candidates;
  const std::size_t first = all.size();
  const Vec3 centre = memory.seekers[seeker].centre;
  const std::size_t rings = std::max<std::size_t>(query.radii.size(), 1);
  all.resize(first + rings * query.points.size());
  Row number = 0;
  for (std::size_t ring = 0; ring < rings; ++ring) {
    const float scale =
        query.radii.empty() ? 1 : static_cast<float>(std::clamp(memory.radii[ring][seeker], -1e18, 1e18));
    for (const Vec3& point : query.points) {
      all[first + number] = {{centre[0] + scale * point[0], centre[1] + scale * point[1], centre[2] + scale * point[2]},
                             row,
                             seeker,
                             number};
      ++number;
    }
  }
  if (query.footing_reach == 0) return;
  std::size_t kept = first;
  for (std::size_t at = first; at < all.size(); ++at) {
    const std::optional<Vec3> footing = query.navigation.nearest(call, all[at].position, query.footing_reach);
    if (!footing) continue;
    all[kept] = all[at];
    all[kept++].position = *footing;
  }
  all.resize(kept);
}

}  // namespace

void prepare_seekers(const CompiledQuery& query, const Call& call, const Batch& seekers, QueryMemory& memory) {
  memory.seekers.assign(seekers.size(), {.budget = query.budget});
  for (Row index = 0; query.seeker_table && index < seekers.size(); ++index) {
    memory.seekers[index].id = seeker_id(query, seekers, index);
  }
  if (query.around) find_centres(query, call, seekers, memory);
  memory.radii.resize(query.radii.size());
  for (std::size_t ring = 0; ring < query.radii.size(); ++ring) {
    evaluate_for_seekers(query.radii[ring], call, seekers, memory.radii[ring], memory);
  }
  if (query.count) {
    evaluate_for_seekers(query.count, call, seekers, memory.numbers, memory);
    for (Row index = 0; index < seekers.size(); ++index) {
      memory.seekers[index].wanted = static_cast<Row>(std::clamp(memory.numbers[index], 0.0, 1e9));
    }
  }
  if (query.table != nullptr && !query.radii.empty() && seekers.size() > 0)
    refresh_index(query, call, seekers.size(), memory);
}

void gather(const CompiledQuery& query, const Call& call, const Batch& seekers, Row seeker, QueryMemory& memory) {
  if (!memory.seekers[seeker].able) return;
  if (query.table == nullptr) return gather_points(query, call, seeker, seekers[seeker], memory);
  // Nobody is their own candidate.
  const bool among_them = query.seeker_table.raw() == query.table;
  gather_rows(query, seeker,
              among_them ? tumult_row_of(query.table, static_cast<tumult_id>(memory.seekers[seeker].id)) : no_row,
              memory);
}

}  // namespace tumult::queries
