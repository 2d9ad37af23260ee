// The needs themselves: how they rise, when they are wanted, and what follows at their limits.
#include "levels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tumult/unstable/widest.hpp>

namespace tumult::needs {
namespace {

void add_to(const Need& need, Row first, std::span<const float> seconds, const float* rates) {
  float* const level = &need.level[first];
  const float limit = need.limit;
  if (!need.exact) {
    for (std::size_t at = 0; at < seconds.size(); ++at)
      level[at] = std::min(limit, std::max(0.0F, level[at] + rates[at] * seconds[at]));
    return;
  }
  double* const exact = &need.exact[first];
  for (std::size_t at = 0; at < seconds.size(); ++at) {
    // As `add_exactly`, but it chooses by multiplying, which compilers vectorise.
    const double shown = level[at];
    const float amount = rates[at] * seconds[at];
    const int holds = static_cast<int>(static_cast<float>(exact[at]) == level[at]);
    const int remains = static_cast<int>(level[at] + amount != 0);
    exact[at] = std::min<double>(limit, std::max(0.0, (shown + (exact[at] - shown) * holds + amount) * remains));
  }
  std::transform(exact, exact + seconds.size(), level, [](double sum) { return static_cast<float>(sum); });
}

}  // namespace

NeedLevels::NeedLevels(const Setup& setup, const Agents& agents)
    : pressure_(setup
                    .setting({"pressure", "number 0..1",
                              "The share by which every trigger has fallen when all needs are at their limits", "0.5"})
                    .real()),
      rate_setup_(setup.part()) {
  setup.name_set("need");
  const Value listed =
      setup.setting({"needs",
                     "map of object",
                     "The needs, in order of priority. Each is a column that runs from 0, satisfied, to its limit",
                     "{}",
                     {{"rate", "expression", "How much it rises in a second", "0"},
                      {"trigger", "number 0..1e9",
                       "The level at which it is wanted, before pressure; by default 70% of the limit", optional},
                      {"urgent", "number 0..1e9",
                       "The level from which it interrupts a lesser need; by default 90% of the limit", optional},
                      {"limit", "number 0.001..1e9", "The highest level", "100"},
                      {"initial", "number 0..1e9", "A new agent's level", "0"},
                      {"at_limit", "any", "Effects on an agent whose need has just reached the limit", optional},
                      {"help", "text", "What it means", "A need"}}});
  if (listed.size() > most_needs) {
    setup.error(listed.place(), join("there may be at most ", std::to_string(most_needs), " needs"));
    return;
  }
  const Setup defining = setup.part();
  for (const Value config : listed) {
    const std::string name(config.key());
    Need& need = all.emplace_back(Need{config, setup.intern(name)});
    need.limit = config["limit"].real();
    need.trigger = config["trigger"] ? config["trigger"].real() : need.limit * 7 / 10;
    need.urgent = config["urgent"] ? config["urgent"].real() : std::max(need.trigger, need.limit * 9 / 10);
    setup.name("need", name);
    if (config["initial"].real() > need.limit) setup.error(config["initial"].place(), "this is above the need's limit");
    if (need.trigger * (1 - pressure_) > need.limit)
      setup.warn(config["trigger"].place(), "this is so far above the need's limit that the need is never wanted");
    need.level = defining.column<float>(agents.table, name, std::string(config["help"].text()),
                                        {.initial = config["initial"].number(), .place = config.key_place()});
    if (!config["at_limit"]) continue;
    need.at_limit = defining.private_column<bool>(agents.table, name + "_at_limit",
                                                  "Whether its consequences have followed", {.flags = TUMULT_KEPT});
  }
}

void NeedLevels::connect() {
  for (Need& need : all) {
    need.rate = Expressions(rate_setup_).number(need.config["rate"], {.table = need.level.table()});
    allow_for(rate_setup_, need, need.rate);
  }
}

const Need* NeedLevels::find(Symbol name) const {
  const auto found = std::find_if(all.begin(), all.end(), [&](const Need& need) { return need.name == name; });
  return found != all.end() ? &*found : nullptr;
}

const Need* NeedLevels::expect(const Context& context, std::string_view name, Place typed_at) const {
  if (const Need* need = find(symbol(name))) return need;
  context.unknown(typed_at, "need", name, all, &Need::name);
  return nullptr;
}

void NeedLevels::allow_for(const Setup& setup, const Need& need, const Program& rate) {
  // A float rounds a step of this share of the limit by less than one part in a thousand.
  constexpr double least_step = 6e-5;
  if (!rate) return;
  const double step = std::abs(rate.constant_number()) * setup.dt();
  if (rate.constant() && (step == 0 || step >= least_step * need.limit)) return;
  all[&need - all.data()].exact = Expressions(setup.part()).exact_sum(need.level.raw());
}

void NeedLevels::let_read(const Setup& setup) const {
  for (const Need& need : all) setup.reads_own(need.level);
}

float NeedLevels::weight(const Need& need) const { return pressure_ / need.limit / static_cast<float>(all.size()); }

float NeedLevels::trigger_scale(Row row) const {
  float scale = 1;
  for (const Need& need : all) scale -= need.level.read()[row] * weight(need);
  return scale;
}

void NeedLevels::triggered_from(Row first, std::size_t count, NeedSet* sets) const {
  std::array<float, chunk_rows> scales;
  std::fill_n(scales.begin(), count, 1.0F);
  std::fill_n(sets, count, 0);
  for (const Need& need : all) {
    const float* const levels = &need.level.read()[first];
    const float share = weight(need);
    for (std::size_t at = 0; at < count; ++at) scales[at] -= levels[at] * share;
  }
  for (const Need& need : all) {
    const float* const levels = &need.level.read()[first];
    const NeedSet member = bit(need);
    const float trigger = need.trigger;
    for (std::size_t at = 0; at < count; ++at) {
      sets[at] |= levels[at] >= std::max(trigger * scales[at], std::numeric_limits<float>::min()) ? member : 0;
    }
  }
}

// Trees ask this of most of a chunk in every tick. It is then quicker to work it out for the rows between them too.
void NeedLevels::triggered(Rows rows, std::vector<NeedSet>& sets) const {
  Row first = no_row;
  Row last = 0;
  for (const Row row : rows) {
    first = std::min(first, row);
    last = std::max(last, row);
  }
  const bool dense = !rows.empty() && last - first < 16 * rows.size();
  const Row between = dense ? last - first + 1 : 0;
  sets.resize(rows.size() + between);
  NeedSet* const by_row = sets.data() + rows.size();
  for (Row done = 0; done < between; done += chunk_rows) {
    triggered_from(first + done, std::min(between - done, chunk_rows), by_row + done);
  }
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (dense) {
      sets[at] = by_row[rows[at] - first];
    } else {
      triggered_from(rows[at], 1, &sets[at]);
    }
  }
}

