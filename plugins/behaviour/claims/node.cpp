// The node `Claim`: it runs its first child while the agent holds a place, and its second, if any, while it waits.
#include <tumult/kinds/behaviour.hpp>

#include "claim_kind.hpp"

namespace tumult::claims {
namespace {

class ClaimNode {
 public:
  static constexpr std::array ports{
      PortSpec{"kind", TUMULT_PORT_CONSTANT, "The kind of claim", required},
      PortSpec{"target", TUMULT_PORT_ID, "A column with the id of the row to claim", required}};

  ClaimNode(Setup& setup, const Use& use, const ClaimKinds& kinds)
      : kind_(find_kind(kinds, symbol(use.port("kind").text()))),
        updates_(setup),
        target_(use.port("target")),
        token_(use.token()),
        meanwhile_(use.children().size() > 1 ? 1 : wait_child) {
    Agents(setup).expect(setup, use.table(), use.place());
    if (use.children().size() > 2)
      setup.error(use.place(), "`Claim` takes one child, or two if the second is to run while it waits");
    if (kind_ == nullptr) {
      setup.unknown(use.port("kind").place(), "claim", use.port("kind").text(), kinds, &ClaimKind::name);
      return;
    }
    const tumult_table* points_into = target_.column() != nullptr ? target_.column()->target : nullptr;
    if (points_into != nullptr && points_into != kind_->table.raw()) {
      setup.error(target_.place(), join("this claim is on rows of ", backquoted(kind_->table.name()), ", not of ",
                                        backquoted(points_into->name)));
    }
    setup.inherit(kind_->scope());
    updates_.let_wake(setup);
  }

  static void forget(Call&, std::span<const Row> rows, const ClaimKinds& kinds) {
    for (const ClaimKind* kind : kinds) {
      for (const Row row : rows) kind->claims.release(row);
    }
  }

  void choose(Call& call, const AgentBatch& batch) const {
    for (std::size_t at = 0; at < batch.size(); ++at) {
      const Row agent = batch.rows()[at];
      batch.child(at) = child_for(call, agent, batch.child(at) == 0);
      if (batch.child(at) == no_child) release(call, agent);
    }
  }
  void halt(Call& call, Row agent) const { release(call, agent); }
  void child_ended(Call& call, const AgentBatch& batch, std::uint32_t) const {
    for (const Row agent : batch.rows()) release(call, agent);
  }

 private:
  std::uint8_t child_for(const Call& call, Row agent, bool was_holding) const {
    const Claims& claims = kind_->claims;
    const Id target = target_.id(agent);
    const Row row = kind_->table.row(target);
    const bool is_own = claims.is_of(agent, token_);
    // A node that has lost the agent's one claim to another node does not fight it.
    if (row == no_row || (was_holding && !is_own && claims.stage(agent) != ClaimStage::unclaimed)) return no_child;
    if (is_own && claims.target[agent] == target && kind_->holds(agent)) return 0;
    // Nobody else can ask for the place until the sweep has freed it, so to ask now would be to keep it.
    if (kind_->is_leaving(call, row, agent)) {
      kind_->await_room(agent, target);
      release(call, agent);
      return meanwhile_;
    }
    if (kind_->has_room(row, agent)) {
      claims.ask(agent, target, token_);
      updates_.wake_in(agent, 1);  // It yields: the answer is there by then.
      return meanwhile_;
    }
    kind_->await_room(agent, target);
    release(call, agent);
    return meanwhile_ == wait_child ? no_child : meanwhile_;
  }

  void release(const Call& call, Row agent) const {
    if (kind_->claims.is_of(agent, token_)) kind_->release(call, agent);
  }

  const ClaimKind* kind_;
  AgentUpdates updates_;
  Port target_;
  std::uint32_t token_;
  std::uint8_t meanwhile_;  ///< The child to run until there is a place.
};

}  // namespace

void add_node(const Setup& setup, const ClaimKinds& kinds) {
  provide_behaviour<ClaimNode>(setup, "Claim", "Runs its child while the agent holds one of a row's places", kinds);
}

}  // namespace tumult::claims
