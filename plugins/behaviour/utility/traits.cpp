// Traits: columns from 0 to 1 that each new agent draws for itself, unless it was given a value.
#include "parts.hpp"

namespace tumult::utility {
namespace {

constexpr double undrawn = -1;

struct Trait {
  Write<float> column;
  Symbol stream;
  double mean;
  double spread;
};

void draw(const Call& call, std::span<const Trait> traits, Row begin, Row end, bool at_start = false) {
  for (const Trait& trait : traits) {
    const auto values = trait.column.all();
    for (Row row = begin; row < end; ++row) {
      if (values[row] != undrawn) continue;
      const double deviation = Dice(call, trait.stream, trait.column.table().id(row)).normal();
      values[row] = static_cast<float>(std::clamp(trait.mean + trait.spread * deviation, 0.0, 1.0));
      if (at_start) call.mark_random(trait.column.raw(), row, 1);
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

  setup.on_start([&traits, agents](Call& call) { draw(call, traits, 0, agents.rows(), true); }, TUMULT_STAGE_DERIVE);
  // A patch may have added a trait.
  setup.on_restore([&traits, agents](Call& call) {
    const tumult_load_info& load = call.load();
    for (const Trait& trait : traits) {
      const auto added = std::span(load.new_columns, load.new_column_count);
      if (std::find(added.begin(), added.end(), trait.column.raw()) != added.end())
        draw(call, {&trait, 1}, 0, agents.rows());
    }
  });
  setup.system({.name = "utility.traits", .phase = Phase::begin, .table = agents, .chunk = 16 * chunk_rows},
               [&traits](Call& call) { draw(call, traits, call.begin(), call.end()); });
}

}  // namespace tumult::utility
