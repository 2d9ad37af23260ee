// Picks the best free spot for an agent, by the length of the walk and the price.
#pragma once

#include <tumult/unstable/nearest_first.hpp>

#include "claims.hpp"

namespace tumult::needs {

/// What an agent would do at a spot. To take over is to hold one that is `yielding`.
enum class SpotRole : std::uint8_t { hold, assist, take_over };

/// A spot of one kind, or else of any kind that meets a need.
struct SpotRequest {
  std::size_t kind = Spots::no_kind;
  const Need* need = nullptr;
  SpotRole role = SpotRole::hold;
};

class SpotFinder {
 public:
  SpotFinder(Setup& setup, const NeedsState& state);
  void connect(Setup& setup);
  void restore(Call&) { indexed_at_ = {}; }

  const NeedsState& state() const { return state_; }
  /// Inherit it to call `choose`.
  tumult_scope* scope() const { return setup_.scope(); }

  /// A row of `spots`, or `no_row`. It goes by the spots' side of each claim. With none free, an urgent need gets one
  /// that it can take over.
  Row choose(const Call& call, Row agent, SpotRequest request);

  /// Notes that a spot was granted, so that those who choose after that pass over it at no cost.
  void note_taken(std::size_t kind, Row spot, SpotRole role);

 private:
  /// One kind's spots as of this tick's sense phase.
  struct Listing {
    Program count;
    Program allowed;
    Program price;
    std::vector<Row> rows;  ///< Rising.
    std::vector<Id> ids;
    NearestFirst index;
    std::array<NearestFirst::Subset, 3> vacancies;  ///< By role.
  };
  struct SpotCandidate {
    float least_cost;  ///< In metres, were the walk straight.
    float price;       ///< In metres.
    Id id;
    Row spot;

    bool operator<(const SpotCandidate& other) const {
      return std::pair(least_cost, id) < std::pair(other.least_cost, other.id);
    }
  };

  struct Scratch {
    std::vector<SpotCandidate> candidates;
    NearestFirst::Frontier frontier;
  };

  void survey(const Call& call);
  void refresh_index();
  void shortlist(const Call& call, Row agent, std::size_t kind, SpotRole role, Scratch& scratch) const;
  bool is_vacant(Row spot, Id agent, std::size_t kind, SpotRole role) const;
  float walk(const Call& call, const Vec3& from, const Vec3& to) const;

  const NeedsState& state_;
  const Spots& spots_;
  Setup setup_;
  Value thrift_source_;
  Program thrift_;
  Navigation navigation_;
  std::vector<Listing> listings_;
  std::optional<std::array<std::uint64_t, 3>> indexed_at_;
  std::vector<Row> of_no_kind_;
  PerWorker<Scratch> scratch_;
};

/// The leaves Satisfy, Use and Assist.
void add_leaves(const Setup& setup, SpotFinder& finder);

}  // namespace tumult::needs
