// Simulated players. Each has hidden tastes, which are given or else a pure function of its seed and a meme's name,
// and plays the packages in turn.
#include <tumult/index.hpp>
#include <tumult/random.hpp>

#include "runner.hpp"

namespace tumult::packages {
namespace {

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

class SimulatedPlayers {
 public:
  SimulatedPlayers(Setup& setup, PackageRunner& runner, Value config)
      : runner_(runner),
        config_(config),
        table_(setup.table("simulated_players", "SimulatedPlayers with hidden tastes",
                           {.flags = TUMULT_GUARDED, .owner = "profiles"})),
        profiles_(setup, runner.profile_names),
        profile_(setup.part().write<Id>("simulated_players", "owner")),
        seed_(setup.column<std::uint32_t>(table_, "seed", "What its tastes come from")),
        turns_(setup.column<std::uint32_t>(table_, "turns", "How many packages it has played")) {
    setup.key(profile_);
    setup.reads(profile_);
    for (const Value name : config["play"]) {
      if (const Package* package = runner.library.named(setup, name)) play_.push_back(package);
    }
    for (const Value given : config["tastes"]) {
      if (!runner.memes.knows(given.key())) setup.unknown(given.key_place(), "meme", lower_case(given.key()));
      tastes_[symbol(lower_case(given.key()))] = given.number();
    }
    if (config["name"] && config["count"].integer() > 1) {
      setup.error(config["name"].place(), "a `name` is for one player; several are numbered");
    }
    if (config["play"].size() == 0) setup.error(config["play"].place(), "players need a package to play");
    if (play_.empty()) return;
    judged_ = config["judge"] ? runner.library.named(setup, config["judge"]) : play_.front();
    setup.system({.name = "packages.players",
                  .phase = Phase::decide,
                  .table = table_,
                  .period = std::max<Tick>(setup.to_ticks(config["every"].number()), 1)},
                 [this](Call& call) {
                   for (Row player = 0; player < table_.rows(); ++player) {
                     try {
                       play_turn(call, player);
                     } catch (const RouteFault& fault) {
                       call.fault(fault.place, profiles_.table(), profile_.read()[player], fault.text);
                     }
                   }
                 });
    setup.outcome("top_offer", "The share of simulated players whose top offer is among their true best three",
                  [this](Call& call) { return judge(call).first; });
    if (config["count"].integer() < 2) return;
    setup.outcome("top_offer_fixed", "The same for the best order that could be fixed for them all",
                  [this](Call& call) { return judge(call).second; });
  }

  void start(Call& call) const {
    for (std::int64_t number = 1; number <= config_["count"].integer(); ++number) {
      const std::string name =
          config_["name"] ? std::string(config_["name"].text()) : "player " + std::to_string(number);
      const Row profile = profiles_.obtain(call, call.intern(name));
      const Row player = call.spawn(table_);
      profile_[player] = profiles_.table().id(profile);
      seed_[player] = Dice(call, symbol("packages.tastes"), table_.id(player)).word();
      call.mark_random(seed_.raw(), player, 1);
    }
  }

 private:
  double taste(Row player, tumult_symbol meme) const {
    if (!config_["tastes"]) return drawn_taste(seed_.read()[player], meme);
    const auto given = tastes_.find(Symbol{meme});
    return given != tastes_.end() ? given->second : 0;
  }

  /// How much the player would truly enjoy an option, and the spread of that among players.
  std::pair<double, double> appeal(const PackageContext& context, Row player, Memes::Option option) const {
    double sum = 0;
    double variance = 0;
    for (const Trait& trait : runner_.memes.traits(context.call, context.profile, option)) {
      sum += trait.strength * taste(player, trait.meme);
      variance += trait.strength * trait.strength;
    }
    return {sum, std::sqrt(variance)};
  }

