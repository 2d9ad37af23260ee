// The plugin `movement`: its interface for other plugins, its commands and its function.
#include <tumult/plugin.hpp>
#include <tumult/services/expressions.hpp>
#include <tumult/services/navigation.hpp>

#include "walks.hpp"

namespace tumult::movement {
namespace {

template <class Each>
tumult_status for_each_walk(void* self, tumult_call* call, std::uint64_t count, Each each) {
  return guard(call, [&] {
    for (std::uint64_t index = 0; index < count; ++index) each(*static_cast<const Walks*>(self), index);
  });
}

tumult_status serve_go(void* self, tumult_call* call, const Row* rows, std::uint64_t count, const tumult_walk* wanted,
                       Ticket* tickets) {
  return for_each_walk(self, call, count, [&](const Walks& walks, std::uint64_t at) {
    tickets[at] = walks.go(rows[at], {std::to_array(wanted[at].to), wanted[at].within, wanted[at].pace});
  });
}

tumult_status serve_progress(void* self, tumult_call* call, const Row* rows, std::uint64_t count, const Ticket* tickets,
                             std::uint8_t* progress) {
  return for_each_walk(self, call, count, [&](const Walks& walks, std::uint64_t at) {
    progress[at] = static_cast<std::uint8_t>(walks.progress(rows[at], tickets[at]));
  });
}

tumult_status serve_stop(void* self, tumult_call* call, const Row* rows, std::uint64_t count, const Ticket* tickets) {
  return for_each_walk(self, call, count,
                       [&](const Walks& walks, std::uint64_t at) { walks.stop(rows[at], tickets[at]); });
}

constexpr tumult_movement_service movement_functions{sizeof(tumult_movement_service), serve_go, serve_progress,
                                                     serve_stop};

class MovementPlugin {
 public:
  explicit MovementPlugin(Setup& setup) : walks_(setup.part()), axes_(setup) {
    Setup(walks_.scope()).provide(TUMULT_MOVEMENT_SERVICE, "movement", &movement_functions, &walks_);
    add_walking(setup, walks_);
    add_leaves(setup, walks_);
    add_commands(setup);
    add_function(setup.part());
  }

  void connect(Setup& setup) { level_ = Navigation(setup); }

 private:
  void add_commands(const Setup& setup) const {
    setup.inherit(walks_.scope());
    const Field agent{"agent", walks_.agents.row_type, "Its id or its name"};
    setup.command(
        {"movement.go",
         "Sends an agent walking, in place of any walk that it is on",
         {agent,
          {"to", "name of place or list of number", "A place, or a position in metres"},
          {"within", "number 0..1000000", "How near is near enough, in metres", "0"},
          {"pace", "number 0..1000", "Multiplies its speed", "1"}}},
        [this](Call& call, Value params, Json&) {
          const Row row = walks_.agents.table.row(params["agent"].id());
          const auto to = position_given(call, params["to"]);
          const Goal goal = params["to"].is_text() ? Goal{Goal::middle_of_place, symbol(params["to"].text())} : Goal{};
          if (to) walks_.go(row, {*to, params["within"].real(), params["pace"].real()}, goal);
        });
    setup.command({"movement.stop", "Stops an agent where it stands", {agent}},
                  [this](Call&, Value params, Json&) { walks_.stop(walks_.agents.table.row(params["agent"].id())); });
  }

  void add_function(const Setup& setup) const {
    setup.reads_own(walks_.state, walks_.ticket);
    provide_function<bool>(
        setup, {"walking", "Whether the agent is on its way somewhere", std::string(walks_.agents.table.name())},
        [this](Call&, std::span<const Row> rows, bool* results) {
          for (const Row row : rows)
            *results++ = walks_.progress(row, walks_.ticket.read()[row]) == Progress::under_way;
        });
  }

  std::optional<Vec3> position_given(const Call& call, Value given) const {
    if (is_position(given)) return axes_.position_given(given);
    if (!given.is_text()) throw Error("`to` is neither a place nor a position");
    const std::uint32_t place = level_.expect_place(call, given.text(), given.place());
    return place != TUMULT_NO_PLACE ? std::optional(level_.centre(place)) : std::nullopt;
  }

  Walks walks_;
  Axes axes_;
  Navigation level_;
};

}  // namespace
}  // namespace tumult::movement

TUMULT_PLUGIN("movement", tumult::movement::MovementPlugin,
              "Walks agents along paths, or straight with no level, and keeps them out of each other", "agents queries")
