// How likings reach the rest of a game: through expressions, and by leaning the director's picks.
#include <tumult/services/lean.h>

#include <mutex>
#include <tumult/services/expressions.hpp>

#include "mind.hpp"

namespace memes {
namespace {

using tumult::Call;
using tumult::Row;
using tumult::Symbol;

/// Adds `name(meme)` for a row of `profiles`, and `name(profile, meme)` for anywhere.
template <class Read>
void add_pair(const tumult::Setup& setup, Mind& mind, std::mutex& turn, const std::string& name, const char* help,
              Read read) {
  const auto check = [&mind](std::size_t argument) {
    return [&mind, argument](const tumult::Context& context, tumult::Place place, const char* const* texts) {
      if (texts[argument] != nullptr) mind.catalogue.named(context, texts[argument], place);
    };
  };
  const auto value = [&mind, read](const Call& call, Row profile, Symbol meme) -> double {
    if (profile == tumult::no_row) return 0;
    const bool exact = mind.catalogue.find(meme) != no_meme;
    return read(profile, exact ? meme : tumult::symbol(tumult::name_of_file(call.text(meme), ".meme")));
  };
  tumult::provide_function<double, Symbol>(
      setup, {.name = name, .help = help, .table = "profiles", .check = check(0)},
      [&turn, value](Call& call, std::span<const Row> rows, double* results, const Symbol* memes) {
        const std::scoped_lock lock(turn);
        for (std::size_t index = 0; index < rows.size(); ++index)
          results[index] = value(call, rows[index], memes[index]);
      });
  tumult::provide_function<double, Symbol, Symbol>(
      setup, {.name = name + "/2", .help = help, .check = check(1)},
      [&turn, &mind, value](Call& call, std::span<const Row> rows, double* results, const Symbol* profiles,
                            const Symbol* memes) {
        const std::scoped_lock lock(turn);
        for (std::size_t index = 0; index < rows.size(); ++index) {
          results[index] =
              value(call, tumult::find_profile(mind.profiles.names(), call.text(profiles[index])), memes[index]);
        }
      });
}

struct Lean {
  Mind* mind;
  double most;

  /// Each profile has an equal say, from -1 to 1: 1 for a thing made only of the meme that it feels most about.
  void weigh(std::span<const Option> options, double* weights) const {
    const Row count = mind->profiles.table().rows();
    for (Row profile = 0; profile < count; ++profile) {
      double keenest = 0;
      for (const auto& liking : mind->profiles.likings(profile)) keenest = std::max(keenest, std::abs(liking.second));
      if (keenest == 0) continue;
      mind->begin(profile);
      for (const Option option : options) mind->add(option);
      const tumult_choices listed = mind->listed(true);
      for (std::size_t index = 0; index < options.size(); ++index) {
        const tumult::Traits traits = tumult::traits_of(listed, index);
        double size = 0;
        for (const tumult::Trait& trait : traits) size += std::abs(trait.strength);
        if (size > 0) weights[index] *= tumult::math::pow(most, tumult::match(traits) / (keenest * size * count));
      }
    }
  }
};

}  // namespace

void add_functions(const tumult::Setup& setup, Mind& mind) {
  mind.allow_reading(setup);
  // Chunks of one system may call at once, and share the profiles' indexes.
  auto& turn = setup.keep<std::mutex>();
  Profiles& profiles = mind.profiles;
  add_pair(setup, mind, turn, "liking", "How much a profile likes a meme", [&profiles](Row profile, Symbol meme) {
    return std::min(profiles.liking(profile, meme), profiles.ceiling(profile));
  });
  add_pair(setup, mind, turn, "chosen", "How often a profile has chosen a thing",
           [&profiles](Row profile, Symbol meme) { return profiles.tally(profile, meme).times; });
}

void add_lean(const tumult::Setup& setup, Mind& mind) {
  static constexpr tumult_lean functions{
      sizeof(functions),
      [](void* self, tumult_scope* scope, const tumult_value* memes) {
        Catalogue& catalogue = static_cast<Lean*>(self)->mind->catalogue;
        return catalogue.add_option(no_meme, catalogue.read_links(tumult::Context(scope), tumult::Value(memes)));
      },
      [](void* self, tumult_call* call, tumult_id, const Option* options, std::uint64_t count, double* weights) {
        return tumult::guard(call, [&] { static_cast<Lean*>(self)->weigh({options, count}, weights); });
      }};
  mind.allow_reading(setup);
  const double most =
      setup
          .setting({"lean", "number 1..1000",
                    "The most by which likings multiply or divide the weight of an event or a story", "8"})
          .number();
  setup.provide(TUMULT_LEAN_ID, "memes", &functions, &setup.keep<Lean>(Lean{&mind, most}));
}

}  // namespace memes
