// Traits: columns from 0 to 1 that each new agent draws for itself, unless it was given a value.
#include <cstring>

#include "parts.hpp"

namespace tumult::utility {
namespace {

/// Outside a trait's range, and no value that play will give it.
constexpr float undrawn = -0x1p-100F;

struct Trait {
  Write<float> column;
  Symbol stream;
  double mean;
  double spread;
};

void draw(const Call& call, std::span<const Trait> traits, Row row, bool at_start) {
  for (const Trait& trait : traits) {
    if (trait.column[row] != undrawn) continue;
    const double deviation = Dice(call, trait.stream, trait.column.table().id(row)).normal();
    trait.column[row] = static_cast<float>(std::clamp(trait.mean + trait.spread * deviation, 0.0, 1.0));
    if (at_start) call.mark_random(trait.column.raw(), row, 1);
  }
}

/// In a save with no `traits_drawn`, -1 stands for undrawn: in a trait, and in any copy that a plugin keeps of one.
void take_former_undrawn(const Call& call) {
  for (std::uint32_t index = 0; const Table table{call.kernel().table_at(call.scope(), index)}; ++index) {
    for (const tumult_column* column : table.columns()) {
      if (column->type != TUMULT_F32 || column->lanes != 1) continue;
      if (*static_cast<const float*>(column->initial) != undrawn) continue;
      const std::span<float> cells = Write<float>(column).all();
      std::replace(cells.begin(), cells.end(), -1.0F, undrawn);
    }
  }
}

}  // namespace

void provide_traits(const Setup& setup, Table agents) {
  auto& traits = setup.keep<std::vector<Trait>>();
  for (const Value config : setup.setting({"traits",
                                           "map of object",
                                           "Columns from 0 to 1 that differ between agents",
                                           "{}",
                                           {{"mean", "number 0..1", "The usual value", "0.5"},
                                            {"spread", "number 0..1", "The standard deviation", "0.15"}}})) {
    const std::string name(config.key());
    traits.push_back({setup.column<float>(agents, name, "A trait, from 0 to 1",
                                          {.initial = undrawn, .place = config.key_place(), .low = 0, .high = 1}),
                      symbol(join("utility.trait.", name)), config["mean"].number(), config["spread"].number()});
  }
  if (traits.empty()) return;

  // One byte is quicker to search in each tick than every trait.
  const auto drawn = setup.private_column<bool>(agents, "traits_drawn", "Whether it has drawn its traits");
  const auto draw_for_all = [&traits, agents, drawn](const Call& call, bool at_start) {
    for (Row row = 0; row < agents.rows(); ++row) draw(call, traits, row, at_start);
    std::ranges::fill(drawn.all(), true);
  };
  setup.on_start([=](Call& call) { draw_for_all(call, true); }, TUMULT_STAGE_DERIVE);
  // A patch may have added a trait, or taken away the value that an agent was given.
  setup.on_restore([=](Call& call) {
    const std::span added(call.load().new_columns, call.load().new_column_count);
    if (std::ranges::count(added, drawn.raw()) != 0) take_former_undrawn(call);
    if (call.load().patched != 0) draw_for_all(call, false);
  });
  setup.system({.name = "utility.traits", .phase = Phase::begin, .table = agents, .chunk = 16 * chunk_rows},
               [&traits, drawn](Call& call) {
                 const std::span<bool> done = call.mine(drawn);
                 if (std::memchr(done.data(), 0, done.size()) == nullptr) return;
                 for (Row at = 0; at < done.size(); ++at) {
                   if (!std::exchange(done[at], true)) draw(call, traits, call.begin() + at, false);
                 }
               });
}

}  // namespace tumult::utility
