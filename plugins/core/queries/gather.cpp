// Gathers each seeker's candidates.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <tumult/math.hpp>
#include <tuple>

#include "run.hpp"

namespace tumult::queries {
namespace {

float as_metres(double number) { return static_cast<float>(std::clamp(number, -1e18, 1e18)); }

/// Where the path between two positions has got to after at most so many metres, and how many that is.
std::pair<Vec3, float> along_path(const Navigation& level, const Call& call, Vec3 from, const Vec3& to, float metres) {
  std::array<Vec3, 16> waypoints{};
  tumult_path path{};
  level.paths(call, {&from, 1}, {&to, 1}, waypoints.size(), waypoints.data(), &path);
  float walked = 0;
  for (std::size_t index = 0; index < std::min<std::size_t>(path.waypoints, waypoints.size()); ++index) {
    const float leg = distance(from, waypoints[index]);
    if (walked + leg > metres) return {part_way(from, waypoints[index], (metres - walked) / leg), metres};
    walked += leg;
    from = waypoints[index];
  }
  return {from, walked};
}

}  // namespace

/// A seeker for which the expression faults gets no candidates.
template <class T>
void QueryRun::evaluate_for_seekers(const Program& program, std::vector<T>& values) {
  if constexpr (std::is_same_v<T, double>) {
    if (program.constant()) return values.assign(seekers_.size(), program.constant_number());
  }
  values.resize(std::size_t{seekers_.size()} * program.raw()->lanes);
  program.evaluate(call_, seekers_, values.data());
  for (const tumult_fault fault : program.faults(call_)) memory_.seekers[fault.index].able = false;
}

void QueryRun::find_centres() {
  std::vector<Seeker>& seekers = memory_.seekers;
  if (!query_.around) {
    for (Row index = 0; index < seekers.size(); ++index)
      seekers[index].centre = query_.centre_positions[seekers_[index]];
  } else if (query_.centre_positions) {
    evaluate_for_seekers(query_.around, memory_.ids);
    for (Row index = 0; index < seekers.size(); ++index) {
      const Row row = Table(query_.around.raw()->target).row(memory_.ids[index]);
      if (row == no_row) seekers[index].able = false;
      if (row != no_row) seekers[index].centre = query_.centre_positions[row];
    }
  } else {
    evaluate_for_seekers(query_.around, memory_.numbers);
    const std::size_t lanes = query_.around.raw()->lanes;
    for (std::size_t at = 0; at < memory_.numbers.size(); ++at)
      seekers[at / lanes].centre[at % lanes] = as_metres(memory_.numbers[at]);
    for (Seeker& seeker : seekers) seeker.centre = query_.axes.position_of(std::span(seeker.centre).first(lanes));
  }
}

/// Indexes the rows by position, unless the index is up to date or a few scans would be cheaper.
void QueryRun::refresh_index() {
  constexpr Row fewest_rows = 32;
  constexpr Row fewest_seekers = 4;
  const tumult_column* const column = query_.row_positions.raw();
  const bool may_move = call_.kernel().may_write(call_.raw(), column) != 0;
  const std::array now{column->changes, query_.table->changes};
  if (memory_.indexed_at == now && !may_move) return;
  memory_.indexed_at.reset();
  memory_.has_index = query_.table->rows >= fewest_rows && (!may_move || seekers_.size() >= fewest_seekers);
  if (!memory_.has_index) return;
  const std::span positions(room_in(memory_.positions, query_.table->rows), query_.table->rows);
  for (Row row = 0; row < positions.size(); ++row) positions[row] = query_.row_positions[row];
  if (!memory_.index) memory_.index.emplace(query_.axes);
  memory_.index->build(positions, static_cast<float>(std::clamp(memory_.radii[0][0], 1.0, 1000.0)));
  if (!may_move) memory_.indexed_at = now;
}

/// What is the same for every seeker is tested once, so that many seekers of a few rows cost no more than those few.
void QueryRun::list_eligible_rows() {
  std::span rows(room_in(memory_.eligible, query_.table->rows + 1), query_.table->rows);
  std::iota(rows.begin(), rows.end(), Row{0});
  for (const Filter& filter : query_.common_filters) {
    if (rows.empty()) break;
    const Row passed = filter.test.program.split(call_, Batch(rows).drawing(seekers_.raw()->draw), rows.data());
    memory_.gathered += (rows.size() - passed) * seekers_.size();
    memory_.failures[filter.failure] += (rows.size() - passed) * seekers_.size();
    rows = rows.first(passed);
  }
  eligible_ = rows;
}

void QueryRun::prepare_seekers() {
  memory_.seekers.assign(seekers_.size(), {.budget = query_.budget});
  if (query_.self_input) {
    const auto* const ids = static_cast<const Id*>(seekers_.raw()->inputs[*query_.self_input]);
    const bool per_row = query_.caller_inputs[*query_.self_input].per_row != 0;
    for (Row index = 0; index < seekers_.size(); ++index) memory_.seekers[index].id = ids[per_row ? index : 0];
  } else if (query_.seeker_table) {
    for (Row index = 0; index < seekers_.size(); ++index)
      memory_.seekers[index].id = query_.seeker_table.id(seekers_[index]);
  }
  if (query_.around || query_.centre_positions) find_centres();
  memory_.radii.resize(query_.radii.size());
  for (std::size_t ring = 0; ring < query_.radii.size(); ++ring)
    evaluate_for_seekers(query_.radii[ring], memory_.radii[ring]);
  if (query_.turn) evaluate_for_seekers(query_.turn, memory_.turns);
  if (query_.count) {
    evaluate_for_seekers(query_.count, memory_.numbers);
    for (Row index = 0; index < seekers_.size(); ++index)
      memory_.seekers[index].wanted = static_cast<Row>(std::clamp(memory_.numbers[index], 0.0, 1e9));
  }

  if (query_.table == nullptr || request_.offers != nullptr) return;
  if (query_.radii.empty()) {
    if (seekers_.size() > 1) list_eligible_rows();
  } else if (query_.agent_index != nullptr && call_.raw()->params == nullptr) {
    agent_index_ = query_.agent_index;  // Between ticks, when commands run, it is out of date.
  } else {
    refresh_index();
  }
}

void QueryRun::add_row(Row row, float score) {
  all_.positions[all_.count] = query_.row_positions ? query_.row_positions[row] : Vec3{};
  all_.extras[all_.count] = score;
  all_.rows[all_.count++] = row;
}

void QueryRun::gather_nearby(const Neighbours& index, const Vec3& centre, float radius, Row own_row, bool rows_moved) {
  // The index is asked for a little more, so that the same test decides with and without it.
  index.candidates(centre, radius * 1.001F + 0.001F, [&](std::span<const Neighbours::Entry> entries) {
    all_.make_room(entries.size());
    Vec3* const positions = all_.positions.data();
    Row* const rows = all_.rows.data();
    const Vec3 from = centre;
    const float limit = radius * radius;
    Row count = all_.count;
    for (const Neighbours::Entry& entry : entries) {
      const bool within = distance_squared(entry.position, from) <= limit;
      const Row row = rows_moved && within ? agent_index_->row_now(entry) : entry.row;
      positions[count] = entry.position;
      rows[count] = row;
      count += static_cast<Row>(within) & static_cast<Row>(row != own_row) & static_cast<Row>(row != no_row);
    }
    all_.count = count;
  });
}

void QueryRun::gather_rows(Row seeker, Row own_row) {
  if (request_.offers != nullptr) {
    all_.make_room(request_.offer_count);
    for (const tumult_offer& offer : std::span(request_.offers, request_.offer_count)) add_row(offer.row, offer.score);
    return;
  }
  if (eligible_) {
    all_.make_room(eligible_->size());
    for (const Row row : *eligible_) {
      if (row != own_row) add_row(row, 0);
    }
    return;
  }
  const Vec3& centre = memory_.seekers[seeker].centre;
  const bool limited = !query_.radii.empty();
  const float radius = limited ? as_metres(memory_.radii[0][seeker]) : 0;
  if (radius < 0) return;
  if (agent_index_ != nullptr)
    return gather_nearby(agent_index_->neighbours(), centre, radius, own_row, !agent_index_->has_same_rows());
  if (limited && memory_.has_index && memory_.index)
    return gather_nearby(*memory_.index, centre, radius, own_row, false);
  all_.make_room(query_.table->rows);
  for (Row row = 0; row < query_.table->rows; ++row) {
    if (row != own_row && (!limited || distance_squared(query_.row_positions[row], centre) <= radius * radius))
      add_row(row, 0);
  }
}

/// Moves the latest points onto the ground, or along paths from the centre, and drops those that cannot be.
void QueryRun::move_points(Row first, const Vec3& centre, float radius) {
  const Navigation& level = query_.navigation;
  const float reach = query_.along_paths ? std::min(radius, 16 * level.level().spacing) : query_.footing_reach;
  Row kept = first;
  for (Row at = first; at < all_.count; ++at) {
    std::optional<Vec3> moved = level.nearest(call_, all_.positions[at], reach, query_.along_paths ? &centre : nullptr);
    if (moved && query_.along_paths) {
      std::tie(*moved, all_.extras[kept]) = along_path(level, call_, centre, *moved, radius);
      if (all_.extras[kept] <= 0) moved.reset();
    }
    if (moved) {
      all_.positions[kept++] = *moved;
    } else {
      ++memory_.gathered;
      reject(at, query_.along_paths ? no_way : no_footing, false);
    }
  }
  all_.count = kept;
}

/// Several points may be made in one place, or moved to it. This keeps the first of them.
void QueryRun::drop_repeated_points(Row first) {
  const std::span order(room_in(memory_.trial, all_.count - first), all_.count - first);
  std::iota(order.begin(), order.end(), first);
  std::ranges::sort(order, {}, [this](Row at) { return std::pair(all_.positions[at], at); });
  const auto is_same = [this](Row one, Row other) { return all_.positions[one] == all_.positions[other]; };
  const std::span distinct(order.begin(), std::unique(order.begin(), order.end(), is_same));
  std::ranges::sort(distinct);
  all_.count = first;
  for (const Row at : distinct) {
    all_.extras[all_.count] = all_.extras[at];
    all_.positions[all_.count++] = all_.positions[at];
  }
}

std::span<const Vec3> QueryRun::turned_points(double turns) {
  const double angle = 2 * math::pi * (turns - std::floor(turns));
  const auto cos = static_cast<float>(math::cos(angle));
  const auto sin = static_cast<float>(math::sin(angle));
  const std::span turned(room_in(memory_.positions, query_.points.size()), query_.points.size());
  std::ranges::transform(query_.points, turned.begin(), [&](const Vec3& point) {
    const auto [x, y] = query_.axes.ground(point);
    return query_.axes.position({x * cos - y * sin, x * sin + y * cos});
  });
  return turned;
}

void QueryRun::gather_points(Row seeker) {
  const Vec3 centre = query_.of_places ? Vec3{} : memory_.seekers[seeker].centre;
  const std::span<const Vec3> points = query_.turn ? turned_points(memory_.turns[seeker]) : std::span(query_.points);
  const std::size_t count = points.size();
  const bool moves = query_.along_paths || query_.footing_reach != 0;
  const auto radius_of = [&](std::size_t ring) { return as_metres(memory_.radii[ring][seeker]); };
  bool may_repeat = moves && memory_.seekers[seeker].wanted > 1;
  for (std::size_t ring = 0; ring < std::max<std::size_t>(query_.radii.size(), 1); ++ring) {
    const float scale = query_.radii.empty() ? 1 : radius_of(ring);
    may_repeat = may_repeat || scale == 0;
    for (std::size_t earlier = 0; earlier < ring && !may_repeat; ++earlier)
      may_repeat = std::abs(radius_of(earlier)) == std::abs(scale);
    all_.make_room(count);
    const Row first = all_.count;
    Vec3* out = all_.positions.data() + first;
    for (const Vec3& point : points)
      *out++ = {centre[0] + scale * point[0], centre[1] + scale * point[1], centre[2] + scale * point[2]};
    std::fill_n(all_.rows.data() + first, count, seekers_[seeker]);
    all_.count += static_cast<Row>(count);
    if (moves) move_points(first, centre, scale);
  }
  if (may_repeat) drop_repeated_points(memory_.seekers[seeker].first_candidate);
}

void QueryRun::gather(Row seeker) {
  Seeker& state = memory_.seekers[seeker];
  state.first_candidate = all_.count;
  if (state.able && query_.table == nullptr) gather_points(seeker);
  if (state.able && query_.table != nullptr) {
    // Nobody is their own candidate.
    Row own_row = no_row;
    if (query_.seeker_table.raw() == query_.table)
      own_row = query_.self_input ? query_.seeker_table.row(state.id) : seekers_[seeker];
    gather_rows(seeker, own_row);
  }
  state.end_candidate = all_.count;
  std::fill(all_.seekers.data() + state.first_candidate, all_.seekers.data() + all_.count, seeker);
  memory_.gathered += state.end_candidate - state.first_candidate;
}

}  // namespace tumult::queries
