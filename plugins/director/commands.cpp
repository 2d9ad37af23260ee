// What a game or an admin may tell a director, and ask it.
#include "director.hpp"
#include "planner/lessons.hpp"

namespace tumult::director {
namespace {

Field mode_parameter() { return {"mode", "name of mode", "The mode whose stories to tell", optional}; }

}  // namespace

void Director::add_reports(const Setup& setup) {
  setup.command(
      {"director.measure",
       "Reports the game's own metrics; each holds until it is next reported, or adds to a meter",
       {{"chaos", "map of number", "Metrics that come `from: host`", "{}"},
        {"players", "number 0..", "How many are playing", optional},
        Directors::parameter()}},
      [this](Call& call, Value params, Json&) {
        const Row row = directors_.addressed(params);
        if (settings_.has_stand_in() && params["chaos"].size() > 0) {
          throw Error("a stand-in world is making up the measurements: turn `stand_in` off to report real ones");
        }
        std::vector<std::pair<std::uint32_t, double>> readings;
        for (const Value given : params["chaos"]) {
          const auto metric = find_metric(Setup(call.scope()), given.key(), given.key_place());
          if (!metric) return;
          if (metrics_[*metric].from_game)
            throw Error(join(backquoted(given.key()), " is measured by the game's own plugin, so it takes no reports"));
          if (!metrics_[*metric].from_host) throw Error(join(backquoted(given.key()), " does not come `from: host`"));
          readings.emplace_back(*metric, given.number());
        }
        for (const auto& [metric, amount] : readings) metrics_.report(call, row, metric, amount);
        if (!params["players"]) return;
        directors_.players[row] = params["players"].number();
        directors_.players_reported[row] = true;
      });
  setup.command({"director.new_round",
                 "Starts the clock, story, gap, history and measurements afresh; what was learned stays",
                 {mode_parameter(), Directors::parameter()}},
                [this](Call& call, Value params, Json&) {
                  const Row row = directors_.addressed(params);
                  call.checkpoint();
                  if (params["mode"]) directors_.mode[row] = call.intern(params["mode"].text());
                  begin_round(call, row);
                });
}

void Director::add_orders(const Setup& setup) {
  setup.command({"director.suspend",
                 "Keeps a director from starting events, and holds their warnings; it still measures, learns and "
                 "follows the story",
                 {{"for", "duration 0..", "How long; by default until `director.resume` or a new round", optional},
                  Directors::parameter()}},
                [this](Call& call, Value params, Json& result) {
                  const Tick until = params["for"] ? call.tick() + call.to_ticks(params["for"].number()) : TUMULT_NEVER;
                  result.object([&] { result.field("text", suspend(call, directors_.addressed(params), until)); });
                });
  setup.command({"director.resume", "Ends a suspension", {Directors::parameter()}}, [this](Call& call, Value params,
                                                                                           Json& result) {
    const Row row = directors_.addressed(params);
    const bool suspended = call.tick() < directors_.suspended_until[row];
    result.object([&] { result.field("text", suspended ? suspend(call, row, 0) : "The director was not suspended"); });
  });
  setup.command(
      {"director.add", "Adds a director, whose round begins now", {{"name", "text", "Its name"}, mode_parameter()}},
      [this](Call& call, Value params, Json& result) {
        const std::string_view name = params["name"].text();
        if (name.empty() || directors_.by_name.find(symbol(name)) != no_row) throw Error("it needs a name of its own");
        if (directors_.table.rows() >= most_directors) {
          throw Error(join("there may be at most ", std::to_string(most_directors), " directors"));
        }
        const Row row = add(call, name, (params["mode"] ? params["mode"] : settings_.common.mode).text());
        result.object([&] { result.field("id", directors_.table.id(row)); });
      });
  setup.command({"director.remove",
                 "Ends the events of a director that `directors` does not name, and removes it",
                 {{"director", "row of directors", "Which director"}}},
                [this](Call& call, Value params, Json&) {
                  const Row row = directors_.addressed(params);
                  if (directors_.table.rows() == 1 || &settings_.pacing(directors_.name[row]) != &settings_.common) {
                    throw Error("the only director, or one that the scenario names, stays: suspend it instead");
                  }
                  call.remove(directors_.table, directors_.table.id(row));
                });
}

void Director::add_questions(const Setup& setup) {
  setup.query({"director.why_not",
               "Says what keeps an event from being chosen now, going by the latest measurement",
               {{"event", "name of event", "Which event"}, Directors::parameter()}},
              [this](Call& call, Value params, Json& result) {
                explain(call, directors_.addressed(params), *candidates_.find(symbol(params["event"].text())), result);
              });
  setup.query({"director.learned",
               "What a director has learned of each event, and under `content` the same as a file to include",
               {Directors::parameter()}},
              [this](Call& call, Value params, Json& result) {
                write_lessons(call, context_, learner_, directors_.table.id(directors_.addressed(params)), result);
              });
}

void Director::explain(const Call& call, Row row, std::uint32_t event, Json& result) {
  recall(call, row);
  look_ahead(call);
  decide(call, false);
  std::string why;
  const Refusal refused = decision_.ratings[event].refused;
  if (refused != nullptr) {
    why = records_.refusal(call, decision_, event);
  } else if (const char* held = hold(call)) {
    why = held;
  } else if (!gap_passed(call.tick(), decision_.overdue.empty() ? directors_.gap_share.read()[row] : 0)) {
    why = "the gap since the last event has not passed";
  } else if (decision_.lottery) {
    why = "only luck: it is in the lottery";
  } else if (candidates_[event].harmless() && decision_.chosen != event) {
    why = "only luck: it declares no chaos, so it waits for its turn by weight";
  } else if (!decision_.chosen) {
    why = "waiting scores better";
  } else if (decision_.chosen != event) {
    why = join(backquoted(call.text(candidates_[*decision_.chosen].key())), " is preferred");
  } else {
    why = settings_.measure_only ? "the director only measures" : "nothing: it would be chosen now";
  }
  result.object([&] {
    records_.write_candidate(call, result, decision_, event);
    if (!decision_.lottery) result.field("idle_score", decision_.idle_score);
    result.field("possible", refused == nullptr || refused->essential == 0).field("why", why);
    result.field("text", join("What holds ", call.text(candidates_[event].key()), " back: ", why));
  });
}

}  // namespace tumult::director
