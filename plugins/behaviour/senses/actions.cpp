// What trees and hosts can do: make something happen, turn to look, and put something out of mind.
#include <optional>
#include <tumult/kinds/behaviour.hpp>

#include "state.hpp"

namespace tumult::senses {
namespace {

enum class Telling { told, knows_nothing, too_many_relays };

/// Makes an alarm tell of what its source knows best. Each telling is one more hop from someone who sensed the
/// trouble, and hops are limited, so alarms cannot echo for ever.
Telling tell(const MemoryReader& memory, Row source, const BeliefKind& alarm, Stimulus& stimulus) {
  const auto reported = [&](Symbol kind) {
    return kind == alarm.symbol || std::find(alarm.reports.begin(), alarm.reports.end(), kind) != alarm.reports.end();
  };
  const auto rank = [&](std::size_t slot) { return std::pair(-std::int64_t{memory.hops[slot]}, memory.sensed[slot]); };
  std::optional<std::size_t> best;
  memory.each(source, [&](std::size_t slot) {
    if (reported(memory.kind[slot]) && (!best || rank(slot) > rank(*best))) best = slot;
  });
  if (!best) return Telling::knows_nothing;
  if (memory.hops[*best] > alarm.relays) return Telling::too_many_relays;
  stimulus.hops = static_cast<std::uint8_t>(memory.hops[*best] + 1);
  stimulus.told = memory.at[*best];
  return Telling::told;
}

/// Gives what they report to the alarms that commands and rules have raised. One whose source knows of no trouble tells
/// of its own place.
void add_alarm_system(const Setup& setup, const SensesState& state) {
  if (std::ranges::all_of(state.kinds.stimuli(), [](const BeliefKind& kind) { return kind.reports.empty(); })) return;
  const Table queue = state.stimuli.queue();
  setup.spawns(queue);
  setup.rows_of(std::string(state.agents.table.name()));
  state.memory.declare(setup, TUMULT_READ);
  setup.system({.name = "senses.alarms", .phase = Phase::sense}, [&state, queue](Call& call) {
    for (Row row = 0; row < queue.rows(); ++row) {
      Stimulus stimulus = state.stimuli.get(row);
      const BeliefKind* kind = state.kinds.find_stimulus(stimulus.kind);
      if (kind == nullptr || kind->reports.empty() || stimulus.hops != 0) continue;
      const Row source = state.agents.table.row(stimulus.source);
      const Telling telling =
          source != no_row ? tell(MemoryReader(call, state.memory), source, *kind, stimulus) : Telling::knows_nothing;
      if (telling == Telling::too_many_relays) call.remove(queue, queue.id(row));
      telling == Telling::told ? state.stimuli.set_report(row, stimulus.hops, stimulus.told)
                               : state.stimuli.set_report(row, 1, stimulus.at);
    }
    call.remove_now();
  });
}

struct Emit {
  static constexpr std::array ports{
      PortSpec{"stimulus", TUMULT_PORT_CONSTANT, "What happens", required, 0},
      PortSpec{"at", TUMULT_PORT_POSITION, "A column with its position; by default the agent's", optional, 0},
      PortSpec{"target", TUMULT_PORT_ID, "The only agent who notices it", optional, 0},
      PortSpec{"amount", TUMULT_PORT_NUMBER, "What it carries, such as the size of a bribe", "0", 0},
      PortSpec{"loudness", TUMULT_PORT_NUMBER, "Multiplies how far it is heard", "1", 0}};

  Emit(Setup& setup, const Use& use, const SensesState& shared)
      : state(shared),
        kind(expect_kind(setup, state.kinds.stimuli(), "stimulus", use.port("stimulus").text(), use.place())),
        at(use.port("at").column()),
        target(use.port("target")),
        amount(use.port("amount")),
        loudness(use.port("loudness")) {
    state.agents.expect(setup, use.table(), use.place());
    setup.reads_own(state.agents.position);
    state.memory.declare(setup, TUMULT_READ_OWN);
  }

  Status start(Call& call, Row row) const {
    Stimulus stimulus{.kind = kind->symbol,
                      .at = (at ? at : state.agents.position)[row],
                      .source = state.agents.table.id(row),
                      .target = target.id(row),
                      .amount = static_cast<float>(amount.number(row)),
                      .loudness = static_cast<float>(loudness.number(row))};
    if (target && state.agents.table.row(stimulus.target) == no_row) return Status::failure;
    if (!kind->reports.empty() && tell(MemoryReader(call, state.memory), row, *kind, stimulus) != Telling::told)
      return Status::failure;
    state.stimuli.send(call, stimulus.source, stimulus);
    return Status::success;
  }

