// The commands `memes.*`.
#include <functional>

#include "mind.hpp"

namespace memes {
namespace {

using tumult::Call;
using tumult::Field;
using tumult::Json;
using tumult::Row;
using tumult::Symbol;
using tumult::Value;

class Commands {
 public:
  Commands(const tumult::Setup& setup, Mind& mind) : mind_(mind) {
    const Field profile{"profile", "text", "The profile's name"};
    const Field meme{"meme", "text", "A meme's name"};
    const Field thing{"thing", "text", "The file's name"};
    setup.command({"memes.new_profile", "Starts a profile from the templates, and answers with its `id`", {profile}},
                  bound(&Commands::new_profile));
    setup.command({"memes.choose",
                   "Tells a profile of a choice",
                   {profile,
                    {"choice", "text", "What was chosen"},
                    {"offered", "list of text", "All that could have been chosen, if that is known", tumult::optional},
                    {"weight", "number -1000..1000", "How much it counts; below 0 the choice is a denial", "1"},
                    {"gives", "map of number", "What else it adds to likings, such as {friend: 1}", "{}"}}},
                  bound(&Commands::choose));
    setup.command({"memes.edit",
                   "Changes a line in a profile's own copy of a file",
                   {profile, thing, meme, {"value", "number -1000000..1000000", "The line's value; 0 removes it"}}},
                  bound(&Commands::edit));
    setup.query({"memes.profile", "A profile's likings, the strongest first", {profile}}, bound(&Commands::likings));
    setup.query({"memes.thing", "All that a thing stands for in a profile, nested files included", {profile, thing}},
                bound(&Commands::spread));
    setup.query({"memes.explain", "Which choices made a liking what it is", {profile, meme}},
                bound(&Commands::explain));
    setup.query({"memes.panel", "A profile, for the inspector", {{"id", "integer", "Its id"}}},
                bound(&Commands::panel));
    setup.view([](Json& view) {
      view.field("kind", "panel").field("name", "Likings").field("command", "memes.panel").field("table", "profiles");
    });
  }

 private:
  using Handler = void (Commands::*)(const Call&, Value, Json&);

  std::function<void(Call&, Value, Json&)> bound(Handler handler) {
    return [this, handler](Call& call, Value params, Json& out) { (this->*handler)(call, params, out); };
  }

  Row profile_in(Value params) const {
    return tumult::require_profile(mind_.profiles.names(), params["profile"].text());
  }
  Meme meme_in(const Call& call, Value name) const { return mind_.catalogue.named(call, name.text(), name.place()); }

  void new_profile(const Call& call, Value params, Json& out) {
    const Row row = mind_.profiles.add(call, params["profile"].text());
    out.object([&] { out.field("id", mind_.profiles.table().id(row)); });
  }

  void choose(const Call& call, Value params, Json& /*out*/) {
    const Row profile = profile_in(params);
    std::vector<Meme> options{meme_in(call, params["choice"])};
    for (const Value other : params["offered"]) options.push_back(meme_in(call, other));
    Links gifts;
    for (const Value gift : params["gives"]) {
      gifts.push_back({mind_.catalogue.named(call, gift.key(), gift.key_place()), gift.real()});
      if (gifts.back().meme == no_meme) return;
    }
    if (std::find(options.begin(), options.end(), no_meme) != options.end()) return;
    const Meme choice = options.front();
    std::sort(options.begin() + 1, options.end());
    options.erase(std::unique(options.begin() + 1, options.end()), options.end());
    options.erase(std::remove(options.begin() + 1, options.end(), choice), options.end());

    const Symbol cause = mind_.catalogue.name(choice);
    const bool forced = params["offered"] && options.size() == 1;
    if (!forced) {
      mind_.begin(profile);
      for (const Meme option : options) mind_.add_thing(option);
      mind_.learn(call, params["weight"].number(), cause);
    }
    mind_.give(call, profile, gifts, cause);
    if (params["weight"].number() >= 0) mind_.profiles.count(call, profile, cause);
  }

  void edit(const Call& call, Value params, Json& /*out*/) {
    const Row profile = profile_in(params);
    const Meme thing = meme_in(call, params["thing"]);
    const Meme meme = meme_in(call, params["meme"]);
    if (thing == no_meme || meme == no_meme) return;
    mind_.profiles.edit(call, profile, {mind_.catalogue.name(thing), mind_.catalogue.name(meme)},
                        params["value"].number());
  }

  void likings(const Call& call, Value params, Json& out) {
    out.object([&] {
      for (const auto& liking : mind_.strongest(profile_in(params), SIZE_MAX))
        out.field(call.text(liking.first), liking.second);
    });
  }

  void spread(const Call& call, Value params, Json& out) {
    const Edits edits = mind_.profiles.edits(profile_in(params), mind_.catalogue);
    const Meme thing = meme_in(call, params["thing"]);
    if (thing == no_meme) return;
    out.object([&] {
      for (const Link& link : mind_.catalogue.spread(thing, {}, edits)) {
        out.field(call.text(mind_.catalogue.name(link.meme)), link.strength);
      }
    });
  }

  void explain(const Call& call, Value params, Json& out) {
    const Row profile = profile_in(params);
    const Meme meme = meme_in(call, params["meme"]);
    if (meme == no_meme) return;
    Profiles& profiles = mind_.profiles;
    const Symbol name = mind_.catalogue.name(meme);
    out.object([&] {
      const double learned = profiles.liking(profile, name);
      out.field("liking", std::min(learned, profiles.ceiling(profile))).field("uncapped", learned);
      out.field("chosen", profiles.tally(profile, name).times);
      out.object("causes", [&] {
        for (const auto& cause : profiles.causes(profile, name)) out.field(call.text(cause.first), cause.second);
      });
    });
  }

  void panel(const Call& call, Value params, Json& out) {
    constexpr std::size_t shown = 16;
    const Row profile = mind_.profiles.table().row(params["id"].id());
    if (profile == tumult::no_row) throw tumult::Error("there is no such profile");
    const Amounts likings = mind_.strongest(profile, shown);
    const auto write_bar = [&](Symbol meme, double amount) {
      out.field("label", call.text(meme)).field("value", amount).field("colour", amount < 0 ? "red" : "green");
      out.field("min", -std::abs(likings.front().second))
          .field("max", std::abs(likings.front().second))
          .field("mark", 0);
    };
    out.object([&] {
      out.array("bars", [&] {
        for (const auto& liking : likings) out.object([&] { write_bar(liking.first, liking.second); });
      });
    });
  }

  Mind& mind_;
};

}  // namespace

void add_commands(const tumult::Setup& setup, Mind& mind) { setup.keep<Commands>(setup, mind); }

}  // namespace memes