// One that is later in priority must be far nearer to its limit, or two would take turns and neither be met.
NeedSet NeedLevels::greater_than(const Need& met, Row row) const {
  constexpr float margin = 0.25F;
  NeedSet found = urgent(row) & ~bit(met);
  for (NeedSet later = found & ~(bit(met) - 1); later != 0; later &= later - 1) {
    const Need& need = all[std::countr_zero(later)];
    if (need.level.read()[row] / need.limit < met.level.read()[row] / met.limit + margin) found &= ~bit(need);
  }
  return found;
}

NeedRates::NeedRates(const Setup& setup, const NeedLevels& levels, const Agents& agents)
    : needs_(levels.all), alive_(agents.alive), updates_(setup), scratch_(setup) {
  setup.reads_own(alive_);
  setup.inherit(levels.rate_scope());
  for (const Need& need : needs_) {
    setup.writes(need.level);
    if (need.exact) setup.writes(need.exact);
  }
}

// Every rate is worked out before any need changes, so that their order makes no difference.
void NeedRates::evaluate(const Call& call, const Batch& batch, std::vector<float>& rates) const {
  rates.resize(needs_.size() * batch.size());
  for (std::size_t need = 0; need < needs_.size(); ++need) {
    float* const out = rates.data() + need * batch.size();
    if (needs_[need].rate.constant()) {
      std::fill_n(out, batch.size(), static_cast<float>(needs_[need].rate.constant_number()));
    } else {
      needs_[need].rate.evaluate(call, batch, out);
    }
  }
}

void NeedRates::rise(const Call& call) {
  auto& [rows, seconds, rates] = scratch_[call];
  // As bytes, because compilers do not vectorise loads of bool.
  const auto* alive = reinterpret_cast<const std::uint8_t*>(alive_.all().data());
  if (!updates_) {
    const auto dt = static_cast<float>(call.dt());
    seconds.resize(call.end() - call.begin());
    std::transform(alive + call.begin(), alive + call.end(), seconds.begin(),
                   [dt](std::uint8_t lives) { return dt * static_cast<float>(lives); });
    evaluate(call, Batch(call), rates);
    return add(call.begin(), seconds, rates.data(), seconds.size());
  }
  rows.resize(call.end() - call.begin());
  const Rows due = updates_.due(call, rows.data());
  if (due.empty()) return;
  seconds.clear();
  for (const Row row : due) seconds.push_back(updates_.seconds(row) * static_cast<float>(alive[row]));
  evaluate(call, due.size() == rows.size() ? Batch(call) : Batch(due), rates);
  for (std::size_t first = 0, end = 0; first < due.size(); first = end) {
    while (++end < due.size() && due[end] == due[end - 1] + 1) continue;
    add(due[first], std::span(seconds).subspan(first, end - first), rates.data() + first, due.size());
  }
}

void NeedRates::add(Row first, std::span<const float> seconds, const float* rates, std::size_t stride) const {
  with_widest_vectors([=, this](auto) {
    for (std::size_t need = 0; need < needs_.size(); ++need)
      add_to(needs_[need], first, seconds, rates + need * stride);
  });
}

}  // namespace tumult::needs
