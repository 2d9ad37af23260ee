// An action or a condition of the game's. The game answers it within the tick if it can, and else through an intent.
#pragma once

#include "bound_behaviour.hpp"
#include "request.hpp"

namespace tumult::trees {

class HostLeaf : public RequestLeaf {
 public:
  /// One port of this use.
  struct Argument {
    const HostPort* declared;
    Port port;
    ColumnShape shape;
    bool by_default;                        ///< The tree leaves it out.
    const tumult_column* column = nullptr;  ///< Of the table `intents`.

    std::size_t size() const { return cell_bytes(shape.type, shape.lanes); }
    /// Gives its value for an agent, as a cell of `column`.
    void read(Row row, std::byte* cell) const;
  };

  const Symbol name;
  const Place place;
  const bool is_condition;
  std::vector<Argument> arguments;

 protected:
  HostLeaf(NodeBuilder& builder, const BehaviourProvider& game, const HostNode& declared, const Requests& requests,
           bool condition);

  void ask(const TickContext& run, Row row) const final;

  BoundBehaviour game_;

 private:
  const Requests& requests_;
};

/// How the table `intents` stores a port. `given` is what one use gives it, or null.
ColumnShape argument_shape(const HostPort& declared, const Port* given);

std::unique_ptr<HostLeaf> make_host_leaf(NodeBuilder& builder, const BehaviourProvider& game, const HostNode& declared,
                                         const Requests& requests);

}  // namespace tumult::trees
