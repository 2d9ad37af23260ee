// Traits: columns from 0 to 1 that each new agent draws for itself, unless it was given a value.
#include <cstring>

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

void draw(const Call& call, std::span<const Trait> traits, Row row, bool at_start) {
  for (const Trait& trait : traits) {
    if (trait.column[row] != undrawn) continue;
    const double deviation = Dice(call, trait.stream, trait.column.table().id(row)).normal();
    trait.column[row] = static_cast<float>(std::clamp(trait.mean + trait.spread * deviation, 0.0, 1.0));
    if (at_start) call.mark_random(trait.column.raw(), row, 1);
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

  // Play may lower a trait to the value that stands for undrawn, so an agent draws only once.
  const auto drawn = setup.private_column<bool>(agents, "traits_drawn", "Whether it has drawn its traits");
  const auto draw_for_all = [&traits, agents, drawn](const Call& call, bool at_start) {
    for (Row row = 0; row < agents.rows(); ++row) draw(call, traits, row, at_start);
    std::ranges::fill(drawn.all(), true);
  };
  setup.on_start([=](Call& call) { draw_for_all(call, true); }, TUMULT_STAGE_DERIVE);
  // A patch may have added a trait, or taken away the value that an agent was given.
  setup.on_restore([=](Call& call) {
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
