#include "recording/recorder.hpp"

#include <filesystem>
#include <tumult/paths.hpp>

#include "bytes.hpp"
#include "commands/describe.hpp"
#include "commands/dispatch.hpp"
#include "content/files.hpp"
#include "recording/format.hpp"
#include "saves/envelope.hpp"
#include "saves/save.hpp"

namespace tumult::kernel {
namespace {

/// Keeps the cost of hashing near a few microseconds a tick.
Tick ticks_between_hashes(const Store& store) {
  constexpr std::size_t bytes_per_tick = 64U << 10U;
  constexpr std::size_t longest_gap = 100;
  std::size_t bytes = 0;
  for (const TableStore* table : store.tables()) bytes += table->rows * table->row_bytes();
  return static_cast<Tick>(std::min(1 + bytes / bytes_per_tick, longest_gap));
}

}  // namespace

Recorder::Recorder(World& world, std::string path, std::uint32_t hash_every)
    : world_(world),
      path_(std::move(path)),
      paths_(world, path_),
      hash_every_(hash_every),
      sampler_(world, [this](std::string_view members) { write("recording.sample", [&] { line_.raw(members); }); }),
      listener_(
          world.records, [](std::string_view) { return true; },
          [this](const TopicStore&, std::string_view json) { write_line(json); }) {
  world_.require_whole();
  require_replaceable(path_, "a Tumult recording", [](std::string_view start) {
    return start.starts_with(R"({"time":)") && start.find(R"("topic":"recording.header")") != std::string_view::npos;
  });
  std::error_code absent;
  const std::filesystem::path file = to_path(path_);
  const bool replaces = std::filesystem::is_regular_file(file, absent) && std::filesystem::file_size(file) != 0;
  if (replaces) unfinished_ = std::filesystem::canonical(file).concat(".part");
  file_.open(replaces ? unfinished_ : file, std::ios::binary);
  if (!file_) throw Error(join("cannot write ", path_, ": ", std::generic_category().message(errno)));
  write_header();
  world_.pristine ? write_hash() : loaded();
  sampler_.sample_due();
  world_.observers.push_back(this);
  world_.answers.recording = true;
}

Recorder::~Recorder() {
  std::erase(world_.observers, this);
  world_.answers.recording = false;
  try {
    if (file_.is_open()) finish();
  } catch (const std::exception&) {
    // A host that wants to know stops the recording first.
  }
}

void Recorder::finish() {
  std::string outcomes = "null";
  std::string failure = world_.failure;
  write_answers(world_.clock.tick);
  try {
    sampler_.sample_all();
    write_hash();
    outcomes = run_command(world_, "outcomes", {});
  } catch (const Error& error) {
    failure = error.what();
  }
  write("recording.end", [&] {
    line_.key("outcomes").raw(outcomes);
    if (!failure.empty()) line_.field("failure", failure);
  });
  file_.close();
  std::error_code fault;
  if (!file_) fault.assign(write_error_ != 0 ? write_error_ : errno, std::generic_category());
  if (!unfinished_.empty()) {
    if (!fault) std::filesystem::rename(unfinished_, std::filesystem::path(unfinished_).replace_extension(), fault);
    std::error_code ignored;
    if (fault) std::filesystem::remove(unfinished_, ignored);
  }
  if (fault) throw Failure(join("cannot write ", path_, ": ", fault.message()));
}

void Recorder::after_tick() {
  write_answers(world_.clock.tick - 1);
  sampler_.sample_due();
  if (world_.clock.tick >= next_hash_) write_hash();
}

void Recorder::commanded(std::string_view method, Value params) {
  write_answers(world_.clock.tick);
  write("recording.command", [&] { line_.field("method", method).field("params", params); });
}

void Recorder::committed(const ColumnStore& column) {
  write("recording.commit", [&] {
    line_.field("table", column.table->name).field("column", column.name).field("data", to_base64(column.bytes()));
    if (column.type != TUMULT_SYMBOL) return;
    const std::span cells(reinterpret_cast<const Symbol*>(column.cells.data()), column.bytes().size() / sizeof(Symbol));
    line_.array("texts", [&] {
      for (const Symbol name : std::set(cells.begin(), cells.end())) line_.value(world_.store.symbols.text(name));
    });
  });
}

void Recorder::loaded() {
  write("recording.load", [&] { line_.field("data", to_base64(compress_save(save_state(world_)))); });
  sampler_.start_again();
  write_hash();
}

template <class Fill>
void Recorder::write(const char* topic, Fill&& fill) {
  line_.clear();
  line_.object([&] {
    line_.field("time", world_.time()).field("topic", topic).field("tick", world_.clock.tick);
    fill();
  });
  write_line(line_.text());
}

void Recorder::write_line(std::string_view json) {
  if (!(file_ << paths_.portable(json) << '\n') && write_error_ == 0) write_error_ = errno;
}

void Recorder::write_answers(Tick given_in) {
  const std::string answers = world_.answers.take();
  if (!answers.empty())
    write("recording.answers", [&] { line_.field("given_in", given_in).field("data", to_base64(answers)); });
}

void Recorder::write_header() {
  const Source& source = world_.content->source();
  write("recording.header", [&] {
    line_.field("format", recording_format).field("seed", world_.seed).field("content", to_hex(world_.content->hash()));
    line_.field("scenario", source.text.empty() ? resolve_path(source.scenario, {}) : source.scenario);
    line_.field("source", source.text).key("settings").list(source.settings);
    line_.key("parts").list(part_names(world_));
    describe_world(world_, line_.key("describe"));
  });
}

void Recorder::write_hash() {
  const Fingerprint print(world_);
  write("recording.hash", [&] { line_.field("hash", to_hex(print.whole)).field("parts", to_base64(print.parts)); });
  // A game that crashes leaves a recording that is whole up to here.
  file_.flush();
  next_hash_ = world_.clock.tick + (hash_every_ != 0 ? hash_every_ : ticks_between_hashes(world_.store));
}

}  // namespace tumult::kernel
