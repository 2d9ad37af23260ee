// Keeps an index of each kind's free spots, and offers the nearest to a query, which weighs the walk and the price.
#include "spot_finder.hpp"

#include <limits>

namespace tumult::needs {
namespace {

/// How many of each kind's nearest, as the crow flies, have their walks measured at most.
constexpr std::size_t shortlist_size = 6;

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
    listings_[index].needs_help = expressions.condition(kind.config["needs_help"], agent);
    listings_[index].price = expressions.number(kind.config["price"], agent);
    if (kind.stock.column() != nullptr) setup.uses(kind.stock.column(), TUMULT_READ);
  }
  setup.reads_own(state_.agents.position, state_.agents.name);
  const auto query = [&](const char* pick, QueryOptions options) {
    return Query::built_in(setup, join("{rows: spots, pick: ", pick, "}"), setup.config().place(), agent,
                           std::move(options));
  };
  const auto rehearse = [this](const Call& call, Row row) { rehearse_choice(call, row); };
  if (!listings_.empty()) {
    to_walk_to_ = query("nearest_by_path", {.shown_as = "Spot", .rehearse = rehearse});
    to_visit_ = query("nearest", {});
    to_visit_unseen_ = query("best", {});
  }
  by_owner_ = Index(setup, spots_.belongs_to.read(), spots_.kind.read());
  setup.reads(spots_.kind, spots_.position, spots_.open, spots_.holder, spots_.helper, spots_.wants_help,
              spots_.yielding);
  setup.inherit(spots_.relief_scope());
  state_.levels.let_read(setup);
  setup.uses_cache("needs.listings", TUMULT_READ);

  surveying.reads(spots_.belongs_to, spots_.kind, spots_.position, spots_.number, spots_.enabled, spots_.holder,
                  spots_.helper, spots_.wants_help, spots_.yielding);
  surveying.writes(spots_.open);
  surveying.uses_cache("needs.listings", TUMULT_WRITE);
  surveying.system({.name = "needs.survey", .phase = Phase::sense}, [this](Call& call) { survey(call); });
  surveying.on_start([this](Call& call) { survey(call); }, TUMULT_STAGE_DERIVE);
}

