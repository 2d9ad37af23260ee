// Messages between trees: the queue, the leaves that send and await them, and the command that sends one.
#pragma once

#include <tumult/agents.hpp>
#include <tumult/index.hpp>
#include <tumult/kinds/behaviour.hpp>

namespace tumult::trees {

class TreeMessages {
 public:
  explicit TreeMessages(const Setup& setup);

  /// The first message of that name to the agent, or else to everyone, or else `no_row`.
  Row find(Symbol message, Id agent) const;

 private:
  class Send;
  class Received;
  class Wait;

  Agents agents_;
  Index<Symbol, Id> by_address_;
  Read<Id> sender_;
  Read<float> value_;
  Write<Tick> taken_at_;
  Sender<Symbol, Id, float> post_;
};

}  // namespace tumult::trees
