// The plugin `needs`: its parts put together, its interface, its functions and its part of the inspector.
#include <bit>
#include <tumult/plugin.hpp>

#include "leaves.hpp"
#include "settling.hpp"

namespace needs {
namespace {

using tumult::Json;

/// The interface for other plugins.
class Service {
 public:
  Service(Setup& setup, const Model& model) : model_(model) {
    for (const Need& need : model.levels.all) listed_.push_back({need.level.raw(), need.limit, need.trigger});
    setup.provide(TUMULT_NEEDS_SERVICE, "needs", &functions, this);
  }
  void connect(Setup& setup) { rates_.emplace(setup, model_.levels, model_.agents); }

 private:
  static const tumult_need* need_at(void* self, std::uint32_t index) {
    const std::vector<tumult_need>& listed = static_cast<Service*>(self)->listed_;
    return index < listed.size() ? &listed[index] : nullptr;
  }
  static tumult_status catch_up(void* self, tumult_call* call, const Row* rows, std::uint64_t count,
                                const double* seconds) {
    return tumult::guard(call, [&] {
      static_cast<Service*>(self)->rates_->catch_up(Call(call), {rows, count}, seconds);
    });
  }
  static constexpr tumult_needs_service functions{sizeof(tumult_needs_service), need_at, catch_up};

  const Model& model_;
  std::vector<tumult_need> listed_;
  std::optional<Rates> rates_;
};

const Need& need_called(const Model& model, const Call& call, Symbol name) {
  const Need* need = model.levels.find(name);
  if (need == nullptr) throw tumult::Error(tumult::join("there is no need called '", call.text(name), "'"));
  return *need;
}

// A need stays wanted while it is being met, or a tree that asks in every tick would leave a meal after one bite.
void add_functions(const Setup& setup, const Model& model) {
  const std::string table(model.agents.table.name());
  const auto check = [&model](const tumult::Context& context, tumult::Place typed_at, const char* const* texts) {
    if (texts[0] != nullptr) model.levels.expect(context, texts[0], typed_at);
  };
  auto& scratch = setup.keep<tumult::PerWorker<std::vector<NeedSet>>>(setup);
  const auto triggered = [&model, &scratch](const Call& call, Rows rows) -> const std::vector<NeedSet>& {
    model.levels.triggered(rows, scratch[call]);
    return scratch[call];
  };
  const tumult::Read<Symbol> meeting = model.claims.meeting;
  model.levels.let_read(setup);
  setup.reads(meeting);

  tumult::provide_function<bool, Symbol>(
      setup, {"wants", "Whether a need has reached its trigger, or is being met", table, {}, check},
      [&model, triggered, meeting](Call& call, Rows rows, bool* results, const Symbol* names) {
        const std::vector<NeedSet>& sets = triggered(call, rows);
        for (std::size_t at = 0; at < rows.size(); ++at) {
          results[at] =
              (sets[at] & model.levels.bit(need_called(model, call, names[at]))) != 0 || meeting[rows[at]] == names[at];
        }
      });
  tumult::provide_function<Symbol>(
      setup, {"most_wanted", "The need that is being met, or else the first to have reached its trigger, or ''", table},
      [&model, triggered, meeting](Call& call, Rows rows, Symbol* results) {
        const std::vector<NeedSet>& sets = triggered(call, rows);
        for (std::size_t at = 0; at < rows.size(); ++at) {
          results[at] = meeting[rows[at]];
          if (results[at] == Symbol::none && sets[at] != 0)
            results[at] = model.levels.all[std::countr_zero(sets[at])].name;
        }
      });
  tumult::provide_function<double, Symbol>(
      setup, {"trigger_of", "A need's trigger, as the agent's needs have lowered it", table, {}, check},
      [&model](Call& call, Rows rows, double* results, const Symbol* names) {
        for (std::size_t at = 0; at < rows.size(); ++at) {
          results[at] = need_called(model, call, names[at]).trigger * model.levels.trigger_scale(rows[at]);
        }
      });
}

std::string doing(const Model& model, const Call& call, Row row) {
  const Claims& claims = model.claims;
  const Row spot = model.spots.table.row(claims.spot.read()[row]);
  const std::uint8_t stage = claims.stage.read()[row];
  if (spot == tumult::no_row || stage == unclaimed || stage > in_use) return {};
  const bool assists = claims.assisting.read()[row];
  const bool waits = !assists && model.spots.wants_help.read()[spot] && !model.spots.helped.read()[spot];
  const char* verb = stage != in_use ? "Going to" : assists ? "Assisting at" : waits ? "Waiting for help at" : "Using";
  const Symbol need = claims.meeting.read()[row];
  return tumult::join(verb, " the ", call.text(model.spots.kind.read()[spot]), need != Symbol::none ? ", for " : "",
                      call.text(need));
}

void inspect(const Model& model, const Call& call, Row row, Json& out) {
  if (const std::string text = doing(model, call, row); !text.empty()) out.field("text", text);
  out.array("bars", [&] {
    for (const Need& need : model.levels.all) {
      const float level = need.level.read()[row];
      const float trigger = need.trigger * model.levels.trigger_scale(row);
      out.object([&] {
        out.field("label", need.config.key()).field("value", level).field("max", need.limit).field("mark", trigger);
        out.field("colour", level >= need.limit ? "red" : level >= trigger ? "amber" : "green");
      });
    }
  });
}

void add_views(const Setup& setup, const Model& model) {
  setup.query({"needs.inspect",
               "An agent's needs and their triggers, and the spot that it has",
               {{"id", "any", "Its id or its name"}}},
              [&model](Call& call, Value params, Json& out) {
                const Row row = model.agents.row_given(params["id"]);
                out.object([&] { inspect(model, call, row, out); });
              });
  setup.view([&](Json& view) {
    view.field("kind", "panel").field("name", "Needs").field("table", model.agents.table.name());
    view.field("command", "needs.inspect");
  });
  if (model.spots.kinds.empty()) return;
  setup.view([](Json& view) {
    view.field("kind", "dots").field("name", "spots").field("table", "spots").field("position", "position");
    view.field("colour", "kind").field("shown", "open").field("fixture", true);
  });
}

struct NeedsPlugin {
  explicit NeedsPlugin(Setup& setup) : model(setup) {
    auto& living = setup.part().make<Living>(model);
    auto& chooser = setup.part().make<Chooser>(model);
    setup.part().make<Settling>(model, living, chooser);
    setup.part().make<Service>(model);
    add_leaves(setup, model, chooser);
    add_functions(setup.part(), model);
    add_views(setup, model);
  }

  Model model;
};

}  // namespace
}  // namespace needs

TUMULT_PLUGIN("needs", needs::NeedsPlugin, "Needs that rise, and spots that agents claim to meet them", "agents tables")
