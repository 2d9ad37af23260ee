// One tick of 100,000 agents on a tree of 33 nodes, beside a switch over arrays that makes the same decisions.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <optional>
#include <tumult/host.hpp>

#include "chores.hpp"
#include "support/paths.hpp"

namespace chores {
namespace {

using tumult::join;
using tumult::Row;

constexpr Row tree_agents = 100'000;
constexpr std::size_t chore_needs = 4;

/// Each kind of agent has its own order of needs, and its own trigger.
std::size_t need_of(std::size_t kind, std::size_t rank) { return first_need + (kind + rank) % chore_needs; }
float trigger_of(std::size_t kind) { return 70.0F + 4.0F * kind; }
std::uint8_t kind_of(Row row, std::size_t kinds) { return (luck(row, 12345) >> 8U) % kinds; }

enum Action : std::uint8_t {
  idle,
  flee,
  hide,
  seek,
  strike,
  work,
  wander,
  go_first,
  use_first,
  go_second,
  use_second,
  third,
  fourth
};

std::string chore_xml(Action action, const std::string& clears = "") {
  return join("<Chore number='", std::to_string(action), clears.empty() ? "'/>" : "' clears='{" + clears + "}'/>");
}

std::string chore_tree_xml(std::size_t kind) {
  const auto urgent = [](const std::string& urge, const std::string& actions) {
    return join("<ReactiveSequence><ScriptCondition code='", urge, " > 0'/><Sequence>", actions,
                "</Sequence></ReactiveSequence>");
  };
  const auto need = [&](std::size_t rank, const std::string& walk, Action action) {
    const std::string name = urges[need_of(kind, rank)];
    return join("<Sequence><ScriptCondition code='", name, " > ", std::to_string(static_cast<int>(trigger_of(kind))),
                "'/>", walk, chore_xml(action, name), "</Sequence>");
  };
  const std::string number = std::to_string(kind);
  return join("<BehaviorTree ID='Kind", number, "'><ReactiveFallback>",
              urgent("afraid", chore_xml(flee) + chore_xml(hide, "afraid")),
              urgent("angry", chore_xml(seek) + chore_xml(strike, "angry")), urgent("order", chore_xml(work, "order")),
              "<SubTree ID='Needs", number, "' _autoremap='true'/><ForceSuccess>", chore_xml(wander),
              "</ForceSuccess></ReactiveFallback></BehaviorTree><BehaviorTree ID='Needs", number, "'><Fallback>",
              need(0, chore_xml(go_first), use_first), need(1, chore_xml(go_second), use_second), need(2, "", third),
              need(3, "", fourth), "</Fallback></BehaviorTree>");
}

tumult::World chore_world(std::size_t kinds) {
  std::string xml;
  for (std::size_t kind = 0; kind < kinds; ++kind) xml += chore_tree_xml(kind);
  tumult::World world({.text = join("tick: 100ms\nplugins:\n  chores: {}\n  trees: {xml: \"<root>", xml, "</root>\"}"),
                       .plugin_folders = {support::test_plugins()}});
  world.call("world.spawn", join(R"({"table": "agents", "count": )", std::to_string(tree_agents), "}"));
  const auto trees = world.column<tumult::Symbol>("agents", "tree");
  for (Row row = 0; row < tree_agents; ++row) trees[row] = tumult::symbol("Kind" + std::to_string(kind_of(row, kinds)));
  world.commit(trees);
  return world;
}

template <std::size_t Kinds>
class HandwrittenCrowd {
 public:
  HandwrittenCrowd() {
    for (std::size_t urge = 0; urge < urges_.size(); ++urge) {
      cells_[urge].resize(tree_agents);
      urges_[urge] = cells_[urge].data();
    }
    for (Row row = 0; row < tree_agents; ++row) kinds_[row] = kind_of(row, Kinds);
  }

  void step() {
    stir(urges_, 0, tree_agents, tick_);
    for (Row row = 0; row < tree_agents; ++row) decide(row);
    ++tick_;
  }

  bool agrees_with(const tumult::World& world) const {
    const auto same = [](const auto& ours, const auto& theirs) {
      return std::equal(ours.begin(), ours.end(), theirs.begin());
    };
    for (std::size_t urge = 0; urge < urges_.size(); ++urge) {
      if (!same(cells_[urge], world.column<float>("agents", urges[urge]).all())) return false;
    }
    return same(doing_, world.column<std::uint8_t>("agents", "doing").all());
  }

