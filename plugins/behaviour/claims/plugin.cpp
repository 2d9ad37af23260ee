// The plugin `claims`: its settings and its functions.
#include <algorithm>
#include <tumult/plugin.hpp>

#include "claim_kind.hpp"

namespace tumult::claims {
namespace {

class ClaimsPlugin {
 public:
  explicit ClaimsPlugin(Setup& setup) : agents_(setup), asking_(setup.part()) {
    const Value listed = setup.setting(
        {"kinds",
         "map of object",
         "The kinds of claim. An agent holds at most one of each",
         "{}",
         {{"table", "text", "Whose rows are claimed; by default the agents'", optional},
          {"places", "integer 1..64", "How many agents can hold one row at a time", "1"},
          {"count", "expression", "How many of that row's places are open; by default all", optional},
          {"cost", "expression",
           "Of agents who ask at once for the row `claimed`, the lowest wins; by default the nearest", optional}}});
    setup.name_set("claim");
    for (const Value config : listed) setup.name("claim", config.key());
    add_node(setup.part(), kinds_);
    add_functions();
    setup.on_connect([this, listed](Setup& own) { link(own, listed); }, TUMULT_STAGE_LINK);
    setup.on_connect(
        [this](Setup&) {
          for (ClaimKind* kind : kinds_) kind->add_systems();
        },
        TUMULT_STAGE_COMPILE);
  }

 private:
  void link(const Setup& setup, Value listed) {
    for (const Value config : listed) {
      const Table table = config["table"] ? setup.find_table(config["table"].text()) : agents_.table;
      if (!table) {
        setup.rows_of(std::string(config["table"].text()), config["table"].place());
        continue;
      }
      kinds_.emplace_back(&setup.keep<ClaimKind>(setup, config, table))->let_read(asking_);
    }
  }

  void add_functions() const {
    const auto naming = [](std::size_t argument) {
      return [argument](const Context& context, Place place, const char* const* texts) {
        if (texts[argument] != nullptr) context.expect_name("claim", texts[argument], place);
      };
    };
    provide_function<bool, Symbol>(
        asking_,
        {"holds", "Whether the agent holds a claim of that kind", std::string(agents_.table.name()), "", naming(0)},
        [this](Call&, std::span<const Row> rows, bool* results, const Symbol* names) {
          for (std::size_t at = 0; at < rows.size(); ++at) {
            const ClaimKind* kind = find_kind(kinds_, names[at]);
            results[at] = kind != nullptr && kind->holds(rows[at]);
          }
        });
    const auto count = [&](const char* name, const char* help, bool free) {
      provide_function<double, Id, Symbol>(
          asking_, {name, help, "", "", naming(1)},
          [this, free](Call&, std::span<const Row> rows, double* results, const Id* targets, const Symbol* names) {
            for (std::size_t at = 0; at < rows.size(); ++at) {
              const ClaimKind* kind = find_kind(kinds_, names[at]);
              const Row row = kind != nullptr ? kind->table.row(targets[at]) : no_row;
              const auto places =
                  row != no_row ? kind->places.read().lanes(row).first(kind->open(row)) : std::span<const Id>();
              results[at] = static_cast<double>(std::count_if(
                  places.begin(), places.end(), [free](Id agent) { return (agent == Id::none) == free; }));
            }
          });
    };
    count("holders", "How many agents hold a row, by a kind of claim", false);
    count("free_places", "How many more could", true);
  }

  Agents agents_;
  Setup asking_;
  ClaimKinds kinds_;
};

}  // namespace
}  // namespace tumult::claims

TUMULT_PLUGIN("claims", tumult::claims::ClaimsPlugin,
              "Rows with a few places that agents take turns to hold, such as attack tokens and cover",
              "agents expressions")
