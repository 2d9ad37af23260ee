// Picks the best free spot for an agent, by the length of the walk and the price.
#include "spot_finder.hpp"

namespace tumult::needs {
namespace {

/// How many of each kind's nearest, as the crow flies, have their walks measured at most.
constexpr std::size_t shortlist_size = 6;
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
      scratch_(setup) {}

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

void SpotFinder::refresh_index() {
  const std::array changes{spots_.table.changes(), spots_.kind.changes(), spots_.position.changes()};
  if (std::exchange(indexed_at_, changes) == changes) return;
  of_no_kind_.clear();
  for (Listing& listing : listings_) listing.rows.clear();
  for (Row row = 0; row < spots_.table.rows(); ++row) {
    const std::size_t kind = spots_.find_kind(spots_.kind.read()[row]);
    (kind != Spots::no_kind ? listings_[kind].rows : of_no_kind_).push_back(row);
  }
  for (Listing& listing : listings_) {
    std::vector<Vec3> positions;
    listing.ids.clear();
    for (const Row row : listing.rows) {
      listing.ids.push_back(spots_.table.id(row));
      positions.push_back(spots_.position.read()[row]);
    }
    if (positions != listing.index.points()) listing.index.build(positions);
  }
}

void SpotFinder::survey(const Call& call) {
  refresh_index();
  const auto number = spots_.number.read().all();
  const auto enabled = spots_.enabled.read().all();
  const auto holder = spots_.holder.read().all();
  const auto helper = spots_.helper.read().all();
  const auto wants_help = spots_.wants_help.read().all();
  const auto yielding = spots_.yielding.read().all();
  const auto open = spots_.open.all();
  for (const Row row : of_no_kind_) open[row] = false;
  for (Listing& listing : listings_) {
    const double count = listing.count ? listing.count.value(call) : UINT32_MAX;
    const Row* const rows = listing.rows.data();
    auto& [to_hold, to_assist, to_take_over] = listing.vacancies;
    bool any_want_help = false;
    bool any_yield = false;
    listing.index.select(to_hold, [&](std::uint32_t at) {
      const Row row = rows[at];
      open[row] = enabled[row] && number[row] + 1.0 <= count;
      any_want_help |= wants_help[row];
      any_yield |= yielding[row];
      // Without a branch, which would be guessed wrong for every other spot.
      return (static_cast<int>(open[row]) & static_cast<int>(holder[row] == Id::none)) != 0;
    });
    to_assist.clear();
    to_take_over.clear();
    if (any_want_help)
      listing.index.select(to_assist, [&](auto at) { return wants_help[rows[at]] && helper[rows[at]] == Id::none; });
    if (any_yield) listing.index.select(to_take_over, [&](auto at) { return yielding[rows[at]]; });
  }
}

// If rows have moved since the survey it may miss, which costs only time: `is_vacant` has the last word.
void SpotFinder::note_taken(std::size_t kind, Row spot, SpotRole role) {
  Listing& listing = listings_[kind];
  const auto at = static_cast<std::uint32_t>(std::lower_bound(listing.rows.begin(), listing.rows.end(), spot) -
                                             listing.rows.begin());
  if (at < listing.ids.size() && listing.ids[at] == spots_.table.id(spot)) {
    listing.index.remove(listing.vacancies[static_cast<std::size_t>(role)], at);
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

void SpotFinder::shortlist(const Call& call, Row agent, std::size_t kind, SpotRole role, Scratch& scratch) const {
  const Listing& listing = listings_[kind];
  const NearestFirst::Subset& vacancies = listing.vacancies[static_cast<std::size_t>(role)];
  const Id held = state_.claims.spot.read()[agent];
  const Batch row = Batch::of(agent);
  if (vacancies.size() == 0 && held == Id::none) return;
  const bool assists = role == SpotRole::assist;
  if (!assists && (spots_.kinds[kind].stock.is_out() || (listing.allowed && !listing.allowed.holds(call, row)))) return;

  std::vector<SpotCandidate>& candidates = scratch.candidates;
  const std::size_t first = candidates.size();
  const Vec3 from = state_.agents.position[agent];
  const float range = spots_.kinds[kind].range;
  const auto consider = [&](Id id) {
    const Row spot = spots_.table.row(id);
    if (!is_vacant(spot, state_.agents.table.id(agent), kind, role)) return;
    const Vec3& position = spots_.position.read()[spot];
    const float metres = distance(from, position);
    if (metres <= range && navigation_.connected(call, from, position)) candidates.push_back({metres, 0, id, spot});
  };
  listing.index.search(from, range, &vacancies, scratch.frontier, [&](std::uint32_t at, float) {
    if (listing.ids[at] != held) consider(listing.ids[at]);
    return candidates.size() < first + shortlist_size;
  });
  const Row own = spots_.table.row(held);
  if (own != no_row && spots_.kind.read()[own] == spots_.kinds[kind].name) consider(held);

  if (candidates.size() == first || assists) return;
  const float price = listing.price.value<float>(call, row) * thrift_.value<float>(call, row);
  for (SpotCandidate& candidate : std::span(candidates).subspan(first)) {
    candidate.price = price;
    candidate.least_cost += price;
  }
}

float SpotFinder::walk(const Call& call, const Vec3& from, const Vec3& to) const {
  const float straight = distance(from, to);
  if (!navigation_) return straight;
  if (straight > furthest_measured * navigation_.level().spacing) return straight / worth_measuring;
  return std::max(navigation_.path_length(call, from, to), straight);
}

Row SpotFinder::choose(const Call& call, Row agent, SpotRequest request) {
  std::vector<SpotCandidate>& candidates = scratch_[call].candidates;
  candidates.clear();
  for (std::size_t kind = 0; kind < listings_.size(); ++kind) {
    const bool suits = request.kind != Spots::no_kind ? kind == request.kind
                                                      : spots_.kinds[kind].relief(call, *request.need, agent) > 0;
    if (suits) shortlist(call, agent, kind, request.role, scratch_[call]);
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
