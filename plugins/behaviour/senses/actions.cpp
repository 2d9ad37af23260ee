// What trees and hosts can do: make something happen, turn to look, and put something out of mind.
#include <optional>
#include <tumult/kinds/behaviour.hpp>

#include "model.hpp"

namespace senses {
namespace {

/// Makes an alarm tell of what its source knows best. Each telling is one more hop from someone who sensed the
/// trouble, and hops are limited, so alarms cannot echo for ever. It is false if the source has nothing to pass on.
bool tell(const Recollection& memory, Row source, const Kind& alarm, Happening& happening) {
  const auto reported = [&](Symbol kind) {
    return kind == alarm.symbol || std::find(alarm.reports.begin(), alarm.reports.end(), kind) != alarm.reports.end();
  };
  const auto rank = [&](std::size_t slot) {
    return std::pair(-std::int64_t{memory.details[slot].hops}, memory.details[slot].sensed);
  };
  std::optional<std::size_t> best;
  memory.each_if(source, reported, [&](std::size_t slot) {
    if (!best || rank(slot) > rank(*best)) best = slot;
  });
  if (!best || memory.details[*best].hops > alarm.relays) return false;
  happening.hops = static_cast<std::uint8_t>(memory.details[*best].hops + 1);
  happening.told = memory.details[*best].at;
  return true;
}

struct Emit {
  static constexpr std::array ports{
      PortSpec{"stimulus", TUMULT_PORT_CONSTANT, "What happens", required, 0},
      PortSpec{"at", TUMULT_PORT_POSITION, "A column with its position; by default the agent's", optional, 0},
      PortSpec{"target", TUMULT_PORT_ID, "The only agent who notices it", optional, 0},
      PortSpec{"amount", TUMULT_PORT_NUMBER, "What it carries, such as the size of a bribe", "0", 0},
      PortSpec{"loudness", TUMULT_PORT_NUMBER, "Multiplies how far it is heard", "1", 0}};

  Emit(Setup& setup, const Use& use, const Model& shared)
      : model(shared),
        kind(expect_kind(setup, model.kinds.stimuli(), "stimulus", use.port("stimulus").text(), use.place())),
        at(use.port("at").column()),
        target(use.port("target")),
        amount(use.port("amount")),
        loudness(use.port("loudness")) {
    model.agents.expect(setup, use.table(), use.place());
    setup.reads(model.agents.position);
    model.memory.declare(setup, TUMULT_READ);
  }

  Status start(Call& call, Row row) const {
    Happening happening{.kind = kind->symbol,
                        .at = (at ? at : model.agents.position)[row],
                        .source = model.agents.table.id(row),
                        .target = target.id(row),
                        .amount = static_cast<float>(amount.number(row)),
                        .loudness = static_cast<float>(loudness.number(row))};
    if (target && happening.target == Id::none) return Status::failure;
    if (!kind->reports.empty() && !tell(Recollection(call, model.memory), row, *kind, happening))
      return Status::failure;
    model.stimuli.send(call, happening.source, happening);
    return Status::success;
  }

  const Model& model;
  const Kind* kind;
  Read<Vec3> at;
  Port target;
  Port amount;
  Port loudness;
};

struct Face {
  static constexpr std::array ports{
      PortSpec{"toward", TUMULT_PORT_POSITION, "A column with the position to look at", optional, 0},
      PortSpec{"turn", TUMULT_PORT_NUMBER, "Degrees to turn after that, from x toward y", "0", 0}};

  Face(Setup& setup, const Use& use, const Model& model)
      : position(model.agents.position),
        facing(model.agents.facing.raw()),
        toward(use.port("toward").column()),
        turn(use.port("turn")) {
    model.agents.expect(setup, use.table(), use.place());
    setup.reads(position);
    setup.writes(facing);
  }

  Status start(Call&, Row row) const {
    Vec2 way = Cone(facing[row], 0).facing();
    if (toward) {
      const Vec2 line{toward[row][0] - position[row][0], toward[row][1] - position[row][1]};
      const float length = std::sqrt(line[0] * line[0] + line[1] * line[1]);
      if (length > 0) way = {line[0] / length, line[1] / length};
    }
    if (const double radians = turn.number(row) * math::pi / 180; radians != 0) {
      const double cosine = math::cos(radians);
      const double sine = math::sin(radians);
      way = {static_cast<float>(way[0] * cosine - way[1] * sine), static_cast<float>(way[0] * sine + way[1] * cosine)};
    }
    facing[row] = way;
    return Status::success;
  }

  Read<Vec3> position;
  Write<Vec2> facing;
  Read<Vec3> toward;
  Port turn;
};

struct Forget {
  static constexpr std::array ports{PortSpec{"kind", TUMULT_PORT_CONSTANT, "The sight or stimulus", required, 0}};

  Forget(Setup& setup, const Use& use, const Model& shared)
      : model(shared),
        kind(expect_kind(setup, model.kinds.all(), "sight or stimulus", use.port("kind").text(), use.place())) {
    model.agents.expect(setup, use.table(), use.place());
    model.memory.declare(setup, TUMULT_WRITE);
  }

  Status start(Call& call, Row row) const {
    const Minds minds(call, model.memory);
    minds.drop_if(row, [&](std::size_t slot) { return minds.kind[slot] == kind->symbol; });
    return Status::success;
  }

  const Model& model;
  const Kind* kind;
};

void emit_by_command(const Model& model, Call& call, Value params) {
  const auto agent = [&](const char* name) {
    return params[name] ? model.agents.table.id(model.agents.row_given(params[name])) : Id::none;
  };
  Happening happening{.kind = symbol(params["stimulus"].text()),
                      .source = agent("by"),
                      .target = agent("target"),
                      .amount = params["amount"].real(),
                      .loudness = params["loudness"].real()};
  if (params["at"]) {
    happening.at = position_from(params["at"]);
  } else if (happening.source != Id::none) {
    happening.at = model.agents.position[model.agents.table.row(happening.source)];
  } else {
    throw Error(params.place(), "give `at`, or `by` for where that agent stands");
  }
  const Kind& kind = *model.kinds.find(happening.kind);
  if (!kind.reports.empty()) {
    happening.hops = 1;
    happening.told = happening.at;
  }
  model.stimuli.send(call, happening.source, happening);
}

}  // namespace

void provide_actions(const Setup& setup, const Model& model) {
  provide_behaviour<Emit>(setup.part(), "Emit", "Makes a stimulus happen. An alarm fails with nothing to report",
                          model);
  provide_behaviour<Face>(setup.part(), "Face", "Turns to look", model);
  provide_behaviour<Forget>(setup.part(), "Forget", "Drops the agent's beliefs of one kind", model);

  setup.part().command({"senses.emit",
                        "Makes a stimulus happen at the start of the next tick",
                        {{"stimulus", "name of stimulus", "What happens"},
                         {"at", "list of number -1e9..1e9", "Where: [x, y] or [x, y, z]", optional},
                         {"by", "integer or text", "The id or name of the agent who makes it happen", optional},
                         {"target", "integer or text", "The only agent who notices it", optional},
                         {"amount", "number -1e30..1e30", "What it carries, such as the size of a bribe", "0"},
                         {"loudness", "number 0..1000", "Multiplies how far it is heard", "1"}}},
                       [&model](Call& call, Value params, Json&) { emit_by_command(model, call, params); });
}

}  // namespace senses