  std::size_t favourite(const PackageContext& context, Row player, const PackageRoute& route, Dice& dice) const {
    std::size_t best = 0;
    double highest = -math::infinity;
    for (std::size_t place = 0; place < route.offers.size(); ++place) {
      const auto [enjoyment, spread] = appeal(context, player, route.offering->memes[route.offers[place].index]);
      const double felt = enjoyment + config_["whim"].number() * (spread > 0 ? spread : 1) * dice.normal();
      if (felt > highest) best = place;
      highest = std::max(highest, felt);
    }
    return best;
  }

  void play_turn(const Call& call, Row player) {
    constexpr int most_choices = 16;
    const PackageContext context = runner_.bind(call, profiles_.table().row(profile_.read()[player]));
    Dice dice(call, symbol("packages.whim"), table_.id(player));
    const Package* package = play_[turns_[player]++ % play_.size()];
    for (int choices = 0; package != nullptr && choices < most_choices; ++choices) {
      PackageRoute& route = route_;
      runner_.look(context, *package, route);
      if (!route.offers.empty()) {
        runner_.publish(context, route, true);
        runner_.choose(context, route, favourite(context, player, route, dice));
      }
      runner_.take(context, route);
      package = route.offers.empty() ? nullptr : route.offering;
    }
  }

  /// The package whose offer is judged. It is null if the route makes no offer or is at fault.
  const Package* offering_to(const PackageContext& context) {
    try {
      return runner_.look(context, *judged_).offering;
    } catch (const RouteFault&) {
      return nullptr;
    }
  }

  /// The hit rates of the top offer, and of the one option that suits most players. With nobody to judge, neither is a
  /// number.
  std::pair<double, double> judge(const Call& call) {
    constexpr std::size_t favourites = 3;
    std::map<const PackageOption*, double> suits;
    double hits = 0;
    double judged = 0;
    for (Row player = 0; player < table_.rows(); ++player) {
      const PackageContext context = runner_.bind(call, profiles_.table().row(profile_.read()[player]));
      const Package* const package = offering_to(context);
      if (package == nullptr) continue;
      std::vector<RankedOption> open = runner_.rank(context, *package, SIZE_MAX);
      if (open.empty()) continue;
      const std::uint32_t top = open.front().index;
      for (RankedOption& option : open) option.score = appeal(context, player, package->memes[option.index]).first;
      std::stable_sort(open.begin(), open.end(),
                       [](const RankedOption& left, const RankedOption& right) { return left.score > right.score; });
      open.resize(std::min(open.size(), favourites));
      for (const RankedOption& option : open) {
        ++suits[&package->options[option.index]];
        hits += option.index == top ? 1 : 0;
      }
      ++judged;
    }
    double most = 0;
    for (const auto& option : suits) most = std::max(most, option.second);
    return {hits / judged, most / judged};
  }

  PackageRunner& runner_;
  Value config_;
  Table table_;
  Index<Symbol> profiles_;
  Write<Id> profile_;
  Write<std::uint32_t> seed_;
  Write<std::uint32_t> turns_;
  std::map<Symbol, double> tastes_;
  std::vector<const Package*> play_;
  PackageRoute route_{.keeps_lines = false};
  const Package* judged_ = nullptr;
};

}  // namespace

void add_players(const Setup& setup, PackageRunner& runner) {
  const Value config = setup.setting(
      {"players",
       "object",
       "Simulated players with hidden tastes, who play the packages",
       optional,
       {{"count", "integer 0..100000", "How many", "1"},
        {"name", "text", "The profile that a lone player plays, which may be one that the world starts with", optional},
        {"tastes", "map of number -1000..1000",
         "How much each enjoys these memes, and no other; by default tastes are drawn, mostly from -2 to 2", optional},
        {"play", "list of text", "The packages that each plays, one a turn, round and round"},
        {"every", "duration", "The time between turns; by default a tick", optional},
        {"whim", "number 0..", "The noise in their choices, as a share of how much tastes differ", "0.25"},
        {"judge", "text", "The package whose offer the outcomes judge; by default the first played", optional}}});
  if (config) setup.make<SimulatedPlayers>(runner, config);
}

}  // namespace tumult::packages
