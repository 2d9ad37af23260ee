// What the leaves that walk have in common.
#pragma once

#include <optional>
#include <tumult/kinds/behaviour.hpp>
#include <tumult/services/navigation.hpp>

#include "goals.hpp"

namespace tumult::movement {

inline constexpr PortSpec pace_port{"pace", TUMULT_PORT_NUMBER, "Multiplies the agent's speed", "1"};
inline constexpr PortSpec pause_port{"pause", TUMULT_PORT_DURATION, "How long to stand on arriving", "0s"};
inline constexpr PortSpec target_port{"target", TUMULT_PORT_ANY, "A column that holds an id or a position", optional};

class WalkingLeaf {
 public:
  /// A leaf's Memory begins with this, or with another pair of a ticket and a number that each walk starts at 0.
  struct Trip {
    Ticket ticket;
    /// The low bits of the tick at which a pause ends, with the top one set; 0 before it.
    std::uint32_t resumes_at;

    void name_fields(MemoryFields& fields) const { fields.add("ticket", ticket).add("resumes_at", resumes_at); }
  };

  WalkingLeaf(Setup& setup, const Use& use, const Walks& walks)
      : walks_(walks),
        level_(setup),
        axes_(setup),
        typed_at_(use.place()),
        pace_(use.port("pace")),
        stream_(symbol(join("movement.", std::to_string(use.token())))) {
    walks.agents.expect(setup, use.table(), use.place());
    setup.inherit(walks.scope());
    setup.reads_own(walks.agents.position, walks.speed);
    if (pace_.column() == nullptr && pace_.number(0) <= 0) setup.error(pace_.place(), "a pace must be above 0");
  }

  static void forget(Call&, std::span<const Row> rows, const Walks& walks) {
    for (const Row row : rows) walks.stop(row);
  }

 protected:
  const Vec3& position(Row row) const { return walks_.agents.position[row]; }
  Dice dice(const Call& call, Row row) const { return {call, stream_, walks_.agents.table.id(row)}; }
  bool reachable(const Call& call, Row row, const Vec3& to) const {
    return !level_ || level_.connected(call, position(row), to);
  }

  Status fault(const Call& call, Row row, Place place, const std::string& text) const {
    call.fault(place, walks_.agents.table, walks_.agents.table.id(row), text);
    return Status::failure;
  }

  Status go(const Call& call, Row row, auto& trip, const Vec3& to, float within = 0, Goal goal = {}) const {
    const Walk walk{to, within, static_cast<float>(pace_.number(row))};
    if (!Walks::is_possible(walk)) return fault(call, row, typed_at_, Walks::impossible);
    trip = {walks_.go(row, walk, goal), 0};
    return Status::running;
  }

  Status status(const Call& call, Row row, const auto& trip) const {
    if (walks_.progress(row, trip.ticket) == Progress::arrived && walks_.outdated[row])
      turn_to_goal(call, level_, walks_, row);
    const Progress progress = walks_.progress(row, trip.ticket);
    return progress == Progress::under_way ? Status::running : success_if(progress == Progress::arrived);
  }

  /// As `status`, but it succeeds only after standing for a while.
  Status status_after(const Call& call, Row row, Trip& trip, const Port& pause) const {
    constexpr std::uint32_t set = 1U << 31U;
    const Status walk = status(call, row, trip);
    if (walk != Status::success) return walk;
    const auto now = static_cast<std::uint32_t>(call.tick());
    if (trip.resumes_at == 0) {
      trip.resumes_at = (now + std::min<Tick>(call.to_ticks(pause.number(row)), set / 2 - 1)) | set;
    }
    return (now - trip.resumes_at) % set < set / 2 ? Status::success : Status::running;
  }

  /// Checks a port that names a place, if it is a literal.
  void expect_place(const Setup& setup, const Port& port) const {
    if (port && port.column() == nullptr) level_.expect_place(setup, port.text(), port.place());
  }

  /// The place that a port names. It is a fault to name one that is unknown, but not to name none.
  std::uint32_t place(const Call& call, Row row, const Port& port) const {
    const Symbol name = port.symbol(row);
    const std::uint32_t found = level_.find_place(name);
    if (found == TUMULT_NO_PLACE && name != Symbol::none) {
      fault(call, row, port.place(), join("there is no place called ", backquoted(call.text(name))));
    }
    return found;
  }

  const Walks& walks_;
  Navigation level_;
  Axes axes_;

 private:
  Place typed_at_;
  Port pace_;
  Symbol stream_;
};

/// Where the port `target` says that something is.
class Target {
 public:
  Target(const Setup& setup, const Use& use) {
    const Port port = use.port("target");
    const tumult_column* column = port.column();
    if (column != nullptr && column->type == TUMULT_ID) {
      ids_ = Read<Id>(column);
      const Table table = column->target != nullptr ? Table(column->target) : use.table();
      if (table.find("position") != nullptr) {
        find_positions(setup, table, port);
      } else {  // A plugin may yet define it.
        setup.on_connect([this, table, port](Setup& own) { find_positions(own, table, port); }, TUMULT_STAGE_COMPILE);
      }
    } else if (column != nullptr && column->type == TUMULT_F32 && column->lanes == 3) {
      positions_ = Read<Vec3>(column);
    } else if (port) {
      setup.error(port.place(), "`target` is a {column} that holds an id or a position");
    }
  }

  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;

  explicit operator bool() const { return static_cast<bool>(positions_); }

  /// Null if it is gone.
  const Vec3* of(Row row) const {
    const Row other = ids_ ? positions_.table().row(ids_[row]) : row;
    return other != no_row ? &positions_[other] : nullptr;
  }

 private:
  void find_positions(const Setup& setup, Table table, Port port) {
    const tumult_column* column = table.find("position");
    if (column != nullptr && column->type == TUMULT_F32 && column->lanes == 3) {
      positions_ = setup.read<Vec3>(std::string(table.name()), "position", port.place());
      return;
    }
    setup.error(port.place(), join("`target` is a row of ", backquoted(table.name()), ", which has no `position`",
                                   column != nullptr ? " of three numbers" : ""));
  }

  Read<Id> ids_;
  Read<Vec3> positions_;
};

/// The leaf Flee.
void add_flee(const Setup& setup, const Walks& walks);

}  // namespace tumult::movement
