// How likings reach the rest of a game: through expressions, and by leaning the director's picks.
#include <tumult/services/lean.h>

#include <tumult/services/expressions.hpp>

#include "recommender.hpp"

namespace tumult::memes {
namespace {

/// Adds `name(meme)` for a row of `profiles`, and `name(profile, meme)` for anywhere.
template <class Read>
void add_pair(const Setup& setup, const Recommender& recommender, const std::string& name, const char* help,
              Read read) {
  const auto check = [&recommender](std::size_t argument) {
    return [&recommender, argument](const Context& context, Place place, const char* const* texts) {
      if (argument > 0 && texts[0] != nullptr) context.expect_name("profiles", texts[0], place);
      if (texts[argument] != nullptr) recommender.library.named(context, texts[argument], place);
    };
  };
  const auto value = [&recommender, read](const Call& call, Row profile, Symbol meme) -> double {
    if (profile == no_row) return 0;
    const bool exact = recommender.library.find(meme) != no_meme;
    return read(call, profile, exact ? meme : symbol(name_of_file(call.text(meme), ".meme")));
  };
  provide_function<double, Symbol>(
      setup, {.name = name, .help = help, .table = "profiles", .check = check(0)},
      [value](Call& call, std::span<const Row> rows, double* results, const Symbol* memes) {
        for (std::size_t index = 0; index < rows.size(); ++index)
          results[index] = value(call, rows[index], memes[index]);
      });
  provide_function<double, Symbol, Symbol>(setup, {.name = name + "/2", .help = help, .check = check(1)},
                                           [&recommender, value](Call& call, std::span<const Row> rows, double* results,
                                                                 const Symbol* profiles, const Symbol* memes) {
                                             for (std::size_t index = 0; index < rows.size(); ++index) {
                                               results[index] = value(call, recommender.profiles.find(profiles[index]),
                                                                      memes[index]);
                                             }
                                           });
}

struct ProfileLean {
  Recommender* recommender;
  double most;

  /// Each profile has an equal say, from -1 to 1: 1 for a thing made only of the meme that it feels most about.
  void weigh(const Call& call, std::span<const Option> options, double* weights) const {
    const Row count = recommender->profiles.table().rows();
    for (Row profile = 0; profile < count; ++profile) {
      double keenest = 0;
      for (const auto& liking : recommender->profiles.capped_likings(call, profile))
        keenest = std::max(keenest, std::abs(liking.second));
      if (keenest == 0) continue;
      recommender->begin(profile);
      for (const Option option : options) recommender->add(option);
      const tumult_choices listed = recommender->listed(call, true);
      for (std::size_t index = 0; index < options.size(); ++index) {
        const Traits traits = traits_of(listed, index);
        double size = 0;
        for (const Trait& trait : traits) size += std::abs(trait.strength);
        if (size > 0) weights[index] *= math::pow(most, match(traits) / (keenest * size * count));
      }
    }
  }
};

}  // namespace

void add_functions(const Setup& setup, const Recommender& recommender) {
  const Profiles& profiles = recommender.profiles;
  profiles.allow_reading(setup);
  add_pair(setup, recommender, "liking", "How much a profile likes a meme",
           [&profiles](const Call&, Row profile, Symbol meme) { return profiles.liking(profile, meme); });
  add_pair(setup, recommender, "chosen", "How often a profile has chosen a thing",
           [&profiles](const Call&, Row profile, Symbol meme) { return profiles.tally(profile, meme).times; });
}

void add_lean(const Setup& setup, Recommender& recommender) {
  static constexpr tumult_lean functions{
      sizeof(functions),
      [](void* self, tumult_scope* scope, const tumult_value* memes) {
        MemeLibrary& library = static_cast<ProfileLean*>(self)->recommender->library;
        return library.add_option(no_meme, library.read_links(Context(scope), Value(memes)));
      },
      [](void* self, tumult_call* call, tumult_id, const Option* options, std::uint64_t count, double* weights) {
        return guard(call, [&] { static_cast<ProfileLean*>(self)->weigh(Call(call), {options, count}, weights); });
      }};
  recommender.allow_reading(setup);
  const double most =
      setup
          .setting({"lean", "number 1..1000",
                    "The most by which likings multiply or divide the weight of an event or a story", "8"})
          .number();
  setup.provide(TUMULT_LEAN_ID, "memes", &functions, &setup.keep<ProfileLean>(ProfileLean{&recommender, most}));
}

}  // namespace tumult::memes
