// The plugin, and the service of unstable/memes.h.
#include "recommender.hpp"

namespace tumult::memes {
namespace {

Recommender& recommender_at(void* self) { return *static_cast<Recommender*>(self); }

constexpr tumult_memes service{
    .size = sizeof(tumult_memes),
    .profile_names = [](void* self) { return recommender_at(self).profiles.names().raw(); },
    .knows = [](void* self, tumult_symbol meme) -> std::uint32_t {
      return recommender_at(self).library.find(Symbol{meme}) != no_meme ? 1 : 0;
    },
    .compile =
        [](void* self, tumult_scope* scope, const tumult_value* thing, const tumult_value* memes) {
          MemeLibrary& library = recommender_at(self).library;
          const Context context(scope);
          const Meme named = Value(thing) ? library.named(context, thing->text, thing->place) : no_meme;
          return library.add_option(named, library.read_links(context, Value(memes)));
        },
    .add_option_id = [](void* self, tumult_symbol id) { recommender_at(self).add_option_id(Symbol{id}); },
    .score =
        [](void* self, tumult_call* call, Row profile, const Option* options, std::uint64_t count, double* scores) {
          return guard(call, [&] { recommender_at(self).score(Call(call), profile, {options, count}, scores); });
        },
    .traits =
        [](void* self, tumult_call* call, Row profile, Option option, tumult_choices* traits) {
          return guard(call, [&] {
            recommender_at(self).begin(profile);
            recommender_at(self).add(option);
            *traits = recommender_at(self).listed(Call(call), true);
          });
        },
    .tally =
        [](void* self, tumult_call* call, Row profile, tumult_symbol name, tumult_tally* tally) {
          return guard(call, [&] { *tally = recommender_at(self).profiles.tally(profile, Symbol{name}); });
        },
    .learn =
        [](void* self, tumult_call* call, Row profile, const Option* options, std::uint64_t count, double weight,
           tumult_symbol cause) {
          return guard(call, [&] {
            Recommender& recommender = recommender_at(self);
            recommender.begin(profile);
            for (const Option option : std::span(options, count)) recommender.add(option);
            if (count > 0) recommender.learn({Call(call)}, weight, Symbol{cause});
          });
        },
    .give =
        [](void* self, tumult_call* call, Row profile, Option option, tumult_symbol cause) {
          Recommender& recommender = recommender_at(self);
          return guard(call, [&] {
            recommender.give({Call(call)}, profile, recommender.library.own_links(option), Symbol{cause});
          });
        },
    .count =
        [](void* self, tumult_call* call, Row profile, tumult_symbol name) {
          return guard(call, [&] { recommender_at(self).profiles.count({Call(call)}, profile, Symbol{name}); });
        }};

struct MemesPlugin {
  explicit MemesPlugin(Setup& setup) {
    auto& recommender = setup.make<Recommender>();
    setup.provide(TUMULT_MEMES, "memes", &service, &recommender);
    add_commands(setup, recommender);
    add_functions(setup.part(), recommender);
    add_lean(setup.part(), recommender);
    const Value first = setup.setting({"profiles", "list of text", "The profiles that a world starts with", "[]"});
    setup.on_start([&recommender, first](Call& call) {
      for (const Value name : first) {
        if (name.text().empty() || recommender.profiles.find(symbol(name.text())) != no_row) {
          call.error(name.place(), "each profile needs a name of its own");
        } else {
          recommender.profiles.add(call, name.text());
        }
      }
    });
  }
};

}  // namespace
}  // namespace tumult::memes

TUMULT_PLUGIN("memes", tumult::memes::MemesPlugin, "Learns what each player likes from what they choose", "")
