#include "link/history.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "commands/dispatch.hpp"
#include "loader/builder.hpp"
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

}  // namespace

// A second world would call the game's own plugins, which answer for the present. So with those, nothing is kept.
History::History(World& world, std::size_t budget)
    : world_(world), budget_(world.options.plugins.empty() ? budget : 0) {
  begin_stretch();
  world_.observers.push_back(this);
}

History::~History() { std::erase(world_.observers, this); }

std::optional<Tick> History::first_tick() const {
  return stretches_.empty() ? std::nullopt : std::optional(stretches_.front().tick);
}

void History::after_tick() {
  ++changes_;
  if (world_.clock.tick >= next_stretch_) begin_stretch();
}

void History::commanded(std::string_view method, Value params) {
  ++changes_;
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
}

void History::begin_stretch() {
  std::size_t state_bytes = 0;
  for (const TableStore* table : world_.store.tables()) state_bytes += table->rows * table->row_bytes();
  next_stretch_ = world_.clock.tick + ticks_between_saves(state_bytes);
  if (state_bytes >= budget_ / fewest_stretches || !world_.failure.empty()) return forget_all();
  Buffer buffer;
  bytes_ +=
      stretches_.emplace_back(Stretch{changes_, world_.clock.tick, std::string(save_state(world_, buffer))}).bytes;
  stay_within_budget();
}

void History::keep(Input input) {
  std::size_t bytes = sizeof(input) + input.method.size() + input.data.size();
  constexpr std::size_t bytes_beside_a_text = 32;
  for (const std::string& text : input.texts) bytes += bytes_beside_a_text + text.size();
  Stretch& stretch = stretches_.back();
  stretch.inputs.push_back(std::move(input));
  stretch.bytes += bytes;
  bytes_ += bytes;
  if (stretch.bytes - stretch.save.size() <= budget_ / fewest_stretches) return stay_within_budget();
  // A game that writes this much would be slowed by having it all copied.
  budget_ = 0;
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
  const Stretch& stretch = *std::prev(after);
  const auto inputs = std::count_if(stretch.inputs.begin(), stretch.inputs.end(),
                                    [tick](const Input& each) { return each.tick <= tick; });
  return replay(stretch, stretch.change + static_cast<std::uint64_t>(tick - stretch.tick + inputs));
}

void History::write_records(std::uint64_t before, Json& out) {
  constexpr std::size_t most_bytes = 16U << 20U;
  before = std::min(before, changes_);
  const auto after = std::partition_point(stretches_.begin(), stretches_.end(),
                                          [before](const Stretch& each) { return each.change < before; });
  out.field("from", after == stretches_.begin() ? before : std::prev(after)->change).array("records", [&] {
    if (after == stretches_.begin()) return;
    const Stretch& stretch = *std::prev(after);
    const Records::Listener listener(
        replay(stretch, stretch.change).records, [](std::string_view) { return true; },
        [&out](const TopicStore&, std::string_view json) {
          if (out.text().size() < most_bytes) out.raw(json);
        });
    replay(stretch, before);
  });
}

World& History::replay(const Stretch& stretch, std::uint64_t change) {
  if (!past_) past_ = world_at_start(world_, world_.seed);
  // If anything below throws, the second world is at no known moment.
  std::uint64_t reached = std::exchange(past_change_, std::nullopt).value_or(change + 1);
  if (reached < stretch.change || reached > change) {
    load_state(*past_, stretch.save);
    reached = stretch.change;
  }
  auto input = std::partition_point(stretch.inputs.begin(), stretch.inputs.end(),
                                    [reached](const Input& each) { return each.change <= reached; });
  while (reached < change) {
    ++reached;
    input != stretch.inputs.end() && input->change == reached ? apply(*input++) : step(*past_, 1);
  }
  past_change_ = change;
  return *past_;
}

void History::apply(const Input& input) {
  if (input.column == nullptr) {
    Arena arena;
    run_command(*past_, input.method, read_json(arena, input.data));
    return;
  }
  ColumnStore& column = past_->store.existing(input.column->table->name).existing(input.column->name);
  if (input.data.size() != column.bytes().size()) throw Error("the run does not repeat; try `tumult plugin check`");
  for (const std::string& text : input.texts) past_->store.symbols.intern(text);
  std::copy(input.data.begin(), input.data.end(), column.cells.data());
  commit(*past_, column);
}

}  // namespace tumult::kernel
