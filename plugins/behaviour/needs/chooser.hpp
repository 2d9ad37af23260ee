// Picks the best free spot for an agent, by the length of the walk and the price.
#pragma once

#include <tumult/neighbours.hpp>

#include "claims.hpp"

namespace needs {

/// A spot of one kind, or else of any kind that meets a need.
struct Wish {
  std::size_t kind = Spots::no_kind;
  const Need* need = nullptr;
  bool to_assist = false;
};

class Chooser {
 public:
  Chooser(Setup& setup, const Model& model);
  void connect(Setup& setup);
  void restore(Call&) { indexed_at_ = {}; }

  /// Inherit it to call `choose`.
  tumult_scope* scope() const { return setup_.scope(); }
  /// What `choose` runs on the agent's row.
  std::vector<tumult::Program> programs() const;

  /// A row of `spots`, or `no_row`. It goes by the spots' side of each claim.
  Row choose(const Call& call, Row agent, Wish wish);

  /// Notes that a spot was granted, so that a crowd is turned away quickly once a kind is full.
  void note_taken(std::size_t kind, bool by_helper) {
    Row& left = listings_[kind].vacancies[by_helper ? 1 : 0].left;
    left -= left > 0 ? 1 : 0;
  }

 private:
  struct Vacancies {
    std::vector<Id> spots;
    Row left = 0;  ///< Less those granted since.
  };
  /// One kind's spots as of this tick's sense phase.
  struct Listing {
    tumult::Program count;
    tumult::Program allowed;
    tumult::Program price;
    std::vector<Row> rows;
    std::vector<Id> ids;
    tumult::Neighbours index;
    float spacing = 1;                   ///< Roughly, the metres between them.
    std::array<Vacancies, 2> vacancies;  ///< For holders, and for helpers.
  };
  struct Candidate {
    float least_cost;  ///< In metres, were the walk straight.
    float price;       ///< In metres.
    Id id;
    Row spot;

    bool operator<(const Candidate& other) const {
      return std::pair(least_cost, id) < std::pair(other.least_cost, other.id);
    }
  };

  void survey(const Call& call);
  void index();
  void shortlist(const Call& call, Row agent, std::size_t kind, bool to_assist,
                 std::vector<Candidate>& candidates) const;
  bool is_vacant(Row spot, Id agent, std::size_t kind, bool to_assist) const;
  void keep_nearest_reachable(const Call& call, const Vec3& from, std::vector<Candidate>& candidates,
                              std::size_t first) const;
  float walk(const Call& call, const Vec3& from, const Vec3& to) const;

  const Model& model_;
  const Spots& spots_;
  Setup setup_;
  Value thrift_source_;
  tumult::Program thrift_;
  tumult::Map map_;
  std::vector<Listing> listings_;
  std::optional<std::array<std::uint64_t, 3>> indexed_at_;
  tumult::PerWorker<std::vector<Candidate>> candidates_;
};

}  // namespace needs
