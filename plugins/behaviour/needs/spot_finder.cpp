// Picks the best free spot for an agent, by the length of the walk and the price.
#include "spot_finder.hpp"

namespace tumult::needs {
namespace {

/// How many of each kind's nearest, as the crow flies, have their walks measured at most.
constexpr std::size_t shortlist_size = 6;
/// A list of candidates is cut down to the shortlist once it is this long.
constexpr std::size_t longest_list = 48;
/// A spot's walk is measured only if it might cost less than this share of the best so far.
constexpr float worth_measuring = 0.8F;
/// In the level's standing points, such as cells. A longer walk is taken to be a quarter more than the straight line.
constexpr float furthest_measured = 128;

}  // namespace

SpotFinder::SpotFinder(Setup& setup, const NeedsState& state)
    : state_(state),
      spots_(state.spots),
      setup_(setup),
      thrift_source_(
          setup.setting({"thrift", "expression", "How many metres an agent would walk to save 1 of price", "1"})),
      listings_(state.spots.kinds.size()),
      candidates_(setup) {}

void SpotFinder::connect(Setup& setup) {
  const Vocabulary agent{.table = state_.agents.table};
  const Expressions expressions(setup);
  const Setup surveying = setup.part();
  navigation_ = Navigation(setup);
  thrift_ = expressions.number(thrift_source_, agent);
  for (std::size_t index = 0; index < listings_.size(); ++index) {
    const SpotKind& kind = spots_.kinds[index];
    listings_[index].count = Expressions(surveying).number(kind.config["count"]);
    listings_[index].allowed = expressions.condition(kind.config["if"], agent);
    listings_[index].price = expressions.number(kind.config["price"], agent);
    if (kind.stock.column() != nullptr) setup.uses(kind.stock.column(), TUMULT_READ);
  }
  setup.reads_own(state_.agents.position);
  setup.reads(spots_.kind, spots_.position, spots_.open, spots_.holder, spots_.helper, spots_.wants_help,
              spots_.yielding);
  setup.inherit(spots_.relief_scope());
  state_.levels.let_read(setup);
  setup.uses_cache("needs.listings", TUMULT_READ);

  surveying.reads(spots_.kind, spots_.position, spots_.number, spots_.enabled, spots_.holder, spots_.helper,
                  spots_.wants_help, spots_.yielding);
  surveying.writes(spots_.open);
  surveying.uses_cache("needs.listings", TUMULT_WRITE);
  surveying.system({.name = "needs.survey", .phase = Phase::sense}, [this](Call& call) { survey(call); });
  surveying.on_start([this](Call& call) { survey(call); }, TUMULT_STAGE_DERIVE);
}

void SpotFinder::index() {
  std::vector<std::vector<Vec3>> positions(listings_.size());
  for (Listing& listing : listings_) {
    listing.rows.clear();
    listing.ids.clear();
  }
  for (Row row = 0; row < spots_.table.rows(); ++row) {
    const std::size_t kind = spots_.find_kind(spots_.kind.read()[row]);
    spots_.open[row] = false;
    if (kind == Spots::no_kind) continue;
    listings_[kind].rows.push_back(row);
    listings_[kind].ids.push_back(spots_.table.id(row));
    positions[kind].push_back(spots_.position.read()[row]);
  }
  for (std::size_t kind = 0; kind < listings_.size(); ++kind) {
    float span = 1;
    for (const Vec3& position : positions[kind]) span = std::max(span, distance(position, positions[kind][0]));
    listings_[kind].spacing = span / std::sqrt(static_cast<float>(positions[kind].size() + 1));
    listings_[kind].index.build(positions[kind], listings_[kind].spacing);
  }
}

void SpotFinder::survey(const Call& call) {
  const std::array changes{spots_.table.changes(), spots_.kind.changes(), spots_.position.changes()};
  if (std::exchange(indexed_at_, changes) != changes) index();
  const auto number = spots_.number.read().all();
  const auto enabled = spots_.enabled.read().all();
  const auto holder = spots_.holder.read().all();
  const auto helper = spots_.helper.read().all();
  const auto wants_help = spots_.wants_help.read().all();
  const auto yielding = spots_.yielding.read().all();
  const auto open = spots_.open.all();
  for (Listing& listing : listings_) {
    const double count = listing.count ? listing.count.value(call) : UINT32_MAX;
    auto& [for_holders, for_helpers, to_take_over] = listing.vacancies;
    for_holders.spots.resize(listing.rows.size());
    for_holders.left = 0;
    for_helpers.spots.clear();
    to_take_over.spots.clear();
    for (std::size_t at = 0; at < listing.rows.size(); ++at) {
      const Row row = listing.rows[at];
      open[row] = enabled[row] && number[row] + 1.0 <= count;
      // Without a branch, which would be guessed wrong for every other spot.
      for_holders.spots[for_holders.left] = listing.ids[at];
      for_holders.left += static_cast<Row>(open[row]) & static_cast<Row>(holder[row] == Id::none);
      if (wants_help[row] && helper[row] == Id::none) for_helpers.spots.push_back(listing.ids[at]);
      if (yielding[row]) to_take_over.spots.push_back(listing.ids[at]);
    }
    for_holders.spots.resize(for_holders.left);
    for_helpers.left = static_cast<Row>(for_helpers.spots.size());
    to_take_over.left = static_cast<Row>(to_take_over.spots.size());
  }
}

bool SpotFinder::is_vacant(Row spot, Id agent, std::size_t kind, SpotRole role) const {
  if (spot == no_row || !spots_.open.read()[spot]) return false;
  const bool to_assist = role == SpotRole::assist;
  const Id taker = (to_assist ? spots_.helper : spots_.holder).read()[spot];
  if (role == SpotRole::take_over ? !spots_.yielding.read()[spot] : taker != Id::none && taker != agent) return false;
  if (!to_assist) return spots_.kinds[kind].stock.has_unit(spot);
  return spots_.wants_help.read()[spot] && spots_.holder.read()[spot] != agent;
}

// With few vacancies it looks at each. With many it looks in ever wider circles, and soon has enough,
// unless they are all elsewhere: it gives up once a circle holds more spots than there are vacancies.
void SpotFinder::shortlist(const Call& call, Row agent, std::size_t kind, SpotRole role,
                           std::vector<SpotCandidate>& candidates) const {
  const Listing& listing = listings_[kind];
  const bool to_assist = role == SpotRole::assist;
  const Vacancies& vacancies = listing.vacancies[static_cast<std::size_t>(role)];
  const Id held = state_.claims.spot.read()[agent];
  const Batch row = Batch::of(agent);
  if (vacancies.left == 0 && held == Id::none) return;
  if (!to_assist && (spots_.kinds[kind].stock.is_out() || (listing.allowed && !listing.allowed.holds(call, row))))
    return;

  const Vec3 from = state_.agents.position[agent];
  const float range = spots_.kinds[kind].range;
  const std::size_t first = candidates.size();
  // Of a distant cluster, only the near edge matters.
  float far_enough = range;
  const auto consider = [&](Id id) {
    const Row spot = spots_.table.row(id);
    if (spot == no_row) return;
    const float metres = distance(from, spots_.position.read()[spot]);
    if (!(metres <= far_enough) || !is_vacant(spot, state_.agents.table.id(agent), kind, role)) return;
    candidates.push_back({metres, 0, id, spot});
    if (candidates.size() < first + longest_list) return;
    keep_nearest_reachable(call, from, candidates, first);
    if (candidates.size() == first + shortlist_size) far_enough = candidates.back().least_cost;
  };
  const auto look_around = [&] {
    std::size_t seen = 0;
    for (float radius = listing.spacing; seen <= vacancies.spots.size() && radius < 1e18F; radius *= 2) {
      seen = 0;
      listing.index.within(from, radius, [&](const Neighbours::Entry& entry, float) {
        ++seen;
        consider(listing.ids[entry.row]);
      });
      keep_nearest_reachable(call, from, candidates, first);
      if (candidates.size() == first + shortlist_size || radius >= range || seen == listing.ids.size()) return true;
      candidates.resize(first);
    }
    return false;
  };
  const bool few = vacancies.spots.size() * vacancies.spots.size() <= 32 * listing.ids.size();
  if (few || !look_around()) {
    for (const Id id : vacancies.spots) {
      if (id != held) consider(id);
    }
    const Row own = spots_.table.row(held);
    if (own != no_row && spots_.kind.read()[own] == spots_.kinds[kind].name) consider(held);
    keep_nearest_reachable(call, from, candidates, first);
  }
  if (candidates.size() == first || to_assist) return;
  const float price = listing.price.value<float>(call, row) * thrift_.value<float>(call, row);
  for (SpotCandidate& candidate : std::span(candidates).subspan(first)) {
    candidate.price = price;
    candidate.least_cost += price;
  }
}

void SpotFinder::keep_nearest_reachable(const Call& call, const Vec3& from, std::vector<SpotCandidate>& candidates,
                                        std::size_t first) const {
  const auto costs_more = [](const SpotCandidate& a, const SpotCandidate& b) { return b < a; };
  const auto begin = candidates.begin() + static_cast<std::ptrdiff_t>(first);
  std::array<SpotCandidate, shortlist_size> kept{};
  std::size_t count = 0;
  std::make_heap(begin, candidates.end(), costs_more);
  for (auto end = candidates.end(); end != begin && count < kept.size(); --end) {
    if (navigation_.connected(call, from, spots_.position.read()[begin->spot])) kept[count++] = *begin;
    std::pop_heap(begin, end, costs_more);
  }
  candidates.resize(first);
  candidates.insert(candidates.end(), kept.begin(), kept.begin() + count);
}

float SpotFinder::walk(const Call& call, const Vec3& from, const Vec3& to) const {
  const float straight = distance(from, to);
  if (!navigation_) return straight;
  if (straight > furthest_measured * navigation_.level().spacing) return straight / worth_measuring;
  return std::max(navigation_.path_length(call, from, to), straight);
}

Row SpotFinder::choose(const Call& call, Row agent, SpotRequest request) {
  std::vector<SpotCandidate>& candidates = candidates_[call];
  candidates.clear();
  for (std::size_t kind = 0; kind < listings_.size(); ++kind) {
    const bool suits = request.kind != Spots::no_kind ? kind == request.kind
                                                      : spots_.kinds[kind].relief(call, *request.need, agent) > 0;
    if (suits) shortlist(call, agent, kind, request.role, candidates);
  }
  if (candidates.empty() && request.role == SpotRole::hold && request.need != nullptr &&
      request.need->level.read()[agent] >= request.need->urgent) {
    return choose(call, agent, {request.kind, request.need, SpotRole::take_over});
  }
  if (candidates.size() < 2) return candidates.empty() ? no_row : candidates[0].spot;
  std::sort(candidates.begin(), candidates.end());
  const SpotCandidate* best = nullptr;
  float best_walk = 0;
  for (const SpotCandidate& candidate : candidates) {
    if (best != nullptr && candidate.least_cost >= best->price + best_walk * worth_measuring) break;
    const float metres = walk(call, state_.agents.position[agent], spots_.position.read()[candidate.spot]);
    if (best != nullptr && candidate.price + metres >= best->price + best_walk) continue;
    best = &candidate;
    best_walk = metres;
  }
  return best->spot;
}

}  // namespace tumult::needs
