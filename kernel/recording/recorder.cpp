#include "recording/recorder.hpp"

#include <filesystem>
#include <tumult/paths.hpp>

#include "bytes.hpp"
#include "commands/describe.hpp"
#include "commands/dispatch.hpp"
#include "content/files.hpp"
#include "loader/builder.hpp"
#include "recording/format.hpp"
#include "saves/envelope.hpp"
#include "saves/save.hpp"

namespace tumult::kernel {
namespace {

/// A recording with little input from a game stays plain, for people and scripts to read.
constexpr std::size_t input_worth_packing = 100'000;
/// A block is written after this much of the world's time, or sooner if it is large. A crash loses no more.
constexpr double seconds_in_block = 1;
constexpr std::size_t bytes_in_block = 1U << 20U;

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
  world_.pristine ? write_hash() : write_load({});
  sampler_.sample_due();
  world_.observers.push_back(this);
  ++world_.answers.keepers;
}

Recorder::~Recorder() {
  std::erase(world_.observers, this);
  --world_.answers.keepers;
  try {
    if (file_.is_open()) finish();
  } catch (const std::exception&) {
    // A host that wants to know stops the recording first.
  }
}

void Recorder::finish() {
  std::string outcomes = "null";
  std::string failure = world_.failure;
  world_.answers.close();  // A tick that failed has left some.
  write_answers(world_.clock.tick);
  try {
    sampler_.sample_all();
    write_hash();
    outcomes = run_command(world_, "outcomes", {});
  } catch (const Error& error) {
    failure = error.what();
  }
  write_block();
  packer_.reset();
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
  if (packer_ && world_.seconds(++ticks_in_block_) >= seconds_in_block) write_block();
}

void Recorder::commanded(std::string_view method, Value params) {
  write_answers(world_.clock.tick);
  write("recording.command", [&] { line_.field("method", method).field("params", params); });
  count_input(line_.text().size());
}

void Recorder::committed(const ColumnStore& column) {
  write("recording.commit", column.bytes(), &column, [&] {
    line_.field("table", column.table->name).field("column", column.name);
    if (column.type != TUMULT_SYMBOL) return;
    const std::span cells(reinterpret_cast<const Symbol*>(column.cells.data()), column.bytes().size() / sizeof(Symbol));
    line_.array("texts", [&] {
      for (const Symbol name : std::set(cells.begin(), cells.end())) line_.value(world_.store.symbols.text(name));
    });
  });
  count_input(line_.text().size() + column.bytes().size());
}

void Recorder::loaded() { write_load(world_.answers.latest()); }

void Recorder::write_load(std::string_view answers) {
  // A game that rolls back loads much the same bytes again and again, which the packer sees if they are left plain.
  const std::string_view save = save_state(world_);
  const std::string data = packer_ && save.size() < bytes_in_block ? std::string(save) : compress_save(save);
  write("recording.load", data, nullptr, [&] {
    if (!answers.empty()) line_.field("answers", to_base64(answers));
  });
  sampler_.start_again();
  write_hash();
}

template <class Fill>
void Recorder::write(const char* topic, Fill&& fill) {
  write_line(make_line(topic, fill));
}

template <class Fill>
void Recorder::write(const char* topic, std::string_view data, const ColumnStore* column, Fill&& fill) {
  const std::string& line = make_line(topic, fill);
  packs(line.size() + data.size()) ? packer_->add(line, data, column) : write_to_file(with_data(line, data));
}

template <class Fill>
const std::string& Recorder::make_line(const char* topic, Fill&& fill) {
  line_.clear();
  line_.object([&] {
    line_.field("time", world_.time()).field("topic", topic).field("tick", world_.clock.tick);
    fill();
  });
  return line_.text();
}

void Recorder::write_line(std::string_view json) {
  const std::string_view line = paths_.portable(json);
  packs(line.size()) ? packer_->add(line) : write_to_file(line);
}

bool Recorder::packs(std::size_t bytes) {
  if (!packer_) return false;
  if (packer_->waiting_bytes() + bytes > bytes_in_block) write_block();
  return bytes <= Packer::largest_entry;
}

void Recorder::count_input(std::size_t bytes) {
  input_bytes_ += bytes;
  if (packer_ || input_bytes_ <= input_worth_packing) return;
  packer_.emplace();
  sampler_.make_room();
}

void Recorder::write_block() {
  ticks_in_block_ = 0;
  if (!packer_ || packer_->waiting_bytes() == 0) return;
  const std::string_view block = packer_->take_block();
  Json line;
  line.object([&] {
    line.field("time", world_.time()).field("topic", "recording.packed").field("tick", world_.clock.tick);
    line.field("checksum", to_hex(checksum(block)));
  });
  write_to_file(with_data(line.text(), block));
  file_.flush();
}

void Recorder::write_to_file(std::string_view line) {
  if (!(file_ << line << '\n') && write_error_ == 0) write_error_ = errno;
}

void Recorder::write_answers(Tick given_in) {
  const std::string_view answers = world_.answers.latest();
  if (answers.empty()) return;
  write("recording.answers", answers, nullptr, [&] { line_.field("given_in", given_in); });
  count_input(answers.size());
}

void Recorder::write_header() {
  const Source& source = world_.content->source();
  const std::string_view header = paths_.portable(make_line("recording.header", [&] {
    line_.field("format", recording_format).field("seed", world_.seed).field("content", to_hex(world_.content->hash()));
    line_.field("scenario", source.text.empty() ? world_.content->full_path() : source.scenario);
    line_.field("stop_on_fault", (world_.options.flags & TUMULT_STOP_ON_FAULT) != 0);
    if (!world_.content->on_disk()) line_.field("in_archive", true);
    line_.key("parts").list(part_names(world_));
    if (!world_.options.plugins.empty()) line_.object("game", [&] { write_game(); });
    describe_world(world_, line_.key("describe"));
  }));
  // These are content, so a path in them must stay as it was typed.
  Json typed;
  typed.field("source", source.text).key("settings").list(source.settings);
  write_to_file(join(header.substr(0, header.size() - 1), ",", typed.text(), "}"));
}

void Recorder::write_game() {
  const RecordedGame game = recorded_game_of(world_);
  line_.object("plugins", [&] {
    for (const auto& plugin : game.plugins) line_.key(plugin.first).list(plugin.second);
  });
  line_.field("answers", to_base64(game.answers));
}

void Recorder::write_hash() {
  const Fingerprint print(world_);
  write("recording.hash", [&] { line_.field("hash", to_hex(print.whole)).field("parts", to_base64(print.parts)); });
  // A game that crashes leaves a recording that is whole up to here.
  file_.flush();
  next_hash_ = world_.clock.tick + (hash_every_ != 0 ? hash_every_ : ticks_between_hashes(world_.store));
}

}  // namespace tumult::kernel
