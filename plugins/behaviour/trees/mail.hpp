// Messages between trees: the queue, the leaves that send and await them, and the command that sends one.
#pragma once

#include <tumult/kinds/behaviour.hpp>

namespace trees {

class Mail {
 public:
  Mail(const tumult::Setup& setup, tumult::Table agents);

  /// Indexes this tick's messages. It comes before any `find`.
  void sort();
  /// The first message of that name to the agent, or else to everyone, or else `no_row`.
  tumult::Row find(tumult::Symbol message, tumult::Id agent) const;

 private:
  class Send;
  class Received;
  class Wait;
  using Address = std::tuple<tumult::Symbol, tumult::Id, tumult::Row>;

  tumult::Table agents_;
  tumult::Read<tumult::Symbol> message_;
  tumult::Read<tumult::Id> to_;
  tumult::Read<tumult::Id> sender_;
  tumult::Read<float> value_;
  tumult::Sender<tumult::Symbol, tumult::Id, float> post_;
  std::vector<Address> addresses_;
};

}  // namespace trees
