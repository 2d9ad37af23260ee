#include "loader/views.hpp"

#include <algorithm>

#include "commands/dispatch.hpp"
#include "loader/names.hpp"

namespace tumult::kernel {
namespace {

/// What the value of a view's key names.
enum class Named { nothing, table, column, topic, field, command, query, parameter, outcome, ending, choice };

struct ViewKey {
  std::string_view name;
  Named named;
  bool needed = false;
  std::vector<std::string_view> choices{};
};

const std::map<std::string_view, std::vector<ViewKey>>& view_kinds() {
  static const auto kinds = [] {
    using enum Named;
    const ViewKey of_topic{"topic", topic, true};
    const ViewKey of_table{"table", table, true};
    const ViewKey asks{"command", query, true};
    const ViewKey label{"label", field, true};
    const ViewKey group{"group", field};
    const ViewKey with{"with", parameter};
    return std::map<std::string_view, std::vector<ViewKey>>{
        {"series", {of_topic, {"values", field, true}, {"goal", field}, group}},
        {"bands", {of_topic, label, group}},
        {"marks", {of_topic, label, group}},
        {"decisions",
         {of_topic, {"label", nothing}, group, {"best", choice, false, {"low", "high"}}, {"durations", nothing}}},
        {"detail", {of_topic}},
        {"status", {of_table, {"columns", column}, {"label", column}, {"value", column}}},
        {"flag", {of_table, {"column", column, true}}},
        {"grid", {asks, with}},
        {"dots",
         {of_table,
          {"position", column, true},
          {"colour", column},
          {"label", column},
          {"facing", column},
          {"shown", column},
          {"fixture", nothing},
          {"up", choice, false, {"y", "z"}}}},
        {"panel", {asks, {"table", table}, with, {"closed", nothing}}},
        {"action",
         {{"command", command, true},
          with,
          {"table", table},
          {"param", parameter},
          {"topic", topic},
          {"ask", nothing},
          {"group", nothing}}},
        {"prompt", {asks, with}},
        {"verdict", {{"won", ending}, {"lost", ending}, {"outcomes", outcome}}},
        {"guide", {}},
        {"coverage", {of_topic, label, {"names", nothing, true}}},
        {"notice", {}}};
  }();
  return kinds;
}

class ViewChecker {
 public:
  ViewChecker(World& world, Value view) : world_(world), view_(view) {}

  void check() const {
    if (!view_["kind"] || !expect("kind of view", view_["kind"].text(), view_["kind"].place(), keys_of(view_kinds())))
      return;
    const std::vector<ViewKey>& keys = view_kinds().at(view_["kind"].text());
    Known known{"kind", "name", "help"};
    for (const ViewKey& key : keys) known.push_back(key.name);
    bool sound = true;
    for (const Value member : view_) sound &= expect("key", member.key(), member.key_place(), known);
    for (const ViewKey& key : keys) {
      const Value given = view_[key.name];
      // A key that is missing beside one that is unknown is most likely one slip.
      if (!given && key.needed && sound)
        warn(view_.key_place(), join("a ", backquoted(view_["kind"].text()), " view needs ", backquoted(key.name)));
      if (given && !given.is_list() && !given.is_map()) check_name(key, given.text(), given.place());
      for (const Value item : given)
        given.is_map() ? check_name(key, item.key(), item.key_place()) : check_name(key, item.text(), item.place());
    }
    check_some_params(world_, view_["command"].text(), view_["with"]);
  }

 private:
  using Known = std::vector<std::string_view>;

  template <class Map>
  static Known keys_of(const Map& map) {
    Known names;
    for (const auto& entry : map) names.emplace_back(entry.first);
    return names;
  }
  static Known fields_of(const Schema& schema, Known names = {}) {
    for (const Schema& field : schema.fields) names.emplace_back(field.name);
    return names;
  }

  void warn(Place place, const std::string& message) const { world_.diagnostics.warn(place, message); }
  bool expect(std::string_view what, std::string_view name, Place place, const Known& known) const {
    if (std::ranges::find(known, name) != known.end()) return true;
    if (!world_.diagnostics.full_of_warnings()) warn(place, unknown_name(what, name, known));
    return false;
  }

  /// A column, a field or a parameter is passed over if what would have it is itself unknown.
  void check_name(const ViewKey& key, std::string_view name, Place place) const {
    Known known;
    switch (key.named) {
      case Named::nothing: return;
      case Named::choice: return void(expect(backquoted(key.name), name, place, key.choices));
      case Named::outcome: return void(expect("outcome", name, place, keys_of(world_.registry.outcomes)));
      case Named::ending: return check_ending(name, place);
      case Named::command:
      case Named::query: return check_command(name, place, key.named == Named::query);
      case Named::table:
        for (const TableStore* table : world_.store.tables()) known.emplace_back(table->name);
        return void(expect("table", name, place, known));
      case Named::topic:
        for (const TopicStore& topic : world_.records.topics()) known.emplace_back(topic.name);
        return void(expect("topic", name, place, known));
      case Named::column:
        if (TableStore* table = world_.store.find(view_["table"].text()))
          expect("column", name, place, keys_of(table->by_name()));
        return;
      case Named::field:
        for (const TopicStore& topic : world_.records.topics()) {
          if (topic.name == view_["topic"].text())
            expect("field", name, place, fields_of(topic.schema, {"time", "topic"}));
        }
        return;
      case Named::parameter:
        const auto command = world_.registry.commands.find(view_["command"].text());
        if (command != world_.registry.commands.end())
          expect("parameter", name, place, fields_of(command->second.params));
    }
  }

  void check_command(std::string_view name, Place place, bool only_asks) const {
    Known known = keys_of(world_.registry.commands);
    // A world has these only while it listens, as it does whenever a page shows it.
    known.insert(known.end(), {"time.pause", "time.resume", "time.speed", "time.pause_when"});
    if (!expect("command", name, place, known) || !only_asks) return;
    const auto command = world_.registry.commands.find(name);
    if (command == world_.registry.commands.end() || command->second.changes_state)
      warn(place, join(backquoted(name), " changes the world, so only an `action` view should name it"));
  }

  void check_ending(std::string_view reason, Place place) const {
    Known known = names_in(world_, "reason for ending");
    known.emplace_back("The run has reached its end");  // As the program announces when the `duration` is up.
    const auto may_become_it = [reason](std::string_view text) {
      const std::size_t first = text.find('{');
      return first != std::string_view::npos && reason.starts_with(text.substr(0, first)) &&
             reason.ends_with(text.substr(text.rfind('}') + 1));
    };
    if (std::ranges::none_of(known, may_become_it)) expect("reason for ending", reason, place, known);
  }

  World& world_;
  Value view_;
};

}  // namespace

void check_views(World& world) {
  for (const ViewStore& view : world.registry.views) {
    const Value path = view.members["setting"];
    if (!path.is_list()) continue;
    Value source = world.scenario["plugins"][view.plugin];
    for (const Value key : path) source = source[key.text()];
    ViewChecker(world, source).check();
  }
}

}  // namespace tumult::kernel
