#include "cli/declarations.hpp"

#include <map>
#include <tumult/checks.hpp>

namespace tumult::tools {
namespace {

/// A view of a table asks about its first row.
std::string params_of_view(const World& world, Value view) {
  Json params;
  params.object([&] {
    for (const Value given : view["with"]) params.field(given.key(), given);
    const Table table(tumult_find_table(world.raw(), std::string(view["table"].text()).c_str()));
    if (table && table.rows() > 0) params.field("id", table.id(0));
  });
  return params.text();
}

/// A query may refuse a question that makes no sense to it. Only the refusal of a write counts against it.
void ask_query(const World& world, const std::string& query, const std::string& params) try {
  world.call(query, params);
} catch (const HostError& error) {
  if (std::string_view(error.what()).find("undeclared ") != std::string_view::npos)
    throw Error(join("the query ", backquoted(query), ": ", error.what()));
}

bool is_of_kind(Value value, std::string_view kind) {
  if (kind == "number" || kind == "integer") return value.is_number();
  if (kind == "text" || kind == "name" || kind == "one") return value.is_text();
  if (kind == "bool") return value.is_flag();
  if (kind == "list") return value.is_list();
  return kind != "map" || value.is_map();
}

void require_declared_fields(Value record, Value topic) {
  const std::string subject = join("a record of ", backquoted(topic["name"].text()), " has ");
  for (const Value given : record) {
    if (given.key() == "time" || given.key() == "topic") continue;
    Value declared;
    for (const Value field : topic["fields"]) {
      if (field["name"].text() == given.key()) declared = field;
    }
    if (!declared) throw Error(join(subject, backquoted(given.key()), ", which its topic does not declare"));
    bool fits = !given;
    for (const Value form : declared["form"]) fits = fits || is_of_kind(given, form["kind"].text());
    if (!fits) {
      throw Error(join(subject, backquoted(Json().value(given).text()), " for ", backquoted(given.key()),
                       ", which is declared as ", backquoted(declared["type"].text())));
    }
  }
}

}  // namespace

void check_queries(Options options, std::string_view plugin, std::uint64_t ticks) {
  constexpr std::uint64_t stops = 10;
  const World left_alone(options);
  options.flags |= TUMULT_CHECK_ACCESS;
  const World asked(options);
  const Document description = asked.call("describe");
  for (std::uint64_t stop = 0; stop < stops; ++stop) {
    for (const Value command : description["commands"]) {
      if (command["plugin"].text() != plugin || command["changes_state"].flag()) continue;
      const std::string query(command["name"].text());
      ask_query(asked, query, "{}");
      for (const Value view : description["views"]) {
        if (view["command"].text() == query) ask_query(asked, query, params_of_view(asked, view));
      }
    }
    left_alone.step(ticks / stops + 1);
    asked.step(ticks / stops + 1);
    checks::require_same(left_alone, asked, "After its queries were asked");
  }
}

void check_records(const Options& options, std::string_view plugin, std::uint64_t ticks) {
  const World world(options);
  const Document description = world.call("describe");
  std::map<std::string_view, Value> topics;
  for (const Value topic : description["topics"]) {
    if (topic["plugin"].text() != plugin) continue;
    topics.emplace(topic["name"].text(), topic);
    world.subscribe(std::string(topic["name"].text()));
  }
  for (std::uint64_t tick = 0; tick < ticks; ++tick) {
    world.step();
    for (const Document& record : world.poll()) {
      const auto topic = topics.find(record["topic"].text());
      if (topic != topics.end()) require_declared_fields(record, topic->second);
    }
  }
}

}  // namespace tumult::tools
