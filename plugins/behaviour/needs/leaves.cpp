// The leaves Satisfy, Use and Assist: each claims a spot, brings the agent there, and waits until it is done.

#include <bit>
#include <tumult/kinds/behaviour.hpp>
#include <tumult/services/movement.hpp>

#include "spot_finder.hpp"

namespace tumult::needs {
namespace {

constexpr PortSpec pace_port{"pace", TUMULT_PORT_NUMBER, "Multiplies the agent's speed on the way", "1"};
constexpr PortSpec spot_port{"spot", TUMULT_PORT_TEXT, "The kind of spot", required};

class SpotLeaf {
 public:
  struct Memory {
    Id bound_for;
    Movement::Ticket ticket;
    std::uint32_t started_at;  ///< Only in saves of format 1: the low bits of the first tick of use, or 0.

    void name_fields(MemoryFields& fields) const {
      fields.add("bound_for", bound_for).add("ticket", ticket).add("started_at", started_at);
    }
  };

  SpotLeaf(Setup& setup, const Use& use, SpotFinder& finder)
      : state_(finder.state()), finder_(finder), token_(use.token()), pace_(use.port("pace")), movement_(setup) {
    state_.agents.expect(setup, use.table(), use.place());
    setup.inherit(claims_.scope());
    setup.inherit(finder.scope());
    setup.reads(spots_.kind);
    state_.levels.let_read(setup);
  }

  static void forget(Call&, Rows rows, SpotFinder& finder) {
    for (const Row row : rows) finder.state().claims.release(row);
  }

  void halt(Call& call, Row row, Memory& memory) const {
    if (claims_.is_of(row, token_)) claims_.release(row);
    if (movement_) movement_.stop(call, row, memory.ticket);
  }

 protected:
  /// It leaves any earlier claim alone if there is no spot.
  bool ask(const Call& call, Row row, Memory& memory, SpotRequest request,
           std::uint32_t portions = any_number_of_portions) const {
    const Row spot = call.tick() >= claims_.barred_until[row] ? finder_.choose(call, row, request) : no_row;
    if (spot == no_row) return false;
    claims_.ask(row, spots_.table.id(spot), token_);
    claims_.meeting[row] = request.need != nullptr ? request.need->name : Symbol::none;
    claims_.any_kind[row] = request.kind == Spots::no_kind;
    claims_.assisting[row] = request.role == SpotRole::assist;
    claims_.portions[row] = portions;
    claims_.ticks_left[row] = untimed;
    approach(call, row, memory);
    return true;
  }

  Status carry_on(Call& call, Row row, Memory& memory) const {
    if (claims_.is_of(row, token_) && claims_.stage(row) == granted) approach(call, row, memory);
    const ClaimStage stage = claims_.is_of(row, token_) ? claims_.stage(row) : failed;
    if (stage >= asking && stage <= in_use) return Status::running;
    halt(call, row, memory);
    return success_if(stage == finished);
  }

  bool has_claim(Row row) const { return claims_.is_of(row, token_) && claims_.is_held(row); }

  /// The kind that the port `spot` names, or `no_kind` if it is empty.
  std::size_t kind_named(const Call& call, Row row, const Port& port) const {
    const std::size_t kind = spots_.find_kind(port.symbol(row));
    if (kind == Spots::no_kind) state_.report_unknown(call, port.place(), row, "kind of spot", port.symbol(row));
    return kind;
  }

  const NeedsState& state_;
  const SpotClaims& claims_ = state_.claims;
  const Spots& spots_ = state_.spots;
  SpotFinder& finder_;

 private:
  // It sets out on asking, and turns if it is granted another spot.
  // With no `movement` the game brings the agent, and it has arrived once it is within reach.
  void approach(const Call& call, Row row, Memory& memory) const {
    const Row spot = spots_.table.row(claims_.spot[row]);
    const std::size_t kind = spot != no_row ? spots_.find_kind(spots_.kind.read()[spot]) : Spots::no_kind;
    if (kind == Spots::no_kind) return claims_.move_to(row, failed);
    const Vec3& position = spots_.position.read()[spot];
    const float reach = spots_.kinds[kind].reach;
    Progress walk = Progress::under_way;
    if (!movement_) {
      if (distance(state_.agents.position[row], position) <= reach) walk = Progress::arrived;
    } else if (std::exchange(memory.bound_for, claims_.spot[row]) != claims_.spot[row]) {
      const float within = claims_.assisting[row] ? 0.9F * reach : 0;
      memory.ticket = movement_.go(call, row, {position, within, static_cast<float>(pace_.number(row))});
    } else {
      walk = movement_.progress(call, row, memory.ticket);
    }
    if (claims_.stage(row) == granted && walk != Progress::under_way) {
      claims_.move_to(row, walk == Progress::arrived ? arrived : failed);
    }
  }

