// Declares what an event may say, and compiles it.
#include "catalogue.hpp"

#include <algorithm>
#include <tumult/unstable/complete_providers.hpp>
#include <tumult/unstable/sheets.hpp>

#include "saved_end.hpp"

namespace tumult::events {
namespace {

constexpr std::size_t most_events = 10000;

Field event_settings() {
  return {
      "", "map of object or path", "Each event by name; or under `file`, a spreadsheet with a row for each", required,
      Gates::fields(
          {{"chaos", "map of number", "What it is expected to add to each metric; help is negative", "{}"},
           {"text", "text", "A sentence for its start's record, which may hold {expressions}", optional},
           {"earliest", "duration 0..", "How long into a round it must wait", "0s"},
           {"cooldown", "duration 0..", "The least time from one of its starts to the next", "0s"},
           {"max_occurrences", "integer 1..1000000000", "How often it may happen in a round", optional},
           {"overlaps", "bool", "Whether it may be chosen again before it has ended", "false"},
           {"tags", "list of text", "Names by which beats allow or forbid it", "[]"},
           {"size", "expression", "Multiplies its chaos; worked out on the director's row when it is chosen", optional},
           {"min_size", "number 1e-9..", "Lets it be cut down as far as this, to fit the credits, the cap or the goal",
            optional},
           {"cost", "number 0..1e12", "The credits that it takes, for each unit of its size", "0"},
           {"living", "number 0..1e12", "How many it adds to the director's `cap`, for each unit of its size", "0"},
           {"roles", "map of any", "A query for each of those whom it concerns, or for a place; filled in order", "{}"},
           {"then",
            "object or list of object",
            "Follow-ups, which the director sends with the same cast once it has ended",
            optional,
            {{"event", "text", "Which event"},
             {"after", Interval::type, "How long after this one's end it is due", "0s"},
             {"within", "duration 0.. or one of open", "How long it may then wait for its moment", "open"}}},
           {"warning", Interval::type, "The time to its start, in which it can be vetoed; [least, most] draws one",
            "0s"},
           {"duration", Interval::open_type,
            "How long it lasts: a duration, [least, most], or `open` until it is finished", "0s"},
           {"start", "any", "Effects of its start, with the occurrence as their subject", optional},
           {"tick", "any", "Effects of each tick that it lasts", optional},
           {"end", "any", "Effects of its end", optional},
           {"plugin", "text", "An event plugin that carries it out", optional},
           {"with", "any", "That plugin's settings", optional}})};
}

Event read_event(const Setup& setup, Value source) {
  const Value most = source["max_occurrences"];
  return {.source = source,
          .name = setup.intern(source.key()),
          .earliest = Interval(setup, source["earliest"]),
          .cooldown = Interval(setup, source["cooldown"]),
          .warning = Interval(setup, source["warning"]),
          .duration = Interval(setup, source["duration"]),
          .overlaps = source["overlaps"].flag(),
          .max_occurrences = most ? static_cast<std::uint32_t>(most.integer()) : UINT32_MAX,
          .gates = Gates(source),
          .roles = Roles(source["roles"])};
}

std::vector<Value> event_sources(const Setup& setup) {
  const Field settings = event_settings();
  std::vector<Value> sources;
  for (const Value given : setup.setting(settings)) {
    if (!given.is_text()) {
      sources.push_back(given);
    } else if (given.key() != "file") {
      setup.error(given.place(), join("the event ", backquoted(given.key()), " needs a map, such as {chaos: {...}}"));
    } else {
      for (const Value row : read_named_rows(setup, given, settings.fields)) sources.push_back(row);
    }
  }
  return sources;
}

void lint_event(const Setup& setup, const Event& event) {
  const Value source = event.source;
  const auto warn = [&](const char* key, const char* what) {
    setup.warn(source[key].place(), join("the event ", backquoted(source.key()), " ", what));
  };
  if (source["tick"] && event.duration.most == 0) warn("tick", "has `tick` effects, but no `duration` to run them in");
  if (source["min_size"] && !source["size"] && source["min_size"].number() >= 1)
    warn("min_size", "has `min_size`, but no `size` to cut down");
  if (source["with"] && !source["plugin"]) warn("with", "has `with`, but no `plugin` to read it");
}

double usual_size(Value event) {
  const double least = event["min_size"].number();
  const double full = event["size"].is_number() ? event["size"].number() : 0;
  if (full < 1e-9) return std::max(1.0, least);
  return least > 0 && least < full ? (least + full) / 2 : full;
}

}  // namespace

EventCatalogue::EventCatalogue(const Setup& setup) {
  const std::vector<Value> sources = event_sources(setup);
  if (sources.size() > most_events) {
    setup.error(setup.config().place(), join("there may be at most ", std::to_string(most_events), " events"));
    return;
  }
  for (const Value source : sources) {
    if (source.key().empty()) setup.error(source.key_place(), "an event needs a name");
    events_.push_back(read_event(setup, source));
  }
  std::sort(events_.begin(), events_.end(),
            [](const Event& left, const Event& right) { return left.source.key() < right.source.key(); });
  setup.name_set("event");
  for (const Event& event : events_) {
    const Value source = event.source;
    if (&event != events_.data() && (&event - 1)->name == event.name) {
      setup.error(source.key_place(), join("the event ", backquoted(source.key()), " is also at ",
                                           where((&event - 1)->source.key_place())));
    }
    setup.name("event", source.key());
    by_symbol_.emplace_back(event.name, index(event));
    entries_.push_back({.name = static_cast<tumult_symbol>(event.name),
                        .place = source.key_place(),
                        .chaos = source["chaos"].raw(),
                        .tags = source["tags"].raw(),
                        .memes = source["memes"].raw(),
                        .weight = event.gates.weight,
                        .warning = event.warning.mean(),
                        .duration = event.duration.mean(),
                        .spacing = std::max(event.cooldown.least, event.overlaps ? 0 : event.duration.mean()),
                        .cost = source["cost"].number(),
                        .living = source["living"].number(),
                        .min_size = source["min_size"].number(),
                        .usual_size = usual_size(source)});
  }
  std::sort(by_symbol_.begin(), by_symbol_.end());
  link_follow_ups(setup);
}

void EventCatalogue::link_follow_ups(const Setup& setup) {
  std::vector<std::uint32_t> unshared;
  for (Event& event : events_) {
    const auto link = [&](Value then) {
      const Value name = then["event"];
      const Event* next = find(symbol(name.text()));
      if (next == nullptr) return setup.unknown(name.place(), "event", name.text(), events_, &Event::name);
      event.follow_ups.push_back({next->name, Interval(setup, then["after"]), Interval(setup, then["within"])});
      events_[index(*next)].follows = true;
      entries_[index(*next)].follows = 1;
    };
    const Value then = event.source["then"];
    if (then.is_map()) link(then);
    for (const Value each : then.is_list() ? then : Value()) link(each);
    if (!event.roles.empty()) unshared.push_back(index(event));
  }
  // Roles pass down chains of follow-ups, which may be loops.
  while (!unshared.empty()) {
    const Event& event = events_[unshared.back()];
    unshared.pop_back();
    for (const FollowUp& follow_up : event.follow_ups) {
      const std::uint32_t next = index(*find(follow_up.event));
      if (events_[next].roles.all().size() <= most_roles && events_[next].roles.inherit(event.roles))
        unshared.push_back(next);
    }
  }
}

void EventCatalogue::create_plugins(const Call& call, const Setup& setup) {
  const auto plugins = sized_providers<tumult_event>(setup, TUMULT_EVENT_ID, "event plugin");
  for (const auto& each : plugins)
    require_member(each.functions->create != nullptr, "event plugin", each.name, "create");
  for (Event& event : events_) {
    const Value name = event.source["plugin"];
    if (!name) continue;
    const auto found =
        std::find_if(plugins.begin(), plugins.end(), [name](const auto& each) { return each.name == name.text(); });
    if (found == plugins.end()) {
      setup.unknown(name.place(), "event plugin (each must be loaded under `plugins`)", name.text(), plugins,
                    &Provider<tumult_event>::name);
      continue;
    }
    const Setup own = setup.part(event.source["with"]);
    require(found->functions->create(found->self, call.raw(), own.scope(), &event.instance));
    event.plugin = *found->functions;
    setup.inherit(own.scope());
    setup.inherit(found->scope);
  }
}

void EventCatalogue::compile(const Setup& setup, const Directors& directors, Table occurrences) {
  const Expressions expressions(setup);
  for (Event& event : events_) {
    event.gates.compile(setup, directors, "event", event.source);
    event.size = expressions.number(event.source["size"], {.table = directors.table});
    event.roles.compile(setup, directors.table);
    const Vocabulary names = event.roles.vocabulary(occurrences);
    event.text = Text(setup, event.source["text"], join("event.", event.source.key()), names);
    event.on_start = Effects(setup, event.source["start"], names);
    event.on_tick = Effects(setup, event.source["tick"], names);
    event.on_end = Effects(setup, event.source["end"], names);
    event.end_script = setup.intern(end_as_text(event.source["end"], event.roles));
    lint_event(setup, event);
  }
}

const Event* EventCatalogue::find(Symbol name) const {
  const auto found = std::lower_bound(by_symbol_.begin(), by_symbol_.end(), std::pair(name, 0U));
  return found != by_symbol_.end() && found->first == name ? &events_[found->second] : nullptr;
}

}  // namespace tumult::events
