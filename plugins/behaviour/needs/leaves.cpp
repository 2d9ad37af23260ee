// The leaves Satisfy, Use and Assist: each claims a spot, brings the agent there, and waits until it is done.
#include "leaves.hpp"

#include <bit>
#include <tumult/kinds/behaviour.hpp>
#include <tumult/services/movement.hpp>

namespace needs {
namespace {

using tumult::Port;
using tumult::PortSpec;
using tumult::Progress;
using tumult::Status;

struct Shared {
  const Model& model;
  Chooser& chooser;
};

constexpr PortSpec pace_port{"pace", TUMULT_PORT_NUMBER, "Multiplies the agent's speed on the way", "1"};
constexpr PortSpec spot_port{"spot", TUMULT_PORT_TEXT, "The kind of spot", tumult::required};

class Claimant {
 public:
  struct Memory {
    Id bound_for;
    tumult::Movement::Ticket ticket;
    std::uint32_t started_at;  ///< The low bits of the first tick in which it was in use; 0 until then.
  };

  Claimant(Setup& setup, const tumult::Use& use, const Shared& shared)
      : model_(shared.model), shared_(shared), token_(use.token()), pace_(use.port("pace")), movement_(setup) {
    model_.agents.expect(setup, use.table(), use.place());
    setup.inherit(claims_.scope());
    setup.inherit(shared.chooser.scope());
    setup.reads(spots_.kind);
    model_.levels.let_read(setup);
  }

  static void forget(Call&, Rows rows, const Shared& shared) {
    for (const Row row : rows) shared.model.claims.release(row);
  }

  void halt(Call& call, Row row, Memory& memory) const {
    if (claims_.token[row] == token_) claims_.release(row);
    if (movement_) movement_.stop(call, row, memory.ticket);
  }

 protected:
  /// It leaves any earlier claim alone if there is no spot.
  bool ask(const Call& call, Row row, Memory& memory, Wish wish,
           std::uint32_t portions = any_number_of_portions) const {
    const Row spot = shared_.chooser.choose(call, row, wish);
    if (spot == tumult::no_row) return false;
    claims_.spot[row] = spots_.table.id(spot);
    claims_.stage[row] = asking;
    claims_.token[row] = token_;
    claims_.meeting[row] = wish.need != nullptr ? wish.need->name : Symbol::none;
    claims_.any_kind[row] = wish.kind == Spots::no_kind;
    claims_.assisting[row] = wish.to_assist;
    claims_.portions[row] = portions;
    approach(call, row, memory);
    return true;
  }

  Status carry_on(Call& call, Row row, Memory& memory) const {
    if (claims_.token[row] == token_ && claims_.stage[row] == going) approach(call, row, memory);
    const std::uint8_t stage = claims_.token[row] == token_ ? claims_.stage[row] : std::uint8_t{failed};
    if (stage >= asking && stage <= in_use) return Status::running;
    halt(call, row, memory);
    return tumult::success_if(stage == finished);
  }

  /// Has the claim end well in this tick, so that the leaf succeeds in the next.
  void finish(Row row) const {
    if (claims_.token[row] != token_) return;
    claims_.portions[row] = 0;
    claims_.portion_left[row] = 0;
  }

  /// The kind that the port `spot` names, or `no_kind` if it is empty.
  std::size_t kind_named(const Call& call, Row row, const Port& port) const {
    const std::size_t kind = spots_.find_kind(port.symbol(row));
    if (kind != Spots::no_kind || port.symbol(row) == Symbol::none) return kind;
    throw tumult::Error(port.place(),
                        tumult::join("there is no kind of spot called '", call.text(port.symbol(row)), "'"));
  }

  const Model& model_;
  const Claims& claims_ = model_.claims;
  const Spots& spots_ = model_.spots;
  const Shared& shared_;

