#include "commands/describe.hpp"

#include <algorithm>
#include <tumult/unstable/name_sets.hpp>

#include "loader/builder.hpp"
#include "loader/names.hpp"
#include "loader/scenario.hpp"

namespace tumult::kernel {
namespace {

/// Writes the declarations of one plugin, or of all if `only` is empty.
class Declarations {
 public:
  Declarations(const World& world, std::string_view only, Json& out) : world_(world), only_(only), out_(out) {}

  void write() {
    out_.array("tables", [&] {
      for (const TableStore* table : world_.store.tables()) write_table(*table);
    });
    out_.array("commands", [&] {
      const NameSets listed = only_.empty() ? listed_sets() : NameSets();
      for (const auto& entry : world_.registry.commands) write_command(entry.first, entry.second, listed);
    });
    out_.array("topics", [&] {
      const NameSets closed = only_.empty() ? closed_sets_of_records() : NameSets();
      for (const TopicStore& topic : world_.records.topics()) {
        entry(topic.name, topic.schema.help, topic.plugin,
              [&] { topic.schema.describe_fields(out_.key("fields"), closed); });
      }
    });
    out_.array("outcomes", [&] {
      for (const auto& [name, outcome] : world_.registry.outcomes)
        entry(name, outcome.help, outcome.scope->plugin->id, [] {});
    });
    out_.array("views", [&] {
      for (const ViewStore& view : world_.registry.views) write_view(view);
    });
  }

 private:
  bool wanted(std::string_view plugin) const { return only_.empty() || only_ == plugin; }

  /// A parameter has `choices` only if it takes no other name.
  NameSets listed_sets() const {
    NameSets listed;
    for (const auto& set : world_.registry.names) {
      if (is_only_listed(world_, set.first)) listed.insert(set);
    }
    return listed;
  }

  /// A record's field has `choices` only if it can hold no other name.
  NameSets closed_sets_of_records() const {
    NameSets closed;
    for (const TopicStore& topic : world_.records.topics()) {
      for (const Schema& field : topic.schema.fields) {
        if (field.type.kind != Type::name_of) continue;
        const auto set = world_.registry.names.find(field.type.words.front());
        if (set == world_.registry.names.end() || world_.registry.open_sets.contains(set->first)) continue;
        const auto is_whole_set = [](const std::string& name) { return name.starts_with(whole_set_mark); };
        if (std::ranges::none_of(set->second, is_whole_set)) closed.insert(*set);
      }
    }
    return closed;
  }

  template <class Fill>
  void entry(std::string_view name, std::string_view help, std::string_view plugin, Fill&& fill) {
    if (!wanted(plugin)) return;
    out_.object([&] {
      out_.field("name", name).field("help", help).field("plugin", plugin);
      fill();
    });
  }

  void write_table(const TableStore& table) {
    const auto& columns = table.stores();
    const bool adds_to_it =
        std::any_of(columns.begin(), columns.end(), [this](auto* each) { return wanted(each->definer.plugin); });
    if (!wanted(table.definer.plugin) && !adds_to_it) return;
    out_.object([&] {
      const char* kind = (table.flags & TUMULT_GLOBAL) != 0 ? "global" : "table";
      out_.field("name", table.name)
          .field("help", table.help)
          .field("plugin", table.definer.plugin)
          .field("rows", table.rows);
      out_.field("kind", (table.flags & TUMULT_QUEUE) != 0 ? "queue" : kind);
      out_.field("guarded", (table.flags & TUMULT_GUARDED) != 0);
      if ((table.flags & TUMULT_PRIVATE) != 0) out_.field("private", true);
      if (table.owner != nullptr) out_.field("owner", table.owner->name);
      out_.array("columns", [&] {
        for (const ColumnStore* column : columns) write_column(*column);
      });
    });
  }

  void write_column(const ColumnStore& column) {
    entry(column.name, column.help, column.definer.plugin, [&] {
      out_.field("type", type_names[column.type]).field("lanes", column.lanes);
      out_.field("guarded", (column.flags & TUMULT_GUARDED) != 0);
      if ((column.flags & TUMULT_PRIVATE) != 0) out_.field("private", true);
      if (column.names != nullptr) out_.field("names", column.names);
      if (column.target != nullptr) out_.field("target", column.target->name);
    });
  }

