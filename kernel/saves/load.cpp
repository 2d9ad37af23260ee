// Takes a world through a load, and back to where it was if any step refuses.
#include <tumult/duration.hpp>

#include "bytes.hpp"
#include "commands/dispatch.hpp"
#include "content/files.hpp"
#include "loader/builder.hpp"
#include "saves/leftovers.hpp"
#include "saves/rename_slips.hpp"

namespace tumult::kernel {
namespace {

void check_clock(const World& world, const SaveBody& save) {
  if (save.tick_microseconds != world.clock.tick_microseconds) {
    throw Error(join("the save counts time in ticks of ",
                     Json().value(static_cast<double>(save.tick_microseconds) / 1e6).text(),
                     "s, but the scenario's `tick` is ", Json().value(world.seconds(1)).text(), "s"));
  }
  const bool in_range = save.tick >= 0 && save.tick <= to_microseconds(longest_seconds) / save.tick_microseconds;
  if (!in_range || !(std::abs(save.carried_microseconds) <= static_cast<double>(save.tick_microseconds))) {
    throw_damaged("its time is impossible");
  }
}

void intern_texts(std::string_view texts, Symbols& symbols) {
  for (std::size_t at = 0; at < texts.size();) {
    const std::string_view text = texts.data() + at;
    if (valid_text_length(text) != text.size()) throw_damaged("a name in it is not text");
    symbols.intern(text);
    at += text.size() + 1;
  }
}

bool is_of_this_content(const World& world, const SaveBody& save) {
  const PackedOrigin::Label& own = world.start->label;
  return save.reader.format > 1 && save.label.content == own.content &&
         (save.label.seed != own.seed || save.label.start == own.start);
}

/// All of a world's state that is not in its tables.
struct Standing {
  Tick tick;
  std::uint64_t seed;
  std::string ended;
  double carried_microseconds;
  std::shared_ptr<const PackedOrigin> origin;
};

/// Exchanges the staged state with the world's. Doing it twice changes nothing.
void exchange_state(World& world, Standing& standing) {
  std::swap(world.clock.tick, standing.tick);
  std::swap(world.seed, standing.seed);
  // The world's text keeps its memory, so that ending again takes none.
  const std::string ended = std::exchange(standing.ended, world.ended);
  world.ended = ended;
  std::swap(world.carried_microseconds, standing.carried_microseconds);
  std::swap(world.origin, standing.origin);
  for (auto& [table, staged] : world.staging.tables) {
    table->exchange(staged.population);
    for (auto& [column, kept] : staged.columns) {
      std::swap(column->cells, kept.cells);
      column->publish();
    }
  }
}

/// The origin that this content gives with the seed that the save's own was made with.
std::shared_ptr<const PackedOrigin> start_for(World& world, const SaveBody& save) {
  const std::uint64_t seed = save.reader.format > 1 ? save.label.seed : save.seed;
  if (seed == world.start->label.seed) return world.start;
  const std::unique_ptr<World> fresh = world_at_start(world, seed);
  intern_texts(fresh->store.symbols.all(), world.store.symbols);
  return fresh->start;
}

/// Reads what the two contents say, and gives the label of the new one's origin.
PackedOrigin::Label prepare_patch(Loading& loading) {
  World& world = loading.world;
  const std::shared_ptr<const PackedOrigin> start = start_for(world, loading.save);
  loading.now = unpack_origin(start->bytes);
  if (loading.save.reader.format > 1) loading.before = unpack_origin(loading.save.origin);
  loading.renames = Renames(world.scenario["renamed"], loading.before.renames, loading.save, loading.names);
  for (const auto& [old_name, doubt] : world.doubtful_renames) {
    if (loading.renames.changes(old_name)) throw Error(doubt);
  }
  loading.renames.intern_in(world.store.symbols);
  check_rename_slips(loading);
  return start->label;
}

void patch_and_restore(Loading& loading, PackedOrigin::Label label) {
  World& world = loading.world;
  Outbox outbox;
  apply_patch(loading, outbox);

  Arena arena;
  std::vector<const tumult_column*> new_columns;
  for (TableStore* table : world.store.tables()) {
    for (auto& [name, column] : table->by_name()) {
      if (!world.staging.tables[table].columns[&column].in_save) new_columns.push_back(&column);
    }
  }
  world.load = {sizeof(tumult_load_info), 1, loading.renames.as_value(arena).raw(), new_columns.data(),
                new_columns.size()};
  outbox.remove_rows();
  run_hooks(world, TUMULT_ON_RESTORE);
  settle(world, outbox);
  check_lost_names(loading);
  world.origin = std::make_shared<PackedOrigin>(PackedOrigin{label, pack_origin(loading.now)});
}

/// The restore hooks' complaints are about this save, and not lasting faults of the content.
class LoadScope {
 public:
  explicit LoadScope(World& world) : world_(world), lasting_(std::exchange(world.diagnostics, {})) {
    world.records.hold();
  }
  LoadScope(const LoadScope&) = delete;
  LoadScope& operator=(const LoadScope&) = delete;
  ~LoadScope() {
    forget();
    world_.diagnostics = std::move(lasting_);
    world_.records.release(false);
  }

