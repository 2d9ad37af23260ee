// The plugin, and the service of unstable/memes.h.
#include "mind.hpp"

namespace memes {
namespace {

using tumult::Call;
using tumult::guard;
using tumult::Row;
using tumult::Symbol;
using tumult::Value;

Mind& mind_at(void* self) { return *static_cast<Mind*>(self); }

constexpr tumult_memes service{
    .size = sizeof(tumult_memes),
    .knows = [](void* self, tumult_symbol meme) -> std::uint32_t {
      return mind_at(self).catalogue.find(Symbol{meme}) != no_meme ? 1 : 0;
    },
    .compile =
        [](void* self, tumult_scope* scope, const tumult_value* thing, const tumult_value* memes) {
          Catalogue& catalogue = mind_at(self).catalogue;
          const tumult::Context context(scope);
          const Meme named = Value(thing) ? catalogue.named(context, thing->text, thing->place) : no_meme;
          return catalogue.add_option(named, catalogue.read_links(context, Value(memes)));
        },
    .score =
        [](void* self, tumult_call* call, Row profile, const Option* options, std::uint64_t count, double* scores) {
          return guard(call, [&] { mind_at(self).score(Call(call), profile, {options, count}, scores); });
        },
    .traits =
        [](void* self, tumult_call* call, Row profile, Option option, tumult_choices* traits) {
          return guard(call, [&] {
            mind_at(self).begin(profile);
            mind_at(self).add(option);
            *traits = mind_at(self).listed(true);
          });
        },
    .tally =
        [](void* self, tumult_call* call, Row profile, tumult_symbol name, tumult_tally* tally) {
          return guard(call, [&] { *tally = mind_at(self).profiles.tally(profile, Symbol{name}); });
        },
    .learn =
        [](void* self, tumult_call* call, Row profile, const Option* options, std::uint64_t count, double weight,
           tumult_symbol cause) {
          return guard(call, [&] {
            Mind& mind = mind_at(self);
            mind.begin(profile);
            for (const Option option : std::span(options, count)) mind.add(option);
            if (count > 0) mind.learn(Call(call), weight, Symbol{cause});
          });
        },
    .give =
        [](void* self, tumult_call* call, Row profile, Option option, tumult_symbol cause) {
          Mind& mind = mind_at(self);
          return guard(call, [&] { mind.give(Call(call), profile, mind.catalogue.own_links(option), Symbol{cause}); });
        },
    .count =
        [](void* self, tumult_call* call, Row profile, tumult_symbol name) {
          return guard(call, [&] { mind_at(self).profiles.count(Call(call), profile, Symbol{name}); });
        }};

struct Plugin {
  explicit Plugin(tumult::Setup& setup) {
    auto& mind = setup.make<Mind>();
    setup.provide(TUMULT_MEMES, "memes", &service, &mind);
    add_commands(setup, mind);
    add_functions(setup.part(), mind);
    add_lean(setup.part(), mind);
    const Value first = setup.setting({"profiles", "list of text", "The profiles that a world starts with", "[]"});
    setup.on_start([&mind, first](Call& call) {
      for (const Value name : first) mind.profiles.add(call, name.text());
    });
  }
};

}  // namespace
}  // namespace memes

TUMULT_PLUGIN("memes", memes::Plugin, "Learns what each player likes from what they choose", "")
