// Simulated players. Each has hidden tastes, which are given or else a pure function of its seed and a meme's name,
// and plays the packages in turn.
#include "engine.hpp"

namespace packages {
namespace {

using tumult::Call;
using tumult::Id;
using tumult::Row;
using tumult::Setup;
using tumult::Value;

/// Roughly normal, as the sum of the four quarters of a well-mixed word.
double drawn_taste(std::uint64_t seed, tumult_symbol meme) {
  std::uint64_t word = seed * 0x9E3779B97F4A7C15U + meme;
  word = (word ^ word >> 30U) * 0xBF58476D1CE4E5B9U;
  word = (word ^ word >> 27U) * 0x94D049BB133111EBU;
  word ^= word >> 31U;
  double sum = -2;
  for (unsigned shift = 0; shift < 64; shift += 16) sum += static_cast<double>(word >> shift & 0xFFFFU) / 0xFFFF;
  return sum * std::sqrt(3.0);
}

class Players {
 public:
  Players(Setup& setup, Engine& engine, Value config)
      : engine_(engine),
        config_(config),
        table_(setup.table("simulated_players", "Players with hidden tastes",
                           {.flags = TUMULT_GUARDED, .owner = "profiles"})),
        profiles_(setup.rows_of("profiles")),
        profile_(setup.write<Id>("simulated_players", "owner")),
        name_(setup.write<tumult::Symbol>("profiles", "name")),
        seed_(setup.column<std::uint32_t>(table_, "seed", "What its tastes come from")),
        turns_(setup.column<std::uint32_t>(table_, "turns", "How many packages it has played")) {
    for (const Value name : config["play"]) {
      if (const Package* package = engine.library.named(setup, name)) play_.push_back(package);
    }
    for (const Value given : config["tastes"]) {
      if (!engine.memes.knows(given.key()))
        setup.error(given.key_place(), tumult::join("there is no meme named `", given.key(), "`"));
      tastes_[tumult::symbol(tumult::lower_case(given.key()))] = given.number();
    }
    if (config["name"] && config["count"].integer() > 1) {
      setup.error(config["name"].place(), "a `name` is for one player; several are numbered");
    }
    if (config["play"].size() == 0) setup.error(config["play"].place(), "players need a package to play");
    if (play_.empty()) return;
    judged_ = config["judge"] ? engine.library.named(setup, config["judge"]) : play_.front();
    setup.system({.name = "packages.players",
                  .phase = tumult::Phase::decide,
                  .table = table_,
                  .period = std::max<tumult::Tick>(setup.to_ticks(config["every"].number()), 1)},
                 [this](Call& call) {
                   for (Row player = 0; player < table_.rows(); ++player) play_turn(call, player);
                 });
    setup.outcome("top_offer", "The share of simulated players whose top offer is among their true best three",
                  [this](Call& call) { return judge(call).first; });
    if (config["count"].integer() < 2) return;
    setup.outcome("top_offer_fixed", "The same for the best order that could be fixed for them all",
                  [this](Call& call) { return judge(call).second; });
  }

  void start(Call& call) const {
    for (std::int64_t number = 1; number <= config_["count"].integer(); ++number) {
      const Row profile = config_["name"] ? named_profile(call) : add_profile(call, "player " + std::to_string(number));
      const Row player = call.spawn(table_);
      profile_[player] = profiles_.id(profile);
      seed_[player] = tumult::Dice(call, tumult::symbol("packages.tastes"), table_.id(player)).word();
    }
  }

 private:
  Row add_profile(Call& call, std::string_view name) const {
    const Row profile = call.spawn(profiles_);
    name_[profile] = call.intern(name);
    return profile;
  }

  Row named_profile(Call& call) const {
    const Row known = tumult::find_profile(name_.read(), config_["name"].text());
    return known != tumult::no_row ? known : add_profile(call, config_["name"].text());
  }

  double taste(Row player, tumult_symbol meme) const {
    if (!config_["tastes"]) return drawn_taste(seed_.read()[player], meme);
    const auto given = tastes_.find(tumult::Symbol{meme});
    return given != tastes_.end() ? given->second : 0;
  }

