// Words and publishes measurements, beats and decisions.
#include "records.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace tumult::director {
namespace {

constexpr const char* stand_in_notice =
    "The measurements come from a stand-in world, which answers events with their declared or learned effects plus "
    "noise. They are not from the game.";

std::string rounded(double amount) {
  return Json().value(std::abs(amount) >= 10 ? std::round(amount) : std::round(amount * 100) / 100).text();
}

std::string in_words(const Band& band) {
  if (band.low == band.high) return rounded(band.low);
  if (band.low == -math::infinity) return "at most " + rounded(band.high);
  return band.high == math::infinity ? "at least " + rounded(band.low)
                                     : rounded(band.low) + " to " + rounded(band.high);
}

Field measured_field() {
  return {"measured", "map of any", "Each metric; null if the game has not reported it in this round"};
}
Field goal_field() {
  return {"goal", "map of any", "For each of the goal's metrics a number, or [low, high] with null for an open end"};
}
Field stale_field() { return {"stale", "list of text", "The game's metrics that are not being reported"}; }
Field sentence_field() { return {"text", "text", "The same as a sentence"}; }
Field detail_field() { return {"detail", "bool", "True if it is too ordinary for a log", optional}; }

/// The metric whose miss of a goal the event's declared chaos does most to mend, and by how much.
std::pair<std::uint32_t, double> best_mended(const DecisionContext& context, const Decision& decision,
                                             const std::vector<Band>& goal) {
  std::pair<std::uint32_t, double> best{0, 0};
  for (std::uint32_t metric = 0; metric < context.metrics.size(); ++metric) {
    const double scale = context.metrics[metric].scale;
    const double pull =
        -goal[metric].miss(decision.measured[metric]) * context.candidates[*decision.chosen].declared[metric];
    if (pull / (scale * scale) > best.second) best = {metric, pull / (scale * scale)};
  }
  return best;
}

/// Who is speaking, where there are several.
std::string speaker(const Call& call, const DirectorTable& directors, Row row) {
  return directors.table.rows() > 1 ? join("[", directors.called(call, row), "] ") : "";
}

}  // namespace

DirectorRecords::DirectorRecords(const Setup& setup, const DecisionContext& context)
    : context_(context),
      measurement_(setup.topic("director.measurement", "A director has measured",
                               {Directors::field(),
                                measured_field(),
                                goal_field(),
                                stale_field(),
                                {"players", "number", "How many are playing"},
                                {"credits", "number", "What it can spend, if it has a budget", optional},
                                sentence_field()})),
      beat_(setup.topic("story.beat", "A beat begins",
                        {Directors::field(),
                         {"story", "name of story", "The story"},
                         {"beat", "name of beat", "The beat"},
                         goal_field(),
                         sentence_field()})),
      decision_(setup.topic(
          "director.decision", "A director that was free to act has chosen an event, or to wait",
          {Directors::field(),
           measured_field(),
           goal_field(),
           {"policy", "text", "How it chose"},
           {"why", "text", "Why that event won, or why none did"},
           {"chosen", "name of event", "The event, or null", optional},
           {"would_choose", "name of event", "The event that `measure_only` kept it from starting", optional},
           {"score_is", "one of cost|chance", "What the candidates' scores are"},
           {"idle_score", "number", "The score of starting nothing; absent in a lottery", optional},
           {"candidates", "list of any",
            "Each `event`, the winner and then the best, with its `score` (a cost; in a lottery, its chance) or why it "
            "was `refused`, "
            "and "
            "that as one word, its `reason`"},
           {"plan", "list of any", "Each `event` that `planner` has in mind, and `in` how many seconds", optional},
           detail_field(),
           sentence_field()})),
      staleness_(setup.topic("director.stale", "The game has stopped reporting, or has begun again",
                             {Directors::field(), stale_field(), sentence_field()})),
      silence_(setup.topic("director.silence", "A director has long been free to act, and has started nothing",
                           {Directors::field(),
                            {"reasons", "map of integer", "How many events are held back for each `reason`"},
                            sentence_field()})),
      suspension_(setup.topic("director.suspension", "A director is suspended, or resumes",
                              {Directors::field(), {"suspended", "bool", "Whether it now is"}, sentence_field()})),
      round_(setup.topic("director.round", "A round's first measurement is about to be taken",
                         {Directors::field(),
                          {"mode", "name of mode", "Its mode, if any"},
                          {"stand_in", "bool", "Whether the measurements are made up"},
                          detail_field(),
                          sentence_field()})) {}

