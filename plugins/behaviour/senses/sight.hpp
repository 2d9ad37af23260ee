// Looking: each agent in its turn finds what is in view and in line of sight, and brings its memory up to date.
#pragma once

#include "model.hpp"

namespace senses {

class Sight {
 public:
  Sight(const Setup& setup, const Model& model);

  /// Serial. Deals the host's answers out to the chunks of agents.
  void collect_answers();
  /// For a chunk of agents.
  void look(const Call& call, const Minds& minds);

 private:
  /// Something in an observer's view.
  struct Glance {
    Row observer;
    std::uint32_t shows_as;
    std::uint32_t table_bits;  ///< Ids of different tables may be equal, so these tell the tables apart.
    Id thing;
    Vec3 at;
  };
  struct Near {
    const Neighbours::Entry* entry;
    float distance_squared;
  };
  struct Scratch {
    std::vector<Row> lookers;
    std::vector<float> reactions;
    std::vector<Near> near;
    std::vector<Glance> glances;
    Rays rays;
  };

  void find_lookers(const Call& call, Tick turn, std::vector<Row>& lookers) const;
  void glance_round(const Call& call, const Minds& minds, Row observer, const Crowd& crowd, Scratch& scratch) const;
  void ask_host(const Call& call, std::span<const Glance> glances) const;
  void remember(const Call& call, const Minds& minds, std::span<Glance> glances, Scratch& scratch) const;
  void refresh(const Minds& minds, Glance& glance) const;

  const Model& model_;
  Tick period_;
  ChunkLists<Glance> answered_{chunk_rows};
  PerWorker<Scratch> scratch_;
};

}  // namespace senses
