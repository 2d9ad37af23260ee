// Opens the beliefs in a save of format 1.
#include "beliefs.hpp"

#include <algorithm>

namespace tumult::director {

void BeliefTable::migrate() const {
  if (former_estimates->readable == nullptr || former_notes->readable == nullptr) return;
  if (former_estimates->type != TUMULT_F64 || former_estimates->lanes != 64 || former_notes->type != TUMULT_F64 ||
      former_notes->lanes != 13) {
    throw Error("the save is damaged: a director's beliefs have the wrong shape");
  }
  for (Row row = 0; row < owner.table().rows(); ++row) {
    const auto estimates = Read<double>(former_estimates).lanes(row);
    level[row] = estimates[0];
    std::copy_n(&estimates[first_cause], drift[row].size(), drift[row].begin());
    std::copy_n(&estimates[first_effect], effects[row].size(), effects[row].begin());
    const auto notes = Read<double>(former_notes).lanes(row);
    std::size_t lane = 0;
    for (const Write<double>& column : {rest, lowest, usual_players, reading_variance, step_variance, mean_jump,
                                        outlier_share, last_surprise, last_jump}) {
      column[row] = notes[lane++];
    }
    doubting[row] = notes[9] != 0;
    to_skip[row] = notes[10];
    tracking[row] = notes[11] != 0;
    readings[row] = notes[12];
  }
}

}  // namespace tumult::director
