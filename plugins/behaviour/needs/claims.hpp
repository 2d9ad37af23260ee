// Each agent's one claim on a spot: a leaf asks, `needs.settle` grants, the leaf brings the agent there,
// `needs.settle` starts the use, and `needs.live` ends it.
#pragma once

#include "spots.hpp"

namespace tumult::needs {

using enum ClaimStage;

inline constexpr std::uint32_t any_number_of_portions = UINT32_MAX;
inline constexpr Tick untimed = -1;

class SpotClaims : public Claims {
 public:
  /// `setup` may write them.
  SpotClaims(const Setup& setup, const Agents& agents)
      : Claims(setup, agents,
               setup.guarded_column<Id>(agents.table, "spot", "The spot that it is using, or on its way to",
                                        {.target = "spots"}),
               "claim"),
        agents_(agents),
        setup_(setup) {}

  tumult_scope* scope() const { return setup_.scope(); }

  /// Whether this agent's side of a claim on that spot stands.
  bool stands(Id agent, Id on, bool as_helper) const {
    return Claims::stands(agent, on) && assisting.read()[agents_.table.row(agent)] == as_helper;
  }
  void release(Row row) const {
    Claims::release(row);
    meeting[row] = Symbol::none;
  }

  /// Has an agent leave a need alone, with any others that it has put off, until that tick at least.
  void put_off_until(const Call& call, Row row, NeedSet need, Tick until) const {
    if (call.tick() >= retry_at[row]) put_off[row] = 0;
    put_off[row] |= need;
    retry_at[row] = std::max(retry_at[row], until);
  }

 private:
  template <class T>
  Write<T> shown(const char* name, const char* help, const ColumnOptions& options = {}) const {
    return setup_.guarded_column<T>(agents_.table, name, help, options);
  }
  template <class T>
  Write<T> own(const char* name, const char* help) const {
    return setup_.private_column<T>(agents_.table, name, help);
  }

  const Agents& agents_;
  Setup setup_;

 public:
  const Write<Id> spot = target;
  const Write<Symbol> meeting = shown<Symbol>("meeting", "The need for which it claimed that spot", {.names = "need"});
  const Write<Symbol> using_kind =
      shown<Symbol>("using", "The kind of spot that it has started to use", {.names = "spot"});
  const Write<bool> assisting = shown<bool>("assisting", "Whether it claimed the spot to help its holder");
  const Write<bool> any_kind = own<bool>("claim_any_kind", "Whether any kind that meets the need would do");
  const Write<bool> needs_help = own<bool>("claim_needs_help", "Whether the spot works for it only with a helper");
  const Write<float> waited = own<float>("claim_waited", "Seconds spent getting no nearer, or waiting for that helper");
  const Write<float> distance = own<float>("claim_distance", "Metres to the spot, on the way there");
  const Write<float> nearest =
      setup_.private_column<float>(agents_.table, "claim_nearest", "The least that those have been", {.initial = 1e9});
  const Write<Tick> barred_until =
      own<Tick>("barred_until", "The tick at which one who could not get there may ask again");
  const Write<float> portion_left = own<float>("claim_portion_left", "Seconds left of the portions that it has taken");
  const Write<std::uint32_t> portions = own<std::uint32_t>("claim_portions", "How many more portions it may take");
  const Write<Tick> ticks_left = setup_.private_column<Tick>(
      agents_.table, "claim_ticks_left", "How much longer it is to use the spot", {.initial = untimed});
  const Write<Tick> last_checked =
      own<Tick>("last_checked", "When a Satisfy last looked for a need while it used a spot");
  const Write<NeedSet> put_off = own<NeedSet>("put_off", "A bit for each need for which it found no spot");
  const Write<Tick> retry_at = own<Tick>("retry_at", "The tick at which it looks for them again");
};

/// All that the plugin's parts share.
struct NeedsState {
  explicit NeedsState(const Setup& setup)
      : agents(setup),
        levels(setup, agents),
        spots(setup.part().make<Spots>(levels, agents)),
        claims(setup.part(), agents),
        retry_after(setup.to_ticks(
            setup.seconds("retry_after", 2, "How long an agent who finds no spot for a need puts it off"))),
        give_up_after(
            setup.seconds("give_up_after", 30, "How long one who stands still keeps the spot that it is bound for")) {}

  /// Reports the fault of a name that content worked out in play, unless it is empty.
  void report_unknown(const Call& call, Place place, Row row, const char* what, Symbol name) const {
    if (name == Symbol::none) return;
    call.fault(place, agents.table, agents.table.id(row),
               join("there is no ", what, " called ", backquoted(call.text(name))));
  }

  Agents agents;
  NeedLevels levels;
  Spots& spots;
  SpotClaims claims;
  Tick retry_after;
  float give_up_after;  ///< Seconds.
};

}  // namespace tumult::needs