  const SensesState& state;
  const BeliefKind* kind;
  Read<Vec3> at;
  Port target;
  Port amount;
  Port loudness;
};

struct Face {
  static constexpr std::array ports{
      PortSpec{"toward", TUMULT_PORT_POSITION, "A column with the position to look at", optional, 0},
      PortSpec{"turn", TUMULT_PORT_NUMBER, "Degrees to turn after that, from x toward the ground's other axis", "0",
               0}};

  Face(Setup& setup, const Use& use, const SensesState& state)
      : axes(state.agents.axes),
        position(state.agents.position),
        facing(state.agents.facing.raw()),
        toward(use.port("toward").column()),
        turn(use.port("turn")) {
    state.agents.expect(setup, use.table(), use.place());
    setup.reads_own(position);
    setup.writes(facing);
  }

  Status start(Call&, Row row) const {
    Vec2 way = ViewCone::way_of(facing[row]);
    if (toward) {
      const Vec2 from = axes.ground(position[row]);
      const Vec2 to = axes.ground(toward[row]);
      const Vec2 line{to[0] - from[0], to[1] - from[1]};
      const float length = std::sqrt(line[0] * line[0] + line[1] * line[1]);
      if (length > 0) way = {line[0] / length, line[1] / length};
    }
    facing[row] = turn.number(row) != 0 ? turned(way, turn.number(row)) : way;
    return Status::success;
  }

  Axes axes;
  Read<Vec3> position;
  Write<Vec2> facing;
  Read<Vec3> toward;
  Port turn;
};

struct Forget {
  static constexpr std::array ports{PortSpec{"kind", TUMULT_PORT_CONSTANT, "The sight or stimulus", required, 0}};

  Forget(Setup& setup, const Use& use, const SensesState& shared)
      : state(shared),
        kind(expect_kind(setup, state.kinds.all(), "sight or stimulus", use.port("kind").text(), use.place())) {
    state.agents.expect(setup, use.table(), use.place());
    state.memory.declare(setup, TUMULT_WRITE);
  }

  Status start(Call& call, Row row) const {
    const MemoryWriter memory(call, state.memory);
    memory.drop_if(row, [&](std::size_t slot) { return memory.kind[slot] == kind->symbol; });
    return Status::success;
  }

  const SensesState& state;
  const BeliefKind* kind;
};

void emit_by_command(const SensesState& state, Call& call, Value params) {
  Stimulus stimulus{.kind = symbol(params["stimulus"].text()),
                    .source = params["by"].id(),
                    .target = params["target"].id(),
                    .amount = params["amount"].real(),
                    .loudness = params["loudness"].real()};
  if (params["at"]) {
    stimulus.at = state.agents.position_from(params["at"]);
  } else if (stimulus.source != Id::none) {
    stimulus.at = state.agents.position[state.agents.table.row(stimulus.source)];
  } else {
    throw Error(params.place(), "give `at`, or `by` for where that agent stands");
  }
  const BeliefKind& kind = *state.kinds.find(stimulus.kind);
  if (!kind.reports.empty() && params["at"]) {
    stimulus.hops = 1;
    stimulus.told = stimulus.at;
  }
  state.stimuli.send(call, stimulus.source, stimulus);
}

}  // namespace

void provide_actions(const Setup& setup, const SensesState& state) {
  provide_behaviour<Emit>(setup.part(), "Emit", "Makes a stimulus happen. An alarm fails with nothing to report",
                          state);
  provide_behaviour<Face>(setup.part(), "Face", "Turns to look", state);
  provide_behaviour<Forget>(setup.part(), "Forget", "Drops the agent's beliefs of one kind", state);
  add_alarm_system(setup.part(), state);

  setup.part().command({"senses.emit",
                        "Makes a stimulus happen at the start of the next tick",
                        {{"stimulus", "name of stimulus", "What happens"},
                         {"at", "list of number -1e9..1e9", "Where: [x, y] or [x, y, z]", optional},
                         {"by", state.agents.row_type, "The id or name of the agent who makes it happen", optional},
                         {"target", state.agents.row_type, "The only agent who notices it", optional},
                         {"amount", "number -1e30..1e30", "What it carries, such as the size of a bribe", "0"},
                         {"loudness", "number 0..1000", "Multiplies how far it is heard", "1"}}},
                       [&state](Call& call, Value params, Json&) { emit_by_command(state, call, params); });
}

}  // namespace tumult::senses