void SpotFinder::refresh_index() {
  const std::array changes{spots_.table.changes(), spots_.kind.changes(), spots_.position.changes(),
                           spots_.belongs_to.changes()};
  if (std::exchange(indexed_at_, changes) == changes) return;
  of_no_kind_.clear();
  for (Listing& listing : listings_) listing.rows.clear();
  for (Row row = 0; row < spots_.table.rows(); ++row) {
    const std::size_t kind = spots_.find_kind(spots_.kind.read()[row]);
    (kind != Spots::no_kind ? listings_[kind].rows : of_no_kind_).push_back(row);
  }
  for (Listing& listing : listings_) {
    positions_.clear();
    listing.ids.clear();
    listing.has_owners = false;
    for (const Row row : listing.rows) {
      listing.has_owners = listing.has_owners || spots_.belongs_to.read()[row] != Symbol::none;
      listing.ids.push_back(spots_.table.id(row));
      positions_.push_back(spots_.position.read()[row]);
    }
    if (positions_ != listing.index.points()) listing.index.build(positions_);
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
  const auto belongs_to = spots_.belongs_to.read().all();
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
      return (static_cast<int>(open[row]) & static_cast<int>(holder[row] == Id::none)) != 0 &&
             (!listing.has_owners || belongs_to[row] == Symbol::none);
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

bool SpotFinder::is_vacant(Row spot, Row agent, std::size_t kind, SpotRole role) const {
  if (spot == no_row || !spots_.open.read()[spot]) return false;
  const Id self = state_.agents.table.id(agent);
  const Id holder = spots_.holder.read()[spot];
  if (role == SpotRole::assist) {
    const Id helper = spots_.helper.read()[spot];
    return spots_.wants_help.read()[spot] && holder != self && (helper == Id::none || helper == self);
  }
  if (role == SpotRole::hold && holder != Id::none && holder != self) return false;
  if (role == SpotRole::take_over && !spots_.yielding.read()[spot]) return false;
  const Symbol owner = listings_[kind].has_owners ? spots_.belongs_to.read()[spot] : Symbol::none;
  return (owner == Symbol::none || owner == state_.agents.name[agent]) && spots_.kinds[kind].stock.has_unit(spot);
}

bool SpotFinder::is_allowed(const Call& call, Row agent, std::size_t kind) const {
  const Program& allowed = listings_[kind].allowed;
  return !spots_.kinds[kind].stock.is_out() && (!allowed || allowed.holds(call, Batch::of(agent)));
}

// One who has a spot of its own that will do looks no further.
void SpotFinder::shortlist(const Call& call, Row agent, std::size_t kind, SpotRole role, Scratch& scratch) const {
  const Listing& listing = listings_[kind];
  const NearestFirst::Subset* vacancies =
      role < SpotRole::visit ? &listing.vacancies[static_cast<std::size_t>(role)] : nullptr;
  const Id held = state_.claims.spot.read()[agent];
  const Batch row = Batch::of(agent);
  if (vacancies != nullptr && vacancies->size() == 0 && held == Id::none && !listing.has_owners) return;
  const bool assists = role == SpotRole::assist;
  if (!assists && !is_allowed(call, agent, kind)) return;

  std::vector<tumult_offer>& candidates = scratch.candidates;
  const std::size_t first = candidates.size();
  const Vec3 from = state_.agents.position[agent];
  const bool unseen = role == SpotRole::visit_unseen;
  const auto consider = [&](Row spot, float range) {
    if (!is_vacant(spot, agent, kind, role)) return;
    const Vec3& position = spots_.position.read()[spot];
    if (unseen || (distance(from, position) <= range && navigation_.connected(call, from, position)))
      candidates.push_back({spot, 0});
  };
  constexpr float any_range = std::numeric_limits<float>::max();
  if (listing.has_owners && !assists) {
    for (const Row own : by_owner_.list(scratch.owned, state_.agents.name[agent], spots_.kinds[kind].name))
      consider(own, any_range);
  }
  if (candidates.size() == first) {
    const float range = unseen ? any_range : spots_.kinds[kind].range;
    const std::size_t enough = first + (vacancies != nullptr ? shortlist_size : 1);
    listing.index.search(from, range, vacancies, scratch.frontier, [&](std::uint32_t at, float) {
      if (listing.ids[at] != held) consider(spots_.table.row(listing.ids[at]), range);
      return candidates.size() < enough;
    });
    const Row present = spots_.table.row(held);
    if (present != no_row && spots_.kind.read()[present] == spots_.kinds[kind].name) consider(present, range);
  }

  if (candidates.size() == first || assists) return;
  const float price = listing.price.value<float>(call, row) * thrift_.value<float>(call, row);
  for (tumult_offer& candidate : std::span(candidates).subspan(first)) candidate.score = -price;
}

Row SpotFinder::best_of(const Query& query, const Call& call, Row agent, std::span<const tumult_offer> offers) const {
  const Batch seeker = Batch::of(agent);
  const auto picks =
      picks_of(query.ask(call, {seeker.raw(), offers.data(), static_cast<std::uint32_t>(offers.size())}));
  return picks.empty() ? no_row : spots_.table.row(Id{picks.front().id});
}

std::span<const tumult_offer> SpotFinder::offers_for(const Call& call, Row agent, SpotRequest request) {
  std::vector<tumult_offer>& candidates = scratch_[call].candidates;
  candidates.clear();
  for (std::size_t kind = 0; kind < listings_.size(); ++kind) {
    const bool suits = request.kind != Spots::no_kind ? kind == request.kind
                                                      : spots_.kinds[kind].relief(call, *request.need, agent) > 0;
    if (suits) shortlist(call, agent, kind, request.role, scratch_[call]);
  }
  if (candidates.empty() && request.role == SpotRole::hold && request.need != nullptr &&
      request.need->level.read()[agent] >= request.need->urgent) {
    return offers_for(call, agent, {request.kind, request.need, SpotRole::take_over});
  }
  return candidates;
}

Row SpotFinder::choose(const Call& call, Row agent, SpotRequest request) {
  const std::span<const tumult_offer> offers = offers_for(call, agent, request);
  if (offers.size() < 2) return offers.empty() ? no_row : offers[0].row;
  return best_of(to_walk_to_, call, agent, offers);
}

// The index is as of the last tick's sense phase, which is near enough to show.
void SpotFinder::rehearse_choice(const Call& call, Row agent) {
  const SpotClaims& claims = state_.claims;
  const Row spot = spots_.table.row(claims.spot.read()[agent]);
  if (spot == no_row || claims.stage(agent) > granted) return;
  const Need* need = state_.levels.find(claims.meeting.read()[agent]);
  const bool any_kind = need != nullptr && claims.any_kind.read()[agent];
  const std::size_t kind = any_kind ? Spots::no_kind : spots_.find_kind(spots_.kind.read()[spot]);
  if (kind == Spots::no_kind && !any_kind) return;
  const auto offers =
      offers_for(call, agent, {kind, need, claims.assisting.read()[agent] ? SpotRole::assist : SpotRole::hold});
  if (!offers.empty()) best_of(to_walk_to_, call, agent, offers);
}

std::pair<std::size_t, Row> SpotFinder::choose_to_visit(const Call& call, Row agent, const Need& need, SpotRole role) {
  std::vector<tumult_offer>& candidates = scratch_[call].candidates;
  candidates.clear();
  std::size_t unlisted = Spots::no_kind;
  for (std::size_t kind = 0; kind < listings_.size(); ++kind) {
    const SpotKind& each = spots_.kinds[kind];
    if (each.relief(call, need, agent) <= 0) continue;
    if (listings_[kind].needs_help && listings_[kind].needs_help.holds(call, Batch::of(agent))) continue;
    shortlist(call, agent, kind, role, scratch_[call]);
    const bool is_elsewhere = role == SpotRole::visit_unseen && !each.config["at"] && listings_[kind].rows.empty();
    if (is_elsewhere && !each.stock.is_per_spot() && is_allowed(call, agent, kind)) unlisted = std::min(unlisted, kind);
  }
  if (candidates.empty()) return {unlisted, no_row};
  const Query& query = role == SpotRole::visit_unseen ? to_visit_unseen_ : to_visit_;
  const Row best = candidates.size() > 1 ? best_of(query, call, agent, candidates) : no_row;
  const Row spot = best != no_row ? best : candidates[0].row;
  return {spots_.find_kind(spots_.kind.read()[spot]), spot};
}

NeedSet SpotFinder::needs_met_by(Symbol tree) const {
  NeedSet found = 0;
  for (const auto& [name, needs] : tree_needs) found |= name == tree ? needs() : 0;
  return found;
}

}  // namespace tumult::needs