  /// How much the player would truly enjoy an option, and the spread of that among players.
  std::pair<double, double> appeal(const Visit& visit, Row player, tumult::Memes::Option option) const {
    double sum = 0;
    double variance = 0;
    for (const tumult::Trait& trait : engine_.memes.traits(visit.call, visit.profile, option)) {
      sum += trait.strength * taste(player, trait.meme);
      variance += trait.strength * trait.strength;
    }
    return {sum, std::sqrt(variance)};
  }

  std::size_t favourite(const Visit& visit, Row player, const Route& route, tumult::Dice& dice) const {
    std::size_t best = 0;
    double highest = -tumult::math::infinity;
    for (std::size_t place = 0; place < route.offers.size(); ++place) {
      const auto [enjoyment, spread] = appeal(visit, player, route.offering->memes[route.offers[place].index]);
      const double felt = enjoyment + config_["whim"].number() * (spread > 0 ? spread : 1) * dice.normal();
      if (felt > highest) best = place;
      highest = std::max(highest, felt);
    }
    return best;
  }

  void play_turn(const Call& call, Row player) {
    constexpr int most_choices = 16;
    const Visit visit = engine_.visit(call, profiles_.row(profile_[player]));
    tumult::Dice dice(call, tumult::symbol("packages.whim"), table_.id(player));
    const Package* package = play_[turns_[player]++ % play_.size()];
    for (int choices = 0; package != nullptr && choices < most_choices; ++choices) {
      Route route = engine_.look(visit, *package);
      if (!route.offers.empty()) {
        engine_.publish(visit, {.offering = route.offering, .offers = route.offers});
        engine_.choose(visit, route, favourite(visit, player, route, dice));
      }
      engine_.take(visit, route);
      package = route.offers.empty() ? nullptr : route.offering;
    }
  }

  /// The hit rates of the top offer, and of the one option that suits most players.
  std::pair<double, double> judge(const Call& call) {
    constexpr std::size_t favourites = 3;
    std::map<const Option*, double> suits;
    double hits = 0;
    double judged = 0;
    for (Row player = 0; player < table_.rows(); ++player) {
      const Visit visit = engine_.visit(call, profiles_.row(profile_.read()[player]));
      const Package* const package = engine_.look(visit, *judged_).offering;
      if (package == nullptr) continue;
      std::vector<Ranked> open = engine_.rank(visit, *package, SIZE_MAX);
      if (open.empty()) continue;
      const std::uint32_t top = open.front().index;
      for (Ranked& option : open) option.score = appeal(visit, player, package->memes[option.index]).first;
      std::stable_sort(open.begin(), open.end(),
                       [](const Ranked& left, const Ranked& right) { return left.score > right.score; });
      open.resize(std::min(open.size(), favourites));
      for (const Ranked& option : open) {
        ++suits[&package->options[option.index]];
        hits += option.index == top ? 1 : 0;
      }
      ++judged;
    }
    double most = 0;
    for (const auto& option : suits) most = std::max(most, option.second);
    return judged > 0 ? std::pair(hits / judged, most / judged) : std::pair(0.0, 0.0);
  }

  Engine& engine_;
  Value config_;
  tumult::Table table_;
  tumult::Table profiles_;
  tumult::Write<Id> profile_;
  tumult::Write<tumult::Symbol> name_;
  tumult::Write<std::uint32_t> seed_;
  tumult::Write<std::uint32_t> turns_;
  std::map<tumult::Symbol, double> tastes_;
  std::vector<const Package*> play_;
  const Package* judged_ = nullptr;
};

}  // namespace

void add_players(const Setup& setup, Engine& engine) {
  const Value config = setup.setting(
      {"players",
       "object",
       "Simulated players with hidden tastes, who play the packages",
       tumult::optional,
       {{"count", "integer 0..100000", "How many", "1"},
        {"name", "text", "The profile that a lone player plays, which may be one that the world starts with",
         tumult::optional},
        {"tastes", "map of number -1000..1000",
         "How much each enjoys these memes, and no other; by default tastes are drawn, mostly from -2 to 2",
         tumult::optional},
        {"play", "list of text", "The packages that each plays, one a turn, round and round"},
        {"every", "duration", "The time between turns; by default a tick", tumult::optional},
        {"whim", "number 0..", "The noise in their choices, as a share of how much tastes differ", "0.25"},
        {"judge", "text", "The package whose offer the outcomes judge; by default the first played",
         tumult::optional}}});
  if (config) setup.make<Players>(engine, config);
}

}  // namespace packages
