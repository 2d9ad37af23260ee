// The leaf Affect, which changes other rows and globals. Agents take turns at that, after all trees have been ticked.
#pragma once

#include <tumult/services/removals.hpp>

#include "agents.hpp"
#include "outbox.hpp"

namespace trees {

class Affects {
 public:
  Affects(const tumult::Setup& setup, Catalogue& catalogue);

  void apply(tumult::Call& call, const Agents& agents);

 private:
  class Leaf;
  struct Turn {
    tumult::Id agent;
    const Leaf* leaf;
  };

  tumult::Value effects_;
  Outbox<Turn> turns_;
  tumult::Removals removals_;
};

}  // namespace trees
