#include "link/history.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "commands/dispatch.hpp"
#include "loader/builder.hpp"
#include "saves/hash.hpp"
#include "saves/save.hpp"
#include "schedule/stepping.hpp"

namespace tumult::kernel {
namespace {

/// Fewer ticks between saves would slow the game, and more would slow going back. A larger world has slower ticks.
Tick ticks_between_saves(std::size_t state_bytes) {
  constexpr std::size_t byte_ticks = 16U << 20U;
  return static_cast<Tick>(std::clamp<std::size_t>(byte_ticks / (state_bytes + 1), 100, 500));
}

/// No stretch may take more than this part of the budget.
constexpr std::size_t fewest_stretches = 4;

constexpr std::string_view too_large =
    "No past is kept, as the world's state is too large for the link's `history_bytes`";

/// The first of some items, which are in order of their changes, that is at a change or after it.
template <class Items>
auto first_from(Items& items, std::uint64_t change) {
  return std::partition_point(items.begin(), items.end(), [change](const auto& each) { return each.change < change; });
}

}  // namespace

History::History(World& world, std::size_t budget)
    : world_(world), budget_(budget), has_game_(!recorded_game_of(world).plugins.empty()) {
  begin_stretch();
  world_.observers.push_back(this);
  if (budget_ != 0) ++world_.answers.keepers;
}

History::~History() {
  std::erase(world_.observers, this);
  if (budget_ != 0) --world_.answers.keepers;
}

std::optional<Tick> History::first_tick() const {
  return stretches_.empty() ? std::nullopt : std::optional(stretches_.front().tick);
}

void History::after_tick() {
  ++changes_;
  keep_answers();
  if (world_.clock.tick >= next_stretch_) begin_stretch();
}

void History::commanded(std::string_view method, Value params) {
  ++changes_;
  keep_answers();
  if (!stretches_.empty())
    keep({changes_, world_.clock.tick, std::string(method), nullptr, Json().value(params).text()});
}

void History::committed(const ColumnStore& column) {
  ++changes_;
  if (stretches_.empty()) return;
  Input input{changes_, world_.clock.tick, "", &column, std::string(column.bytes())};
  if (column.type == TUMULT_SYMBOL) {
    const std::span cells(reinterpret_cast<const Symbol*>(column.bytes().data()), input.data.size() / sizeof(Symbol));
    for (const Symbol name : std::set(cells.begin(), cells.end()))
      input.texts.emplace_back(world_.store.symbols.text(name));
  }
  keep(std::move(input));
}

void History::loaded() {
  ++changes_;
  forget_all();
  // A game that rolls back loads every frame, so after two loads close together the next save waits for one that lasts.
  constexpr Tick settling_ticks = 100;
  const bool rolling_back = changes_ < std::exchange(settled_at_, changes_ + settling_ticks);
  next_stretch_ = world_.clock.tick + settling_ticks;
  if (!rolling_back) begin_stretch();
  keep_answers();
}

void History::verified(std::uint64_t hash) { keep_hash(hash); }

void History::begin_stretch() {
  std::size_t state_bytes = 0;
  for (const TableStore* table : world_.store.tables()) state_bytes += table->rows * table->row_bytes();
  next_stretch_ = world_.clock.tick + ticks_between_saves(state_bytes);
  if (budget_ == 0 || !world_.failure.empty()) return forget_all();
  if (state_bytes >= budget_ / fewest_stretches) {
    problem_ = too_large;
    listener_.reset();
    return forget_all();
  }
  if (problem_ == too_large) problem_.clear();
  const std::uint64_t hash = hash_state(world_);
  keep_hash(hash);
  if (budget_ == 0) return;
  // A record's text may ask the game, and is made only for a listener. So this listens, to have those answers too.
  if (!listener_ && !world_.options.plugins.empty())
    listener_.emplace(
        world_.records, [](std::string_view) { return true; }, [](const TopicStore&, std::string_view) {});
  Buffer buffer;
  bytes_ +=
      stretches_.emplace_back(Stretch{changes_, world_.clock.tick, std::string(save_state(world_, buffer))}).bytes;
  keep_hash(hash);
}

void History::keep(Input input) {
  std::size_t bytes = sizeof(input) + input.method.size() + input.data.size();
  constexpr std::size_t bytes_beside_a_text = 32;
  for (const std::string& text : input.texts) bytes += bytes_beside_a_text + text.size();
  stretches_.back().inputs.push_back(std::move(input));
  count_bytes(bytes);
}

void History::keep_answers() {
  const std::string_view answers = world_.answers.latest();
  if (answers.empty() || stretches_.empty()) return;
  Stretch& stretch = stretches_.back();
  stretch.answer_ranges.push_back({changes_, stretch.answers.size(), answers.size()});
  stretch.answers += answers;
  count_bytes(sizeof(AnswerRange) + answers.size());
}

void History::keep_hash(std::uint64_t hash) {
  if (stretches_.empty()) return;
  std::vector<Checkpoint>& checkpoints = stretches_.back().checkpoints;
  if (!checkpoints.empty() && checkpoints.back().change == changes_) return;
  checkpoints.push_back({changes_, hash});
  count_bytes(sizeof(Checkpoint));
}

void History::count_bytes(std::size_t bytes) {
  Stretch& stretch = stretches_.back();
  stretch.bytes += bytes;
  bytes_ += bytes;
  if (stretch.bytes - stretch.save.size() <= budget_ / fewest_stretches) return stay_within_budget();
  // A game that gives this much would be slowed by having it all copied.
  give_up("No past is kept, as the game's writes and answers are too many for the link's `history_bytes`");
}

void History::give_up(std::string problem) {
  problem_ = std::move(problem);
  if (std::exchange(budget_, 0) != 0) --world_.answers.keepers;
  listener_.reset();
  forget_all();
}

void History::forget_all() {
  stretches_.clear();
  bytes_ = 0;
}

void History::stay_within_budget() {
  for (; bytes_ > budget_; stretches_.pop_front()) bytes_ -= stretches_.front().bytes;
}

World& History::at(Tick tick) {
  const auto after = std::partition_point(stretches_.begin(), stretches_.end(),
                                          [tick](const Stretch& each) { return each.tick <= tick; });
  if (after == stretches_.begin()) throw Error("the game has not kept that moment");
  if (tick > world_.clock.tick) throw Error("that moment has not come yet");
  Stretch& stretch = *std::prev(after);
  const auto inputs = std::count_if(stretch.inputs.begin(), stretch.inputs.end(),
                                    [tick](const Input& each) { return each.tick <= tick; });
  const std::uint64_t change = stretch.change + static_cast<std::uint64_t>(tick - stretch.tick + inputs);
  check_as_far_as(stretch, change);
  return replay(stretch, change);
}

void History::write_records(std::uint64_t before, Json& out) {
  constexpr std::size_t most_bytes = 16U << 20U;
  before = std::min(before, changes_);
  const auto after = first_from(stretches_, before);
  out.field("from", after == stretches_.begin() ? before : std::prev(after)->change).array("records", [&] {
    if (after == stretches_.begin()) return;
    Stretch& stretch = *std::prev(after);
    {
      const Records::Listener listener(
          replay(stretch, stretch.change).records, [](std::string_view) { return true; },
          [&out](const TopicStore&, std::string_view json) {
            if (out.text().size() < most_bytes) out.raw(json);
          });
      replay(stretch, before);
    }
    check_as_far_as(stretch, before);
  });
}

void History::check_as_far_as(Stretch& stretch, std::uint64_t change) {
  if (!has_game_ || change <= stretch.checked) return;
  // Only the last stretch can lack one. This one is not counted, so that nothing is forgotten here.
  if (first_from(stretch.checkpoints, change) == stretch.checkpoints.end() && world_.failure.empty())
    stretch.checkpoints.push_back({changes_, hash_state(world_)});
  const auto next = first_from(stretch.checkpoints, change);
  if (next != stretch.checkpoints.end()) replay(stretch, next->change);
}

World& History::replay(Stretch& stretch, std::uint64_t change) try {
  if (!past_) past_ = world_without_game(world_);
  run_to(stretch, change);
  return *past_;
} catch (const Error& error) {
  const char* advice =
      has_game_ ? "A replay has the answers of the game's own plugins, but not their tables, systems or commands"
                : "Try `tumult plugin check`";
  problem_ = join("The past cannot be shown: ", error.what(), ". ", advice);
  if (!past_) give_up(problem_);
  const std::uint64_t last_lost = past_ ? stretch.change : 0;
  for (; !stretches_.empty() && stretches_.front().change <= last_lost; stretches_.pop_front())
    bytes_ -= stretches_.front().bytes;
  throw Error(problem_);
}

void History::run_to(Stretch& stretch, std::uint64_t change) {
  // If anything below throws, the second world is at no known moment.
  std::uint64_t reached = std::exchange(past_change_, std::nullopt).value_or(change + 1);
  if (reached < stretch.change || reached > change) {
    reached = stretch.change;
    expect_answers(stretch, reached);
    load_state(*past_, stretch.save);
    compare_hash(stretch, reached);
  }
  for (auto input = first_from(stretch.inputs, reached + 1); reached < change; compare_hash(stretch, reached)) {
    expect_answers(stretch, ++reached);
    input != stretch.inputs.end() && input->change == reached ? apply(*input++) : step(*past_, 1);
  }
  past_change_ = change;
}

void History::expect_answers(const Stretch& stretch, std::uint64_t change) {
  const auto range = first_from(stretch.answer_ranges, change);
  const bool has_any = range != stretch.answer_ranges.end() && range->change == change;
  past_->answers.expect(has_any ? std::string_view(stretch.answers).substr(range->offset, range->length) : "");
}

void History::compare_hash(Stretch& stretch, std::uint64_t change) {
  const auto checkpoint = first_from(stretch.checkpoints, change);
  if (checkpoint == stretch.checkpoints.end() || checkpoint->change != change) return;
  if (hash_state(*past_) != checkpoint->hash)
    throw Error(join("its replay differs from the run at tick ", std::to_string(past_->clock.tick)));
  stretch.checked = std::max(stretch.checked, change);
}

void History::apply(const Input& input) {
  if (input.column == nullptr) {
    Arena arena;
    run_command(*past_, input.method, read_json(arena, input.data));
    return;
  }
  ColumnStore& column = past_->store.existing(input.column->table->name).existing(input.column->name);
  for (const std::string& text : input.texts) past_->store.symbols.intern(text);
  replay_commit(*past_, column, input.data);
}

}  // namespace tumult::kernel