  void forget() const {
    world_.diagnostics = {};
    world_.load = {sizeof(tumult_load_info)};
    for (ColumnStore& former : world_.store.formers()) former.readable = nullptr;
  }

 private:
  World& world_;
  Diagnostics lasting_;
};

}  // namespace

void Loading::tell(std::string change) {
  constexpr std::size_t most_told = 200;
  if (report.changes.size() <= most_told)
    report.changes.push_back(report.changes.size() < most_told ? std::move(change) : "There is more.");
}

void Loading::warn(const std::string& change) {
  ++report.warnings;
  tell("Warning: " + change);
}

const OriginTable* Loading::origin_of(const SavedTable& saved) const {
  const auto found = std::ranges::find(before.tables, saved.name, &OriginTable::name);
  return found != before.tables.end() ? &*found : nullptr;
}

const OriginColumn* Loading::origin_of(const SavedTable& saved, const SavedColumn& column) const {
  const OriginTable* table = origin_of(saved);
  if (table == nullptr) return nullptr;
  const auto found = std::ranges::find(table->columns, column.name, &OriginColumn::name);
  return found != table->columns.end() ? &*found : nullptr;
}

void LoadReport::write(Json& out) const {
  const char* text = changes.empty() ? "Loaded a save, with nothing to change." : "Loaded a save of other content.";
  out.field("patched", patched)
      .key("changes")
      .list(changes)
      .field("warnings", warnings)
      .field("text", patched ? text : "Loaded a save.");
}

LoadReport load_state(World& world, std::string_view bytes) {
  const SaveBody save(bytes);
  check_clock(world, save);
  intern_texts(save.texts, world.store.symbols);
  const LoadScope scope(world);
  Loading loading{world, save};
  Standing standing{save.tick, save.seed, std::string(save.ended), save.carried_microseconds, world.origin};
  loading.report.patched = !is_of_this_content(world, save);
  PackedOrigin::Label label;
  if (loading.report.patched) {
    label = prepare_patch(loading);
    // What the patch ends is told in the answer to the next `step`, even if there has been none yet.
    if (world.step_inbox.prefixes().empty()) world.step_inbox.want({""});
  } else if (save.label != world.origin->label || save.origin != world.origin->bytes) {
    standing.origin = std::make_shared<PackedOrigin>(PackedOrigin{save.label, std::string(save.origin)});
  }
  stage_tables(loading);

  exchange_state(world, standing);
  try {
    loading.report.patched ? patch_and_restore(loading, label) : run_hooks(world, TUMULT_ON_RESTORE);
  } catch (const std::exception& error) {
    const Error refusal(error.what());
    scope.forget();
    exchange_state(world, standing);
    if (world.failure.empty()) run_hooks(world, TUMULT_ON_RESTORE);
    throw Error(refusal);
  }
  for (std::string& note : world.diagnostics.bare_warnings()) loading.tell(std::move(note));
  world.failure.clear();
  world.pristine = false;
  world.answers.close();
  for (Observer* observer : world.observers) observer->loaded();
  if (world.loads->listening != 0) {
    Json members;
    loading.report.write(members);
    world.records.publish(*world.loads, world.time(), members.text());
  }
  world.records.release(true);
  return std::move(loading.report);
}

void load_from_file(World& world, const std::string& path) {
  const std::string save = read_file(path, largest_save);
  try {
    load_state(world, save);
  } catch (const Error& error) {
    throw Error(join("cannot load ", path, ": ", error.what()));
  }
}

}  // namespace tumult::kernel