  void write_command(const std::string& name, const CommandStore& command, const NameSets& listed) {
    entry(name, command.params.help, command.scope->plugin->id, [&] {
      out_.field("changes_state", command.changes_state);
      command.params.describe_fields(out_.key("params"), listed);
    });
  }

  void write_view(const ViewStore& view) {
    if (!wanted(view.plugin)) return;
    out_.object([&] {
      for (const Value member : view.members) out_.field(member.key(), member);
      out_.field("plugin", view.plugin);
    });
  }

  const World& world_;
  std::string_view only_;
  Json& out_;
};

void write_identity(const Library& library, Json& out) {
  const tumult_plugin& plugin = library.plugin();
  out.field("name", plugin.id).field("help", plugin.help != nullptr ? plugin.help : "").field("file", library.path());
  out.key("needs").list(library.needs());
}

void write_settings(const std::vector<Schema>& settings, Json& out) {
  out.array("settings", [&] {
    for (const Schema& setting : settings) setting.describe(out, {});
  });
}

void write_added_keys(World& world, Json& out) {
  out.array("added", [&] {
    for (const AddedKey& added : world.content->added_keys()) {
      if (is_declared_key(world, added.key)) continue;
      out.object([&] {
        out.field("setting", added.setting).field("key", added.key);
        if (!added.nearest.empty()) out.field("nearest", added.nearest);
      });
    }
  });
}

/// Where each thing under `expect` and `test` was written, for the errors of the tools that read them.
void write_test_places(const World& world, Json& out) {
  const auto write = [&out](const char* key, Value map) {
    out.object(key, [&] {
      for (const Value item : map) out.field(item.key(), where(item.key_place()));
    });
  };
  out.object("places", [&] {
    write("expect", world.scenario["expect"]);
    write("variations", world.scenario["test"]["variations"]);
    write("records", world.scenario["test"]["records"]);
  });
}

void write_listing(const std::string& id, const std::string& file, const RunOptions& options, Json& out) {
  std::unique_ptr<World> world;
  try {
    world = listing_world(id, options);
  } catch (const Error& error) {
    out.field("name", id).field("file", file).field("error", error.what());
    return;
  }
  write_identity(world->libraries.back(), out);
  for (const PluginUse& plugin : world->scopes.plugins()) {
    if (plugin.id == id) write_settings(plugin.settings, out);
  }
  Declarations(*world, id, out).write();
}

}  // namespace

void describe_world(World& world, Json& out) {
  out.object([&] {
    out.field("version", TUMULT_VERSION).field("scenario", world.content->source().scenario);
    out.field("description", world.scenario["description"]).field("seed", world.seed);
    out.field("time", world.time()).field("ticks", world.clock.tick).field("tick", world.seconds(1));
    out.field("duration", world.scenario["duration"]).key("ended");
    world.ended.empty() ? out.value(nullptr) : out.value(world.ended);
    out.key("publisher");
    world.publisher.empty() ? out.value(nullptr) : out.value(world.publisher);
    out.field("expect", world.scenario["expect"]).field("test", world.scenario["test"]);
    write_test_places(world, out);
    world.clock.game_rate < 0 ? out.field("game_rate", nullptr) : out.field("game_rate", world.clock.game_rate);
    out.key("files").list(world.content->paths());
    write_added_keys(world, out);
    out.array("plugins", [&] {
      for (const Library& library : world.libraries) out.object([&] { write_identity(library, out); });
    });
    Declarations(world, "", out).write();
  });
}

void describe_plugins(const RunOptions& options, Json& out) {
  out.array([&] {
    out.object([&] {
      const auto bare = build_world({"", "{}", {}}, options);
      out.field("name", "kernel").field("help", "What every world has. Its settings are the keys at a scenario's root");
      out.array("needs", [] {});
      write_settings(scenario_schema(bare->arena).fields, out);
      Declarations(*bare, "kernel", out).write();
    });
    for (const auto& file : find_plugins(options.plugin_folders)) {
      out.object([&] { write_listing(file.first, file.second, options, out); });
    }
  });
}

}  // namespace tumult::kernel
