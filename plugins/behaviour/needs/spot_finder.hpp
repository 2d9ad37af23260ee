// Keeps an index of each kind's free spots, and offers the nearest to a query, which weighs the walk and the price.
#pragma once

#include <functional>
#include <tumult/index.hpp>
#include <tumult/unstable/nearest_first.hpp>
#include <tumult/unstable/queries.hpp>

#include "claims.hpp"

namespace tumult::needs {

/// What an agent would do at a spot. To take over is to hold one that is `yielding`. A visit takes no time, so the
/// spot need not be free; for one out of sight it need not be reachable either.
enum class SpotRole : std::uint8_t { hold, assist, take_over, visit, visit_unseen };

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

  /// The kind and the row of the spot for a visit, or `no_kind`. One out of sight may use a kind that lists no spots.
  std::pair<std::size_t, Row> choose_to_visit(const Call& call, Row agent, const Need& need, SpotRole role);
  /// Serial. Call it before choosing, outside a tick.
  void refresh_index();

  /// For each tree, its leaves' ways of saying which needs they meet.
  std::vector<std::pair<Symbol, std::function<NeedSet()>>> tree_needs;
  NeedSet needs_met_by(Symbol tree) const;

  /// Notes that a spot was granted, so that those who choose after that pass over it at no cost.
  void note_taken(std::size_t kind, Row spot, SpotRole role);

 private:
  /// One kind's spots as of this tick's sense phase.
  struct Listing {
    Program count;
    Program allowed;
    Program needs_help;
    Program price;
    std::vector<Row> rows;  ///< Rising.
    std::vector<Id> ids;
    NearestFirst index;
    bool has_owners = false;
    std::array<NearestFirst::Subset, 3> vacancies;  ///< By role.
  };
  struct Scratch {
    std::vector<tumult_offer> candidates;
    NearestFirst::Frontier frontier;
    std::vector<Row> owned;
  };

  void survey(const Call& call);
  void shortlist(const Call& call, Row agent, std::size_t kind, SpotRole role, Scratch& scratch) const;
  bool is_vacant(Row spot, Row agent, std::size_t kind, SpotRole role) const;
  bool is_allowed(const Call& call, Row agent, std::size_t kind) const;
  std::span<const tumult_offer> offers_for(const Call& call, Row agent, SpotRequest request);
  Row best_of(const Query& query, const Call& call, Row agent, std::span<const tumult_offer> offers) const;
  /// For the inspector: chooses again for an agent who is on its way to a spot.
  void rehearse_choice(const Call& call, Row agent);

  const NeedsState& state_;
  const Spots& spots_;
  Setup setup_;
  Value thrift_source_;
  Program thrift_;
  Navigation navigation_;
  Query to_walk_to_;
  Query to_visit_;
  Query to_visit_unseen_;
  Index<Symbol, Symbol> by_owner_;
  std::vector<Listing> listings_;
  std::optional<std::array<std::uint64_t, 4>> indexed_at_;
  std::vector<Row> of_no_kind_;
  std::vector<Vec3> positions_;
  PerWorker<Scratch> scratch_;
};

/// The leaves Satisfy, Use and Assist.
void add_leaves(const Setup& setup, SpotFinder& finder);

}  // namespace tumult::needs
