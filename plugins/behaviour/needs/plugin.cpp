// The plugin `needs`: its parts put together, its interface, its functions and its part of the inspector.
#include <bit>
#include <tumult/plugin.hpp>

#include "catch_up.hpp"

namespace tumult::needs {
namespace {

/// The interface for other plugins.
class NeedsService {
 public:
  NeedsService(Setup& setup, const NeedsState& state, CatchUp& catch_up) : catch_up_(catch_up) {
    setup.inherit(catch_up.scope());
    for (const Need& need : state.levels.all) listed_.push_back({need.level.raw(), need.limit, need.trigger});
    setup.provide(TUMULT_NEEDS_SERVICE, "needs", &functions, this);
  }

 private:
  static const tumult_need* need_at(void* self, std::uint32_t index) {
    const std::vector<tumult_need>& listed = static_cast<NeedsService*>(self)->listed_;
    return index < listed.size() ? &listed[index] : nullptr;
  }
  static tumult_status catch_up(void* self, tumult_call* call, const Row* rows, std::uint64_t count,
                                const double* seconds) {
    return guard(call, [&] {
      static_cast<NeedsService*>(self)->catch_up_.out_of_sight(Call(call), {rows, count}, seconds);
    });
  }
  static tumult_status leave_sight(void* self, tumult_call* call, Row row) {
    return guard(call, [&] { static_cast<NeedsService*>(self)->catch_up_.leave_sight(Call(call), row); });
  }
  static constexpr tumult_needs_service functions{sizeof(tumult_needs_service), need_at, catch_up, leave_sight};

  CatchUp& catch_up_;
  std::vector<tumult_need> listed_;
};

// A need stays wanted while it is being met, or a tree that asks in every tick would leave a meal after one bite.
void add_functions(const Setup& setup, const NeedsState& state) {
  const std::string table(state.agents.table.name());
  const auto check = [&state](const Context& context, Place typed_at, const char* const* texts) {
    if (texts[0] != nullptr) state.levels.expect(context, texts[0], typed_at);
  };
  const auto need_called = [&state, place = setup.config().place()](const Call& call, Row row, Symbol name) {
    const Need* need = state.levels.find(name);
    if (need == nullptr) state.report_unknown(call, place, row, "need", name);
    return need;
  };
  auto& scratch = setup.keep<PerWorker<std::vector<NeedSet>>>(setup);
  const auto triggered = [&state, &scratch](const Call& call, Rows rows) -> const std::vector<NeedSet>& {
    state.levels.triggered(rows, scratch[call]);
    return scratch[call];
  };
  const Read<Symbol> meeting = state.claims.meeting;
  state.levels.let_read(setup);
  setup.reads_own(meeting);

  provide_function<bool, Symbol>(
      setup, {"wants", "Whether a need has reached its trigger, or is being met", table, {}, check},
      [&state, triggered, meeting, need_called](Call& call, Rows rows, bool* results, const Symbol* names) {
        const std::vector<NeedSet>& sets = triggered(call, rows);
        for (std::size_t at = 0; at < rows.size(); ++at) {
          const Need* need = need_called(call, rows[at], names[at]);
          results[at] =
              need != nullptr && ((sets[at] & state.levels.bit(*need)) != 0 || meeting[rows[at]] == names[at]);
        }
      });
  provide_function<Symbol>(
      setup,
      {"most_wanted",
       "An urgent need, or else the one being met, or else the first at its trigger, or ''",
       table,
       {},
       {},
       "need"},
      [&state, triggered, meeting](Call& call, Rows rows, Symbol* results) {
        const std::vector<NeedSet>& sets = triggered(call, rows);
        for (std::size_t at = 0; at < rows.size(); ++at) {
          const Need* met = state.levels.find(meeting[rows[at]]);
          const NeedSet urgent = met != nullptr ? state.levels.greater_than(*met, rows[at]) & state.spots.meets
                                                : state.levels.urgent(rows[at]);
          const NeedSet first_of = urgent != 0 || met != nullptr ? urgent : sets[at];
          results[at] = first_of != 0 ? state.levels.all[std::countr_zero(first_of)].name : meeting[rows[at]];
        }
      });
  provide_function<double, Symbol>(
      setup, {"trigger_of", "A need's trigger, as the agent's needs have lowered it", table, {}, check},
      [&state, need_called](Call& call, Rows rows, double* results, const Symbol* names) {
        for (std::size_t at = 0; at < rows.size(); ++at) {
          const Need* need = need_called(call, rows[at], names[at]);
          results[at] = need != nullptr ? need->trigger * state.levels.trigger_scale(rows[at]) : 0;
        }
      });
}

std::string doing(const NeedsState& state, const Call& call, Row row) {
  const SpotClaims& claims = state.claims;
  const Row spot = state.spots.table.row(claims.spot.read()[row]);
  const ClaimStage stage = claims.stage(row);
  if (spot == no_row || stage == unclaimed || stage > in_use) return {};
  const bool assists = claims.assisting.read()[row];
  const bool waits = !assists && state.spots.wants_help.read()[spot] && !state.spots.helped.read()[spot];
  const char* verb = stage != in_use ? "Going to" : assists ? "Assisting at" : waits ? "Waiting for help at" : "Using";
  const Symbol need = claims.meeting.read()[row];
  return join(verb, " the ", call.text(state.spots.kind.read()[spot]), need != Symbol::none ? ", for " : "",
              call.text(need));
}

void inspect(const NeedsState& state, const Call& call, Row row, Json& out) {
  if (const std::string text = doing(state, call, row); !text.empty()) out.field("text", text);
  out.array("bars", [&] {
    for (const Need& need : state.levels.all) {
      const float level = need.level.read()[row];
      const float trigger = need.trigger * state.levels.trigger_scale(row);
      out.object([&] {
        out.field("label", need.config.key()).field("value", level).field("max", need.limit).field("mark", trigger);
        out.field("colour", level >= need.limit ? "red" : level >= trigger ? "amber" : "green");
      });
    }
  });
}

void add_views(const Setup& setup, const NeedsState& state) {
  setup.query({"needs.inspect",
               "An agent's needs and their triggers, and the spot that it has",
               {{"id", state.agents.row_type, "Its id or its name"}}},
              [&state](Call& call, Value params, Json& out) {
                const Row row = state.agents.table.row(params["id"].id());
                out.object([&] { inspect(state, call, row, out); });
              });
  setup.view([&](Json& view) {
    view.field("kind", "panel").field("name", "Needs").field("table", state.agents.table.name());
    view.field("command", "needs.inspect");
  });
  if (state.spots.kinds.empty()) return;
  setup.view([](Json& view) {
    view.field("kind", "dots").field("name", "spots").field("table", "spots").field("position", "position");
    view.field("colour", "kind").field("shown", "open").field("fixture", true);
  });
}

struct NeedsPlugin {
  explicit NeedsPlugin(Setup& setup) : state(setup) {
    auto& update = setup.part().make<NeedUpdate>(state);
    auto& finder = setup.part().make<SpotFinder>(state);
    auto& resolver = setup.part().make<ClaimResolver>(state, update, finder);
    setup.part().make<NeedsService>(state, setup.part().make<CatchUp>(state, finder, resolver));
    add_leaves(setup, finder);
    add_functions(setup.part(), state);
    add_views(setup, state);
  }

  NeedsState state;
};

}  // namespace
}  // namespace tumult::needs

TUMULT_PLUGIN("needs", tumult::needs::NeedsPlugin, "Needs that rise, and spots that agents claim to meet them",
              "agents queries tables")
