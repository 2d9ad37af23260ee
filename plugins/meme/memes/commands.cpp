// The commands `memes.*`.
#include <functional>

#include "recommender.hpp"

namespace tumult::memes {
namespace {

class MemeCommands {
 public:
  MemeCommands(const Setup& setup, Recommender& recommender) : recommender_(recommender) {
    const Field profile = profile_parameter();
    const Field meme{"meme", "text", "A meme's name"};
    const Field thing{"thing", "text", "The file's name"};
    setup.command({"memes.new_profile",
                   "Starts a profile from the templates, and answers with its `id`",
                   {{"profile", "text", "The profile's name"}}},
                  bound(&MemeCommands::new_profile));
    setup.command({"memes.choose",
                   "Tells a profile of a choice",
                   {profile,
                    {"choice", "text", "What was chosen"},
                    {"offered", "list of text", "All that could have been chosen, if that is known", optional},
                    {"weight", "number -1000..1000", "How much it counts; below 0 the choice is a denial", "1"},
                    {"gives", "map of number", "What else it adds to likings, such as {friend: 1}", "{}"}}},
                  bound(&MemeCommands::choose));
    setup.command({"memes.edit",
                   "Changes a line in a profile's own copy of a file",
                   {profile, thing, meme, {"value", "number -1000000..1000000", "The line's value; 0 removes it"}}},
                  bound(&MemeCommands::edit));
    setup.query({"memes.profile", "A profile's likings, the strongest first", {profile}},
                bound(&MemeCommands::likings));
    setup.query({"memes.thing", "All that a thing stands for in a profile, nested files included", {profile, thing}},
                bound(&MemeCommands::spread));
    setup.query({"memes.explain", "Which choices made a liking what it is", {profile, meme}},
                bound(&MemeCommands::explain));
    setup.query({"memes.panel", "A profile, for the inspector", {{"id", "row of profiles", "The profile"}}},
                bound(&MemeCommands::panel));
    setup.view([](Json& view) {
      view.field("kind", "panel").field("name", "Likings").field("command", "memes.panel").field("table", "profiles");
    });
  }

 private:
  using Handler = void (MemeCommands::*)(const Call&, Value, Json&);

  std::function<void(Call&, Value, Json&)> bound(Handler handler) {
    return [this, handler](Call& call, Value params, Json& out) { (this->*handler)(call, params, out); };
  }

  Row profile_in(Value params) const { return recommender_.profiles.table().row(params["profile"].id()); }
  Meme meme_in(const Call& call, Value name) const {
    return recommender_.library.named(call, name.text(), name.place());
  }

  void new_profile(const Call& call, Value params, Json& out) {
    const Row row = recommender_.profiles.add(call, params["profile"].text());
    out.object([&] { out.field("id", recommender_.profiles.table().id(row)); });
  }

  void choose(const Call& call, Value params, Json& /*out*/) {
    const Row profile = profile_in(params);
    std::vector<Meme> options{meme_in(call, params["choice"])};
    for (const Value other : params["offered"]) options.push_back(meme_in(call, other));
    Strengths gifts;
    for (const Value gift : params["gives"]) {
      gifts.push_back({recommender_.library.named(call, gift.key(), gift.key_place()), gift.real()});
      if (gifts.back().meme == no_meme) return;
    }
    if (std::find(options.begin(), options.end(), no_meme) != options.end()) return;
    const Meme choice = options.front();
    std::sort(options.begin() + 1, options.end());
    options.erase(std::unique(options.begin() + 1, options.end()), options.end());
    options.erase(std::remove(options.begin() + 1, options.end(), choice), options.end());

    const CellWriter cells{.call = call, .may_refuse = false};
    const Symbol cause = recommender_.library.name(choice);
    const bool forced = params["offered"] && options.size() == 1;
    if (!forced) {
      recommender_.begin(profile);
      for (const Meme option : options) recommender_.add_thing(option);
      recommender_.learn(cells, params["weight"].number(), cause);
    }
    recommender_.give(cells, profile, gifts, cause);
    if (params["weight"].number() >= 0) recommender_.profiles.count(cells, profile, cause);
  }

  void edit(const Call& call, Value params, Json& /*out*/) {
    const Row profile = profile_in(params);
    const Meme thing = meme_in(call, params["thing"]);
    const Meme meme = meme_in(call, params["meme"]);
    if (thing == no_meme || meme == no_meme) return;
    recommender_.profiles.edit(call, profile, recommender_.library.name(thing), recommender_.library.name(meme),
                               params["value"].number());
  }

  void likings(const Call& call, Value params, Json& out) {
    out.object([&] {
      for (const auto& liking : recommender_.strongest(call, profile_in(params), SIZE_MAX))
        out.field(call.text(liking.first), liking.second);
    });
  }

  void spread(const Call& call, Value params, Json& out) {
    const Edits edits = recommender_.profiles.edits(profile_in(params), recommender_.library);
    const Meme thing = meme_in(call, params["thing"]);
    if (thing == no_meme) return;
    out.object([&] {
      for (const MemeStrength& link : recommender_.library.spread(thing, {}, edits)) {
        out.field(call.text(recommender_.library.name(link.meme)), link.strength);
      }
    });
  }

  void explain(const Call& call, Value params, Json& out) {
    const Row profile = profile_in(params);
    const Meme meme = meme_in(call, params["meme"]);
    if (meme == no_meme) return;
    const Profiles& profiles = recommender_.profiles;
    const Symbol name = recommender_.library.name(meme);
    out.object([&] {
      const double learned = profiles.liking(profile, name);
      out.field("liking", learned).field("capped", std::min(learned, profiles.ceiling(call, profile)));
      out.field("chosen", profiles.tally(profile, name).times);
      out.object("causes", [&] {
        for (const auto& cause : profiles.causes(profile, name)) out.field(call.text(cause.first), cause.second);
      });
    });
  }

  void panel(const Call& call, Value params, Json& out) {
    constexpr std::size_t shown = 16;
    const Row profile = recommender_.profiles.table().row(params["id"].id());
    const Amounts likings = recommender_.strongest(call, profile, shown);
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

  Recommender& recommender_;
};

}  // namespace

void add_commands(const Setup& setup, Recommender& recommender) { setup.keep<MemeCommands>(setup, recommender); }

}  // namespace tumult::memes
