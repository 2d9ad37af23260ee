// Messages between trees: the queue, the leaves that send and await them, and the command that sends one.
#pragma once

#include <map>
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

  /// While trees are built. Beyond 32 names, some share a bit.
  std::uint32_t bit_of(Symbol message) const;

  mutable std::map<Symbol, std::size_t> bits_;
  Agents agents_;
  Index<Symbol, Id> by_address_;
  Read<Id> sender_;
  Read<float> value_;
  Write<Tick> taken_at_;
  Write<std::uint32_t> taken_;
  Sender<Symbol, Id, float> post_;
};

}  // namespace tumult::trees
