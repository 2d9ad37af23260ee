// Decides which rows a look scans, and which it searches as crowds.
#include "sight_index.hpp"

#include <algorithm>

namespace tumult::senses {
namespace {

/// About how many rows a look can scan in the time that it takes to search a crowd.
constexpr float most_to_scan = 2048;
/// Fewer rows than this that count as the same sights are left scattered.
constexpr std::ptrdiff_t smallest_crowd = 64;

}  // namespace

void SightIndex::build(std::span<const Vec3> positions, std::span<const std::uint32_t> shows_as, float square,
                       float reach) {
  crowd_count_ = 0;
  const auto unseen = static_cast<std::size_t>(std::count(shows_as.begin(), shows_as.end(), 0U));
  uses_everyone_ = everyone_ != nullptr && 2 * unseen < positions.size();
  if (!uses_everyone_) {
    loose_.clear();
    for (Row row = 0; row < positions.size(); ++row) {
      if (shows_as[row] != 0) loose_.push_back({positions[row], row});
    }
    own_.build(loose_, square);
  }
  if (!(reach > 0) || static_cast<float>(positions.size() - unseen) < most_to_scan / 4) return;

  const float squares_across = 1.5F * reach / scattered().square() + 1;
  const auto most_in_a_square = static_cast<std::uint32_t>(most_to_scan / (squares_across * squares_across));
  if (scattered().fullest() <= most_in_a_square) return;
  part_crowds(shows_as, most_in_a_square);
  uses_everyone_ = false;
  own_.build(loose_, square);
}

// It leaves the others in `loose_`.
void SightIndex::part_crowds(std::span<const std::uint32_t> shows_as, std::uint32_t most_in_a_square) {
  loose_.clear();
  packed_.clear();
  scattered().each_bucket([&](std::span<const Neighbours::Entry> entries) {
    for (const Neighbours::Entry& entry : entries) {
      if (shows_as[entry.row] != 0) (entries.size() > most_in_a_square ? packed_ : loose_).push_back(entry);
    }
  });
  const auto is_before = [&](const Neighbours::Entry& a, const Neighbours::Entry& b) {
    return shows_as[a.row] != shows_as[b.row] ? shows_as[a.row] < shows_as[b.row] : a.row < b.row;
  };
  std::sort(packed_.begin(), packed_.end(), is_before);
  for (auto first = packed_.begin(), last = first; first != packed_.end(); first = last) {
    while (last != packed_.end() && shows_as[last->row] == shows_as[first->row]) ++last;
    if (last - first >= smallest_crowd) {
      add_crowd(shows_as[first->row], {first, last});
    } else {
      loose_.insert(loose_.end(), first, last);
    }
  }
}

void SightIndex::add_crowd(std::uint32_t shows_as, std::span<const Neighbours::Entry> members) {
  if (crowd_count_ == crowds_.size()) crowds_.emplace_back();
  Crowd& crowd = crowds_[crowd_count_++];
  crowd.shows_as = shows_as;
  points_.clear();
  for (const Neighbours::Entry& member : members) points_.push_back(member.position);
  crowd.tree.build(points_);
  crowd.entries.resize(members.size() + NearestFirst::leaf_size);
  for (std::size_t at = 0; at < members.size(); ++at) crowd.entries[at] = members[crowd.tree.order()[at]];
}

}  // namespace tumult::senses