void DirectorRecords::add_views(const Setup& setup) const {
  const auto view_of = [&](const char* kind, const char* name, const char* topic, const auto& rest) {
    setup.view([&](Json& view) { rest(view.field("kind", kind).field("name", name).field("topic", topic)); });
  };
  view_of("series", "Chaos", "director.measurement",
          [](Json& view) { view.field("values", "measured").field("goal", "goal").field("group", "director"); });
  view_of("detail", "director.measurement", "director.measurement", [](Json&) {});
  view_of("bands", "Beats", "story.beat", [](Json& view) { view.field("label", "beat").field("group", "director"); });
  view_of("decisions", "Decisions", "director.decision", [](Json& view) {
    view.field("label", "event")
        .field("group", "director")
        .field("best", "low")
        .key("durations")
        .list(std::array{"opens_in", "in"});
  });
  setup.view([&](Json& view) {
    view.field("kind", "flag").field("name", "Suspended").field("table", "directors");
    view.field("column", context_.directors.suspended.raw()->name);
  });
  view_of("coverage", "Events", "event.start", [&](Json& view) {
    view.field("label", "event").array("names", [&] {
      for (const Candidate& candidate : context_.candidates.all()) view.value(setup.text(candidate.key()));
    });
  });
  view_of("coverage", "Beats", "story.beat", [&](Json& view) {
    view.field("label", "beat").array("names", [&] {
      for (const ExpectedBeat& beat : context_.stories.beats()) view.value(setup.text(beat.name));
    });
  });
  for (const auto& action : {std::pair("Suspend", "director.suspend"), std::pair("Resume", "director.resume")}) {
    setup.view([&](Json& view) {
      view.field("kind", "action")
          .field("name", action.first)
          .field("command", action.second)
          .field("group", "Director");
    });
  }
  if (!context_.settings.has_stand_in()) return;
  setup.view(
      [](Json& view) { view.field("kind", "notice").field("name", "Stand-in world").field("help", stand_in_notice); });
}

void DirectorRecords::write_goal(Json& out, const Decision& decision) const {
  out.object("goal", [&] {
    for (std::uint32_t metric = 0; metric < context_.metrics.size(); ++metric) {
      const Band& band = decision.goal[metric];
      if (!band.wanted) continue;
      out.key(context_.metrics[metric].name);
      band.low == band.high ? out.value(band.low) : out.list(std::array{band.low, band.high});
    }
  });
}

void DirectorRecords::write_situation(const Call& call, Json& out, const Decision& decision) const {
  out.field("director", context_.directors.called(call, decision.row)).object("measured", [&] {
    for (std::uint32_t metric = 0; metric < context_.metrics.size(); ++metric) {
      out.key(context_.metrics[metric].name);
      decision.known[metric] ? out.value(decision.measured[metric]) : out.value(nullptr);
    }
  });
  write_goal(out, decision);
}

void DirectorRecords::write_stale(Json& out, const Decision& decision) const {
  out.array("stale", [&] {
    for (const std::uint32_t metric : decision.stale) out.value(context_.metrics[metric].name);
  });
}

std::string DirectorRecords::refusal(const Call& call, const Decision& decision, std::uint32_t event) const {
  const Refusal why = decision.ratings[event].refused;
  const Candidate& candidate = context_.candidates[event];
  const double least = candidate.smallest(decision.gates[event].magnitude);
  if (why == &refusals::credits) {
    return join(why->text, ": ", rounded(decision.purse->credits), ", and it needs ", rounded(least * candidate.cost));
  }
  if (why == &refusals::cap) {
    return join(why->text, ": there is room for ", rounded(std::max(0.0, decision.room)), ", and it adds ",
                rounded(least * candidate.living));
  }
  if (why != &refusals::limit) return context_.candidates.explain(call, decision.director, event, why);
  std::string text = why->text;
  for (std::uint32_t metric = 0; metric < context_.metrics.size(); ++metric) {
    const MetricDefinition& definition = context_.metrics[metric];
    if (definition.limit == math::infinity || context_.candidates[event].declared[metric] <= 0) continue;
    text += join("; ", definition.name, " is ", rounded(decision.measured[metric]), ", and its limit is ",
                 rounded(definition.limit));
  }
  return text;
}

void DirectorRecords::write_candidate(const Call& call, Json& out, const Decision& decision,
                                      std::uint32_t event) const {
  const Rating& rating = decision.ratings[event];
  const Gate& gate = decision.gates[event];
  out.field("event", call.text(context_.candidates[event].key()));
  if (rating.refused == nullptr) out.field("score", rating.score);
  if (rating.refused != nullptr)
    out.field("refused", refusal(call, decision, event)).field("reason", rating.refused->reason);
  if (gate.shut != nullptr && gate.opens < TUMULT_NEVER)
    out.field("opens_in", call.to_seconds(gate.opens - call.tick()));
}

