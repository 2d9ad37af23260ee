// A game with 300 enemies at 60 frames a second. It moves them itself, and answers their leaves and their rays.
#pragma once

#include <tumult/host.hpp>
#include <tumult/math.hpp>

namespace shooter {

using tumult::Row;
using tumult::Vec2;
using tumult::Vec3;

inline const char* const scenario = R"(
tick: 16667us
plugins:
  senses: {geometry: host, sights: {Player: {if: name == 'Player'}}}
  trees:
    host_leaves:
      HasAmmo: {kind: condition}
      Shoot: {ports: {burst: {type: number, default: 3}}}
      Reload: {}
      Patrol: {ports: {speed: number}}
    xml: |
      <root BTCPP_format="4"><BehaviorTree ID="Enemy"><Fallback>
        <Sequence>
          <ScriptCondition code="sees('Player') > 0"/>
          <Fallback><Sequence><HasAmmo/><Shoot/></Sequence><Reload/></Fallback>
        </Sequence>
        <Patrol speed="3"/>
      </Fallback></BehaviorTree></root>
  tables:
    tables:
      agents:
        rows: [{count: 300, tree: Enemy}, {count: 4, name: Player, sight_range: 0}]
)";

/// What it does in a frame depends only on the world's state, so that it can be rolled back with the world.
class Game {
 public:
  explicit Game(const tumult::World& world)
      : world_(world),
        position_(world.column<Vec3>("agents", "position")),
        facing_(world.column<Vec2>("agents", "facing")),
        leaf_(world.column<tumult::Symbol>("intents", "leaf")),
        since_(world.column<std::int64_t>("intents", "since")),
        agent_(world.column<tumult::Id>("intents", "agent")),
        answer_(world.column<tumult::Symbol>("intents", "answer")),
        from_(world.column<Vec3>("sense_queries", "from")),
        clear_(world.column<bool>("sense_queries", "clear")),
        success_(world.intern("success")),
        failure_(world.intern("failure")) {}

  void frame() const {
    move();
    world_.advance(1.0 / 60);
    answer_leaves();
    // There is a wall along one axis.
    for (Row row = 0; row < clear_.table().rows(); ++row) clear_[row] = from_[row][0] > 0;
    world_.commit(clear_);
  }

 private:
  /// Each runs at 2 to 5 m/s round a bend of its own, over uneven ground.
  void move() const {
    for (Row row = 0; row < position_.table().rows(); ++row) {
      const double radius = 4 + row % 23;
      const double angle = row + (2 + row % 31 / 10.0) * world_.time() / radius;
      const double cosine = tumult::math::cos(angle);
      const double sine = tumult::math::sin(angle);
      const double x = row * 37 % 120 - 60.0 + radius * cosine;
      const double y = row * 53 % 110 - 55.0 + radius * sine;
      position_[row] = {static_cast<float>(x), static_cast<float>(y), static_cast<float>(3 + tumult::math::sin(x / 9))};
      facing_[row] = {static_cast<float>(-sine), static_cast<float>(cosine)};
    }
    world_.commit(position_);
    world_.commit(facing_);
  }

  /// The condition is answered at once, and an action takes from half a second to two.
  void answer_leaves() const {
    for (Row row = 0; row < answer_.table().rows(); ++row) {
      const auto luck = (static_cast<std::int64_t>(agent_[row]) + since_[row]) % 90;
      if (leaf_[row] == tumult::symbol("HasAmmo")) {
        answer_[row] = luck % 4 != 0 ? success_ : failure_;
      } else if (world_.tick() - since_[row] >= 30 + luck) {
        answer_[row] = success_;
      }
    }
    world_.commit(answer_);
  }

  const tumult::World& world_;
  tumult::Write<Vec3> position_;
  tumult::Write<Vec2> facing_;
  tumult::Read<tumult::Symbol> leaf_;
  tumult::Read<std::int64_t> since_;
  tumult::Read<tumult::Id> agent_;
  tumult::Write<tumult::Symbol> answer_;
  tumult::Read<Vec3> from_;
  tumult::Write<bool> clear_;
  tumult::Symbol success_;
  tumult::Symbol failure_;
};

}  // namespace shooter