 private:
  // It sets out on asking, and turns if it is granted another spot.
  // With no `movement` the game brings the agent, and it has arrived once it is within reach.
  void approach(const Call& call, Row row, Memory& memory) const {
    const Row spot = spots_.table.row(claims_.spot[row]);
    const std::size_t kind = spot != tumult::no_row ? spots_.find_kind(spots_.kind.read()[spot]) : Spots::no_kind;
    if (kind == Spots::no_kind) return claims_.end(row, failed);
    const Vec3& position = spots_.position.read()[spot];
    const float reach = spots_.kinds[kind].reach;
    Progress walk = Progress::under_way;
    if (!movement_) {
      if (tumult::distance(model_.agents.position[row], position) <= reach) walk = Progress::arrived;
    } else if (std::exchange(memory.bound_for, claims_.spot[row]) != claims_.spot[row]) {
      const float within = claims_.assisting[row] ? 0.9F * reach : 0;
      memory.ticket = movement_.go(call, row, {position, within, static_cast<float>(pace_.number(row))});
    } else {
      walk = movement_.progress(call, row, memory.ticket);
    }
    if (claims_.stage[row] == going && walk != Progress::under_way) {
      claims_.stage[row] = walk == Progress::arrived ? arrived : failed;
    }
  }

  std::uint32_t token_;
  Port pace_;
  tumult::Movement movement_;
};

/// It keeps to the need that it chose until that is met, so a second need never cancels the trip for the first.
class Satisfy : public Claimant {
 public:
  static constexpr std::array ports{
      PortSpec{"need", TUMULT_PORT_TEXT,
               "The need to meet, wanted or not; by default the first wanted one that has a spot", tumult::optional},
      pace_port};

  Satisfy(Setup& setup, const tumult::Use& use, const Shared& shared)
      : Claimant(setup, use, shared), need_(use.port("need")), wanted_(setup) {
    for (const Need& need : model_.levels.all) can_be_met_ |= need.can_be_met ? model_.levels.bit(need) : 0;
    if (!need_ || need_.column() != nullptr) return;
    const Need* need = model_.levels.expect(setup, need_.text(), need_.place());
    if (need != nullptr && !need->can_be_met) setup.warn(need_.place(), "no kind of spot satisfies this need");
  }

  void start(Call& call, const tumult::AgentBatch& batch) {
    std::vector<NeedSet>& wanted = wanted_[call];
    if (!need_) model_.levels.triggered(batch.rows(), wanted);
    for (std::size_t at = 0; at < batch.size(); ++at) {
      const Row row = batch.rows()[at];
      const NeedSet needs = (need_ ? named(call, row) : wanted[at]) & can_be_met_;
      batch.status(at) = needs != 0 ? ask_for_one(call, row, batch.memory<Memory>(row), needs) : Status::failure;
    }
  }

  Status tick(Call& call, Row row, Memory& memory) const { return carry_on(call, row, memory); }

 private:
  NeedSet named(const Call& call, Row row) const {
    const Symbol name = need_.symbol(row);
    if (const Need* need = model_.levels.find(name)) return model_.levels.bit(*need);
    if (name == Symbol::none) return 0;
    throw tumult::Error(need_.place(), tumult::join("there is no need called '", call.text(name), "'"));
  }

  // A need for which there is no spot is put off for a while, or a hungry crowd would search in every tick.
  Status ask_for_one(const Call& call, Row row, Memory& memory, NeedSet needs) const {
    if (call.tick() < claims_.retry_at[row]) needs &= ~claims_.put_off[row];
    for (; needs != 0; needs &= needs - 1) {
      const Need& need = model_.levels.all[std::countr_zero(needs)];
      if (need.level.read()[row] <= 0) return Status::success;
      if (ask(call, row, memory, {.need = &need})) return Status::running;
      claims_.put_off_until(call, row, model_.levels.bit(need), call.tick() + model_.retry_after);
    }
    return Status::failure;
  }