std::string DirectorRecords::describe_goal(const Decision& decision) const {
  std::string text;
  for (std::uint32_t metric = 0; metric < context_.metrics.size(); ++metric) {
    if (!decision.goal[metric].wanted) continue;
    text += join(text.empty() ? ", aiming for " : ", ", context_.metrics[metric].name, " ",
                 in_words(decision.goal[metric]));
  }
  return text;
}

std::string DirectorRecords::explain(const Call& call, const Decision& decision) const {
  std::optional<std::uint32_t> best;
  for (std::uint32_t event = 0; event < decision.ratings.size(); ++event) {
    const Rating& rating = decision.ratings[event];
    if (rating.refused == nullptr && (!best || rating.score < decision.ratings[*best].score)) best = event;
  }
  const auto name = [&](std::uint32_t event) { return call.text(context_.candidates[event].key()); };
  if (!best) return decision.ratings.empty() ? "there are no events" : "every event is refused";
  if (!decision.chosen) {
    if (decision.plan.empty()) return "no event scores better than waiting";
    const Planned& next = decision.plan.front();
    return join("it is better to wait, and to send ", name(next.event), " in ",
                rounded(call.to_seconds(next.tick - call.tick())), " s");
  }
  if (!decision.overdue.empty()) return join(backquoted(decision.overdue), " is overdue");
  if (decision.follow_up) return "an earlier event asked for it as its follow-up";
  if (decision.by_turn) return "it declares no chaos, and its turn by weight has come";
  if (decision.lottery) return "it won the lottery";
  const double score = decision.ratings[*decision.chosen].score;
  if (score <= std::min(decision.ratings[*best].score, decision.idle_score)) return purpose(call, decision);
  const std::string_view better = decision.ratings[*best].score < decision.idle_score ? name(*best) : "waiting";
  return join(purpose(call, decision), "; ", better, " scored better, but ",
              decision.pacing->policy == Policy::greedy ? "`pick_from` draws among the best few"
                                                        : "`variety` favours this in this round");
}

std::string DirectorRecords::purpose(const Call& call, const Decision& decision) const {
  std::vector<Band> goal;
  for (const ExpectedBeat& beat : context_.stories.beats()) {
    context_.stories.goal_at(std::max(0.0, beat.from), goal);
    const auto [metric, pull] = best_mended(context_, decision, goal);
    if (pull == 0) continue;
    return join(context_.metrics[metric].name, " is ", rounded(decision.measured[metric]), " and ",
                beat.from > 0 ? "the coming " : "", call.text(beat.name), " wants ", in_words(goal[metric]));
  }
  return "it is expected to do best over the coming beats";
}

void DirectorRecords::measurement(const Call& call, const Decision& decision) const {
  measurement_.emit(call, [&](Json& out) {
    write_situation(call, out, decision);
    write_stale(out, decision);
    out.field("players", context_.directors.players[decision.row]);
    if (decision.pacing->budget) out.field("credits", context_.directors.credits[decision.row]);
    std::string text = speaker(call, context_.directors, decision.row) + "Measured";
    for (std::uint32_t metric = 0; metric < context_.metrics.size(); ++metric) {
      text += join(metric > 0 ? ", " : " ", context_.metrics[metric].name, " ",
                   decision.known[metric] ? rounded(decision.measured[metric]) : "unknown");
    }
    out.field("text", text);
  });
}

void DirectorRecords::beat(const Call& call, const Decision& decision) const {
  beat_.emit(call, [&](Json& out) {
    const std::string_view story = call.text(context_.directors.story[decision.row]);
    const std::string_view beat = call.text(context_.directors.beat[decision.row]);
    out.field("director", context_.directors.called(call, decision.row)).field("story", story).field("beat", beat);
    write_goal(out, decision);
    out.field("text", join(speaker(call, context_.directors, decision.row), story, story.empty() ? "" : ": ", beat,
                           describe_goal(decision)));
  });
}