  std::uint32_t token_;
  Port pace_;
  Movement movement_;
};

/// It keeps to the need that it chose until that is met, unless a greater one nears its limit.
class Satisfy : public SpotLeaf {
 public:
  static constexpr std::array ports{
      PortSpec{"need", TUMULT_PORT_TEXT,
               "The need to meet, wanted or not; by default the first wanted one that has a spot", optional},
      pace_port};

  Satisfy(Setup& setup, const Use& use, SpotFinder& finder)
      : SpotLeaf(setup, use, finder), need_(use.port("need")), wanted_(setup) {
    setup.inherit(state_.levels.rate_scope());
    finder.tree_needs.emplace_back(symbol(use.tree_name()), [this] {
      const Need* only = state_.levels.find(symbol(need_.text()));
      return only != nullptr ? state_.levels.bit(*only) : spots_.meets;
    });
    if (!need_ || need_.column() != nullptr) return;
    const Need* need = state_.levels.expect(setup, need_.text(), need_.place());
    setup.on_connect(
        [this, need](Setup& own) {
          if (need != nullptr && (spots_.meets & state_.levels.bit(*need)) == 0)
            own.warn(need_.place(), "no kind of spot satisfies this need");
        },
        TUMULT_STAGE_FINISH);
  }

  void start(Call& call, const AgentBatch& batch) {
    std::vector<NeedSet>& wanted = wanted_[call];
    if (!need_) state_.levels.triggered(batch.rows(), wanted);
    for (std::size_t at = 0; at < batch.size(); ++at) {
      const Row row = batch.rows()[at];
      if (claims_.stage(row) == in_use) claims_.last_checked[row] = call.tick();
      const NeedSet needs = (need_ ? named(call, row) : wanted[at]) & spots_.meets;
      batch.status(at) = needs != 0 ? ask_for_one(call, row, batch.memory<Memory>(row), needs) : Status::failure;
    }
  }

  Status tick(Call& call, Row row, Memory& memory) const {
    if (!need_ && has_claim(row) && state_.levels.urgent(row) != 0) {
      if (ask_for_one(call, row, memory, interrupting(call, row)) == Status::running) return Status::running;
    }
    return carry_on(call, row, memory);
  }

 private:
  // A use that is about to end is left to end, if the other need can wait that long. One that is later in priority
  // waits longer.
  NeedSet interrupting(const Call& call, Row row) const {
    const Need* met = state_.levels.find(claims_.meeting[row]);
    NeedSet needs = met != nullptr ? state_.levels.greater_than(*met, row) & spots_.meets : 0;
    const std::size_t kind = spots_.find_kind(claims_.using_kind[row]);
    if (needs == 0 || kind == Spots::no_kind) return needs;
    const float relief =
        claims_.needs_help[row] && claims_.waited[row] > 0 ? 0 : spots_.kinds[kind].relief(call, *met, row);
    const float seconds_left = relief > 0 ? met->level.read()[row] / relief : 1e9F;
    for (const Need& need : state_.levels.all) {
      if ((needs & state_.levels.bit(need)) == 0) continue;
      const float rise = need.rate.value<float>(call, Batch::of(row)) - spots_.kinds[kind].relief(call, need, row);
      const float about_to_end = &need < met ? 10 : 60;  // Seconds.
      const bool can_wait =
          seconds_left < about_to_end && need.level.read()[row] + 2 * rise * seconds_left < need.limit;
      if (can_wait || (rise < 0 && (spots_.kinds[kind].meets & state_.levels.bit(need)) != 0))
        needs &= ~state_.levels.bit(need);
    }
    return needs;
  }

  NeedSet named(const Call& call, Row row) const {
    const Symbol name = need_.symbol(row);
    if (const Need* need = state_.levels.find(name)) return state_.levels.bit(*need);
    state_.report_unknown(call, need_.place(), row, "need", name);
    return 0;
  }