  Port need_;
  NeedSet can_be_met_ = 0;
  tumult::PerWorker<std::vector<NeedSet>> wanted_;
};

class UseSpot : public Claimant {
 public:
  static constexpr std::array ports{
      spot_port, PortSpec{"for", TUMULT_PORT_DURATION, "How long to use it", tumult::optional},
      PortSpec{"portions", TUMULT_PORT_NUMBER, "How many portions to take", tumult::optional}, pace_port};

  UseSpot(Setup& setup, const tumult::Use& use, const Shared& shared)
      : Claimant(setup, use, shared),
        spot_(use.port("spot")),
        lasts_(use.port("for")),
        portions_(use.port("portions")) {
    if (spot_.column() != nullptr) return;
    const std::size_t kind = spots_.expect_kind(setup, spot_.text(), spot_.place());
    if (kind != Spots::no_kind && portions_ && spots_.kinds[kind].portion == 0) {
      setup.error(portions_.place(), tumult::join(spot_.text(), " has no portions: give it a 'portion' or a 'stock'"));
    }
  }

  Status start(Call& call, Row row, Memory& memory) const {
    Wish wish{kind_named(call, row, spot_)};
    if (wish.kind == Spots::no_kind) return Status::failure;
    const NeedSet meets = spots_.kinds[wish.kind].meets;
    if (!lasts_ && !portions_ && meets != 0) wish.need = &model_.levels.all[std::countr_zero(meets)];
    const double portions = portions_ ? std::max(0.0, std::min(portions_.number(row), 1e9)) : any_number_of_portions;
    return ask(call, row, memory, wish, static_cast<std::uint32_t>(portions)) ? Status::running : Status::failure;
  }

  Status tick(Call& call, Row row, Memory& memory) const {
    if (lasts_ && claims_.stage[row] == in_use) {
      const auto now = static_cast<std::uint32_t>(call.tick());
      if (memory.started_at == 0) memory.started_at = std::max(now, 1U);
      if (now - memory.started_at + 1 >= call.to_ticks(lasts_.number(row))) finish(row);
    }
    return carry_on(call, row, memory);
  }

 private:
  Port spot_;
  Port lasts_;
  Port portions_;
};

class Assist : public Claimant {
 public:
  static constexpr std::array ports{spot_port, pace_port};

  Assist(Setup& setup, const tumult::Use& use, const Shared& shared)
      : Claimant(setup, use, shared), spot_(use.port("spot")) {
    if (spot_.column() != nullptr) return;
    const std::size_t kind = spots_.expect_kind(setup, spot_.text(), spot_.place());
    if (kind != Spots::no_kind && !spots_.kinds[kind].config["needs_help"]) {
      setup.error(spot_.place(), tumult::join(spot_.text(), " has no 'needs_help', so nobody there wants any"));
    }
  }

  Status start(Call& call, Row row, Memory& memory) const {
    const std::size_t kind = kind_named(call, row, spot_);
    return kind != Spots::no_kind && ask(call, row, memory, {.kind = kind, .to_assist = true}) ? Status::running
                                                                                               : Status::failure;
  }
  Status tick(Call& call, Row row, Memory& memory) const { return carry_on(call, row, memory); }

 private:
  Port spot_;
};

}  // namespace

void add_leaves(const Setup& setup, const Model& model, Chooser& chooser) {
  const Shared& shared = setup.keep<Shared>(Shared{model, chooser});
  const Setup own = setup.part();
  tumult::provide_behaviour<Satisfy>(own, "Satisfy", "Goes to the best spot for a need, and stays until it is met",
                                     shared);
  tumult::provide_behaviour<UseSpot>(own, "Use", "Goes to the best spot of a kind, and uses it", shared);
  tumult::provide_behaviour<Assist>(own, "Assist", "Helps the nearest agent who is waiting for it at a kind of spot",
                                    shared);
}

}  // namespace needs
