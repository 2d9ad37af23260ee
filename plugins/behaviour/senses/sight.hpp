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
  /// A stretch of the index that may hold something in an observer's range.
  struct Run {
    Row observer;
    Cone cone;
    std::span<const Neighbours::Entry> entries;
  };
  /// A row in an observer's cone.
  struct Near {
    Row observer;
    float distance_squared;
    const Neighbours::Entry* entry;
  };
  struct Scratch {
    std::vector<Row> lookers;
    std::vector<float> reactions;
    std::vector<Run> runs;
    std::vector<Near> near;
    std::vector<Glance> glances;
    Rays rays;
  };

  static void group_by_observer(std::vector<Glance>& glances);
  void find_lookers(const Call& call, Tick turn, std::vector<Row>& lookers) const;
  void find_runs(const Crowd& crowd, Scratch& scratch) const;
  std::span<const Near> find_near(const Minds& minds, const Crowd& crowd, Scratch& scratch) const;
  void glance_at(const Call& call, const Minds& minds, const Crowd& crowd, std::span<const Near> all,
                 std::vector<Glance>& glances) const;
  void keep_clear(const Call& call, Scratch& scratch) const;
  void ask_host(const Call& call, std::span<const Glance> glances) const;
  void remember(const Call& call, const Minds& minds, std::span<Glance> glances, Scratch& scratch) const;
  void refresh(const Minds& minds, Glance& glance) const;

  const Model& model_;
  Tick period_;
  ChunkLists<Glance> answered_{chunk_rows};
  PerWorker<Scratch> scratch_;
};

}  // namespace senses