 private:
  void decide(Row row) {
    const std::size_t kind = Kinds == 1 ? 0 : kinds_[row];
    const Action current = running_[row];
    const Action wanted = choose(row, kind, current);
    if (wanted != current) return start(row, wanted);
    if (--left_[row] != 0) return;
    running_[row] = idle;
    switch (current) {
      case flee: return start(row, hide);
      case seek: return start(row, strike);
      case go_first: return start(row, use_first);
      case go_second: return start(row, use_second);
      case hide: urges_[0][row] = 0; break;
      case strike: urges_[1][row] = 0; break;
      case work: urges_[2][row] = 0; break;
      case use_first: urges_[need_of(kind, 0)][row] = 0; break;
      case use_second: urges_[need_of(kind, 1)][row] = 0; break;
      case third: urges_[need_of(kind, 2)][row] = 0; break;
      case fourth: urges_[need_of(kind, 3)][row] = 0; break;
      default: break;
    }
  }

  Action choose(Row row, std::size_t kind, Action current) const {
    if (urges_[0][row] > 0) return current == hide ? hide : flee;
    if (urges_[1][row] > 0) return current == strike ? strike : seek;
    if (urges_[2][row] > 0) return work;
    if (current >= go_first) return current;
    constexpr std::array first_actions{go_first, go_second, third, fourth};
    for (std::size_t rank = 0; rank < chore_needs; ++rank) {
      if (urges_[need_of(kind, rank)][row] > trigger_of(kind)) return first_actions[rank];
    }
    return wander;
  }

  void start(Row row, Action action) {
    running_[row] = action;
    doing_[row] = action;
    left_[row] = ticks_for(row, tick_);
  }

  std::array<std::vector<float>, urges.size()> cells_;
  Urges urges_{};
  std::vector<Action> running_ = std::vector<Action>(tree_agents);
  std::vector<std::uint8_t> doing_ = std::vector<std::uint8_t>(tree_agents);
  std::vector<std::uint8_t> left_ = std::vector<std::uint8_t>(tree_agents);
  std::vector<std::uint8_t> kinds_ = std::vector<std::uint8_t>(tree_agents);
  std::uint32_t tick_ = 0;
};

/// Long enough for needs to have built up, so that every branch is in use.
constexpr int chore_warm_up = 300;

/// A world that has been warmed up in step with the switch, or none if they ever disagreed.
template <std::size_t Kinds>
std::optional<tumult::World> checked_chore_world() {
  tumult::World world = chore_world(Kinds);
  HandwrittenCrowd<Kinds> rival;
  for (int tick = 1; tick <= chore_warm_up; ++tick) {
    world.step();
    rival.step();
    if (tick % 5 == 0 && !rival.agrees_with(world)) return std::nullopt;
  }
  return world;
}

template <std::size_t Kinds>
void trees_tumult(benchmark::State& state) {
  static const std::optional<tumult::World> checked = checked_chore_world<Kinds>();
  if (!checked) return state.SkipWithError("the tree and the switch disagree");
  const tumult::World& world = *checked;
  while (state.KeepRunning()) world.step();
  state.SetItemsProcessed(state.iterations() * tree_agents);
  for (const tumult_column* column : world.table("agents").columns()) {
    if (!std::string_view(column->name).starts_with("tree")) continue;
    state.counters["bytes_per_agent"].value +=
        column->lanes * tumult::visit_type(column->type, [](auto cell) { return sizeof(cell); });
  }
}

template <std::size_t Kinds>
void trees_handwritten(benchmark::State& state) {
  HandwrittenCrowd<Kinds> crowd;
  for (int tick = 0; tick < chore_warm_up; ++tick) crowd.step();
  while (state.KeepRunning()) {
    crowd.step();
    benchmark::ClobberMemory();
  }
  state.SetItemsProcessed(state.iterations() * tree_agents);
}

BENCHMARK(trees_tumult<1>)->Name("trees/tumult")->Unit(benchmark::kMicrosecond);
BENCHMARK(trees_handwritten<1>)->Name("trees/handwritten")->Unit(benchmark::kMicrosecond);
BENCHMARK(trees_tumult<8>)->Name("trees_mixed/tumult")->Unit(benchmark::kMicrosecond);
BENCHMARK(trees_handwritten<8>)->Name("trees_mixed/handwritten")->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace chores