  // A need for which there is no spot is put off for a while, or a hungry crowd would search in every tick.
  Status ask_for_one(const Call& call, Row row, Memory& memory, NeedSet needs) const {
    if (call.tick() < claims_.retry_at[row]) needs &= ~claims_.put_off[row];
    const NeedSet urgent = state_.levels.urgent(row);
    while (needs != 0) {
      const Need& need = state_.levels.all[std::countr_zero((needs & urgent) != 0 ? needs & urgent : needs)];
      needs &= ~state_.levels.bit(need);
      if (need.level.read()[row] <= 0) return Status::success;
      if (ask(call, row, memory, {.need = &need})) return Status::running;
      claims_.put_off_until(call, row, state_.levels.bit(need), call.tick() + state_.retry_after);
    }
    return Status::failure;
  }

  Port need_;
  PerWorker<std::vector<NeedSet>> wanted_;
};

class UseSpot : public SpotLeaf {
 public:
  static constexpr std::array ports{spot_port, PortSpec{"for", TUMULT_PORT_DURATION, "How long to use it", optional},
                                    PortSpec{"portions", TUMULT_PORT_NUMBER, "How many portions to take", optional},
                                    pace_port};

  UseSpot(Setup& setup, const Use& use, SpotFinder& finder)
      : SpotLeaf(setup, use, finder),
        spot_(use.port("spot")),
        lasts_(use.port("for")),
        portions_(use.port("portions")) {
    if (spot_.column() != nullptr) return;
    const std::size_t kind = spots_.expect_kind(setup, spot_.text(), spot_.place());
    if (kind != Spots::no_kind)
      finder.tree_needs.emplace_back(symbol(use.tree_name()), [this, kind] { return spots_.kinds[kind].meets; });
    if (kind != Spots::no_kind && portions_ && spots_.kinds[kind].portion == 0) {
      setup.error(portions_.place(),
                  join(backquoted(spot_.text()), " has no portions: give it a `portion` or a `stock`"));
    }
  }

  Status start(Call& call, Row row, Memory& memory) const {
    SpotRequest request{kind_named(call, row, spot_)};
    if (request.kind == Spots::no_kind) return Status::failure;
    for (const Need& need : state_.levels.all) {
      const bool open_ended = !lasts_ && !portions_ && request.need == nullptr;
      if (open_ended && spots_.kinds[request.kind].relief(call, need, row) > 0) request.need = &need;
    }
    const double portions = portions_ ? std::max(0.0, std::min(portions_.number(row), 1e9)) : any_number_of_portions;
    if (!ask(call, row, memory, request, static_cast<std::uint32_t>(portions))) return Status::failure;
    if (lasts_) claims_.ticks_left[row] = call.to_ticks(lasts_.number(row));
    return Status::running;
  }

  Status tick(Call& call, Row row, Memory& memory) const {
    if (lasts_ && has_claim(row) && claims_.ticks_left[row] == untimed) {
      const Tick used = memory.started_at != 0 ? static_cast<std::uint32_t>(call.tick()) - memory.started_at : 0;
      claims_.ticks_left[row] = std::max<Tick>(0, call.to_ticks(lasts_.number(row)) - used);
    }
    return carry_on(call, row, memory);
  }

 private:
  Port spot_;
  Port lasts_;
  Port portions_;
};

class Assist : public SpotLeaf {
 public:
  static constexpr std::array ports{spot_port, pace_port};

  Assist(Setup& setup, const Use& use, SpotFinder& finder) : SpotLeaf(setup, use, finder), spot_(use.port("spot")) {
    if (spot_.column() != nullptr) return;
    const std::size_t kind = spots_.expect_kind(setup, spot_.text(), spot_.place());
    if (kind != Spots::no_kind && !spots_.kinds[kind].config["needs_help"]) {
      setup.error(spot_.place(), join(backquoted(spot_.text()), " has no `needs_help`, so nobody there wants any"));
    }
  }

  Status start(Call& call, Row row, Memory& memory) const {
    const std::size_t kind = kind_named(call, row, spot_);
    return kind != Spots::no_kind && ask(call, row, memory, {.kind = kind, .role = SpotRole::assist}) ? Status::running
                                                                                                      : Status::failure;
  }
  Status tick(Call& call, Row row, Memory& memory) const { return carry_on(call, row, memory); }

 private:
  Port spot_;
};

}  // namespace

void add_leaves(const Setup& setup, SpotFinder& finder) {
  const Setup own = setup.part();
  provide_behaviour<Satisfy>(own, "Satisfy", "Goes to the best spot for a need, and stays until it is met", finder);
  provide_behaviour<UseSpot>(own, "Use", "Goes to the best spot of a kind, and uses it", finder);
  provide_behaviour<Assist>(own, "Assist", "Helps the nearest agent who is waiting for it at a kind of spot", finder);
}

}  // namespace tumult::needs
