// A tick in which each of 5,000 agents looks once, with the default senses: 50 m, 150 degrees, and the nearest 32.
//
// The agents stand still, on open ground among pillars of 6 m by 6 m at one to 32 square metres, or packed into a room
// of 30 m by 30 m. The loop is what a game would write: a grid of buckets, a test of range and angle, a sort, and lines
// traced cell by cell until 32 are seen. It only lists them, where Tumult also keeps beliefs. Both must see as many.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <tumult/host.hpp>
#include <tumult/neighbours.hpp>

namespace sight_bench {
namespace {

using namespace tumult;

constexpr Row agents = 5000;
constexpr float range = 50;
constexpr std::size_t remembered = 32;
constexpr float cell_metres = 2;
constexpr int block_cells = 10;
constexpr int blocks = 20;
constexpr int side = block_cells * blocks;

class Crowd {
 public:
  /// It stands in a square of that many metres.
  Crowd(float metres, bool has_pillars) : walls_(side * side), world_({.text = content(has_pillars)}) {
    for (int cell = 0; cell < side * side; ++cell) walls_[cell] = has_pillars && is_pillar(cell % side, cell / side);
    std::mt19937 random(1);
    const auto up_to = [&](float most) { return most * static_cast<float>(random() % 1'000'000) / 1e6F; };
    for (Row row = 0; row < agents; ++row) {
      do {
        position_[row] = {up_to(metres), up_to(metres), 0};
      } while (walls_[cell_of(position_[row][1]) * side + cell_of(position_[row][0])] != 0);
      const float bearing = up_to(2 * std::numbers::pi_v<float>);
      facing_[row] = {std::cos(bearing), std::sin(bearing)};
    }
    world_.commit(position_);
    world_.commit(facing_);
  }

  const World& world() const { return world_; }

  /// It gives how many are seen in all.
  std::size_t look_by_hand() {
    const auto positions = position_.all();
    const float edge = std::cos(75 * std::numbers::pi_v<float> / 180);
    index_.build(positions, range / 2);
    seen_.clear();
    for (Row row = 0; row < agents; ++row) {
      const Vec3 eye = positions[row];
      const Vec2 way = facing_[row];
      in_view_.clear();
      index_.within(eye, range, [&](const Neighbours::Entry& other, float squared) {
        const float ahead = (other.position[0] - eye[0]) * way[0] + (other.position[1] - eye[1]) * way[1];
        if (ahead > 0 && ahead * ahead >= edge * edge * squared) in_view_.emplace_back(squared, other.row);
      });
      const std::size_t enough = seen_.size() + remembered;
      for (auto next = in_view_.begin(), sorted = next; next != in_view_.end() && seen_.size() < enough; ++next) {
        if (next == sorted) {
          sorted += std::min<std::ptrdiff_t>(3 * remembered / 2, in_view_.end() - next);
          std::nth_element(next, sorted, in_view_.end());
          std::sort(next, sorted);
        }
        if (is_clear(eye, positions[next->second])) seen_.push_back(next->second);
      }
    }
    return seen_.size();
  }

 private:
  static bool is_pillar(int x, int y) { return x % block_cells < 3 && y % block_cells < 3; }
  static int cell_of(float metres) { return static_cast<int>(metres / cell_metres); }

  static std::string content(bool has_pillars) {
    std::string grid;
    for (int y = 0; y < block_cells; ++y) {
      for (int x = 0; x < block_cells; ++x) grid += has_pillars && is_pillar(x, y) ? '#' : '.';
      grid += y + 1 < block_cells ? "\\n" : "";
    }
    return join("tick: 200ms\nplugins:\n  map: {cell: 2, repeat: [20, 20], grid: \"", grid, "\"}\n",
                "  senses: {sights: {Person: {}}}\n  tables:\n    tables: {agents: {rows: [{count: 5000}]}}\n",
                "    outcomes: {seen: \"sum(agents, sees('Person'))\"}\n");
  }

  bool is_clear(const Vec3& from, const Vec3& to) const {
    const int across = cell_of(to[0]) - cell_of(from[0]);
    const int down = cell_of(to[1]) - cell_of(from[1]);
    const int step_x = across < 0 ? -1 : 1;
    const int step_y = down < 0 ? -side : side;
    const int end = cell_of(to[1]) * side + cell_of(to[0]);
    int lean = std::abs(across) - std::abs(down);
    for (int cell = end - down * side - across; cell != end;) {
      if (lean == 0 && walls_[cell + step_x] != 0 && walls_[cell + step_y] != 0) return false;
      const int x = lean >= 0 ? 1 : 0;
      const int y = lean <= 0 ? 1 : 0;
      cell += x * step_x + y * step_y;
      lean += 2 * (y * std::abs(across) - x * std::abs(down));
      if (walls_[cell] != 0) return false;
    }
    return true;
  }

  std::vector<std::uint8_t> walls_;
  World world_;
  Write<Vec3> position_ = world_.column<Vec3>("agents", "position");
  Write<Vec2> facing_ = world_.column<Vec2>("agents", "facing");
  Neighbours index_;
  std::vector<std::pair<float, Row>> in_view_;
  std::vector<Row> seen_;
};

void with_tumult(benchmark::State& state, float metres, bool has_pillars) {
  Crowd crowd(metres, has_pillars);
  crowd.world().step(3);
  for ([[maybe_unused]] auto _ : state) crowd.world().step();
  state.counters["seen"] = crowd.world().outcomes()["seen"].number() / agents;
  // Rounding may put one or two on the other side of a view's edge.
  if (std::abs(state.counters["seen"] * agents - static_cast<double>(crowd.look_by_hand())) > 5)
    state.SkipWithError("the loop sees another number");
}

void by_hand(benchmark::State& state, float metres, bool has_pillars) {
  Crowd crowd(metres, has_pillars);
  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(crowd.look_by_hand());
}

const bool registered = [] {
  benchmark::RegisterBenchmark("sight/tumult", with_tumult, 400.0F, true)->Unit(benchmark::kMillisecond);
  benchmark::RegisterBenchmark("sight/loop", by_hand, 400.0F, true)->Unit(benchmark::kMillisecond);
  benchmark::RegisterBenchmark("sight/tumult/room", with_tumult, 30.0F, false)->Unit(benchmark::kMillisecond);
  benchmark::RegisterBenchmark("sight/loop/room", by_hand, 30.0F, false)->Unit(benchmark::kMillisecond);
  return true;
}();

}  // namespace
}  // namespace sight_bench