void DirectorRecords::decision(const Call& call, const Decision& decision) const {
  decision_.emit(call, [&](Json& out) {
    const auto name = [&](std::uint32_t event) { return call.text(context_.candidates[event].key()); };
    const bool only_saying = context_.settings.measure_only;
    write_situation(call, out, decision);
    out.field("policy", name_of(decision.pacing->policy));
    const std::string why = explain(call, decision);
    out.field("why", why);
    if (only_saying || !decision.chosen) out.field("chosen", nullptr);
    if (decision.chosen) {
      out.field(only_saying ? "would_choose" : "chosen", name(*decision.chosen));
      out.field("text", join(speaker(call, context_.directors, decision.row), only_saying ? "Would choose " : "Chose ",
                             name(*decision.chosen), ": ", why));
    } else {
      out.field("text", join(speaker(call, context_.directors, decision.row), "Waits: ", why)).field("detail", true);
    }
    out.field("score_is", decision.lottery ? "chance" : "cost");
    if (!decision.lottery) out.field("idle_score", decision.idle_score);

    std::vector<std::uint32_t> order(context_.candidates.size());
    std::iota(order.begin(), order.end(), 0);
    const auto rank = [&](std::uint32_t event) {
      const Rating& rating = decision.ratings[event];
      if (event == decision.chosen) return -math::infinity;
      return rating.refused != nullptr ? math::infinity : (decision.lottery ? -rating.score : rating.score);
    };
    std::stable_sort(order.begin(), order.end(), [&](auto left, auto right) { return rank(left) < rank(right); });
    out.array("candidates", [&] {
      for (const std::uint32_t event : order) out.object([&] { write_candidate(call, out, decision, event); });
    });
    if (decision.plan.empty()) return;
    out.array("plan", [&] {
      for (const Planned& next : decision.plan) {
        out.object([&] {
          out.field("event", name(next.event))
              .field("in", call.to_seconds(next.tick - call.tick()))
              .field("size", next.size);
        });
      }
    });
  });
}

void DirectorRecords::staleness(const Call& call, const Decision& decision) const {
  staleness_.emit(call, [&](Json& out) {
    std::string names;
    for (const std::uint32_t metric : decision.stale)
      names += join(names.empty() ? "" : ", ", context_.metrics[metric].name);
    write_stale(out.field("director", context_.directors.called(call, decision.row)), decision);
    out.field("text", names.empty() ? "The game's measurements are fresh again"
                                    : join("Waiting for the game to report ", names, " with `director.measure`"));
  });
}

void DirectorRecords::silence(const Call& call, const Decision& decision, double seconds) const {
  // A director with nothing to send, or nothing but what is forced, is silent by design.
  const auto all = context_.candidates.all();
  if (std::none_of(all.begin(), all.end(), [](const Candidate& each) { return each.weight > 0; })) return;
  silence_.emit(call, [&](Json& out) {
    static constexpr tumult_refusal no_use{"no_use", "waiting scores better"};
    std::map<std::string_view, int> counts;
    std::map<std::string_view, std::vector<std::uint32_t>> events;
    for (std::uint32_t event = 0; event < all.size(); ++event) {
      const Refusal why = decision.ratings[event].refused != nullptr ? decision.ratings[event].refused : &no_use;
      ++counts[why->reason];
      events[why->text].push_back(event);
    }
    std::string text =
        join(speaker(call, context_.directors, decision.row), "Nothing has started for ", rounded(seconds), " s.");
    for (const auto& [why, held] : events) {
      const std::uint32_t first = held.front();
      const std::string others = held.size() > 1 ? join(" (and ", std::to_string(held.size() - 1), " more)") : "";
      text += join(" ", call.text(all[first].key()), others, ": ",
                   decision.ratings[first].refused != nullptr ? refusal(call, decision, first) : std::string(why), ".");
    }
    if (counts.contains(refusals::few_players.reason) && context_.directors.players[decision.row] == 0) {
      text += " `players` is 0: report it with `director.measure`, or give the director the setting `players`.";
    }
    out.field("director", context_.directors.called(call, decision.row)).field("text", text).object("reasons", [&] {
      for (const auto& [reason, count] : counts) out.field(reason, count);
    });
  });
}

void DirectorRecords::suspension(const Call& call, Row director, const std::string& text) const {
  suspension_.emit(call, [&](Json& out) {
    out.field("director", context_.directors.called(call, director))
        .field("suspended", context_.directors.suspended[director]);
    out.field("text", speaker(call, context_.directors, director) + text);
  });
}

void DirectorRecords::round(const Call& call, Row director) const {
  round_.emit(call, [&](Json& out) {
    out.field("director", context_.directors.called(call, director))
        .field("mode", call.text(context_.directors.mode[director]));
    out.field("stand_in", context_.settings.has_stand_in());
    if (context_.settings.has_stand_in()) {
      out.field("text", stand_in_notice);
    } else {
      out.field("text", speaker(call, context_.directors, director) + "A round begins").field("detail", true);
    }
  });
}

}  // namespace tumult::director
