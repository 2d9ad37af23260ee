// The plugin, and the commands `packages.*`.
#include "engine.hpp"

namespace packages {
namespace {

using tumult::Call;
using tumult::Field;
using tumult::join;
using tumult::Json;
using tumult::Value;

void write_route(const Call& call, const Route& route, Json& out) {
  const auto write_option = [&](const Option& option) {
    out.field("option", option.name).field("id", call.text(option.id)).field("text", option.text());
  };
  out.object([&] {
    out.array("taken", [&] {
      for (const Option* option : route.taken) out.object([&] { write_option(*option); });
    });
    out.key("value").raw(route.value);
    if (route.offering != nullptr) out.field("package", route.offering->name);
    out.array("offers", [&] {
      for (const Ranked& offer : route.offers) {
        out.object([&] {
          write_option(route.offering->options[offer.index]);
          out.field("score", offer.score);
        });
      }
    });
  });
}

class Plugin {
 public:
  explicit Plugin(tumult::Setup& setup) : engine_(setup.keep<Engine>(setup)) {
    setup.on_connect([this](tumult::Setup& own) { engine_.connect(own); }, TUMULT_STAGE_COMPILE);
    add_players(setup, engine_);

    std::vector<Field> params{{"profile", "text", "The profile's name"},
                              {"package", "name of package", "The package's name, in lower case"},
                              {"with", "map of number or text", "Values for the packages' `params`", "{}"}};
    setup.query({"packages.look", "What a package would take, return and offer", params}, serving(&Plugin::look));
    setup.command({"packages.run", "Takes what a package picks, unless it ends in an offer", params},
                  serving(&Plugin::run));
    setup.query({"packages.explain", "How each option of a package scores, or why it cannot be offered", params},
                serving(&Plugin::explain));
    params.push_back({"option", "text", "One of the options on offer, by name or id"});
    setup.command({"packages.choose", "Takes one of the options that a package offers", params},
                  serving(&Plugin::choose));
    setup.query({"packages.lines", "Every line of text by its id, for translators"},
                [this](Call& call, Value, Json& out) { out.object([&] { write_lines(call, out); }); });
  }

 private:
  using Handler = void (Plugin::*)(const Visit&, const Package&, Value, Json&);

  std::function<void(Call&, Value, Json&)> serving(Handler handler) {
    return [this, handler](Call& call, Value params, Json& out) {
      const tumult::Row profile = tumult::require_profile(engine_.profile_names, params["profile"].text());
      (this->*handler)(engine_.visit(call, profile, params["with"]), *engine_.library.find(params["package"].text()),
                       params, out);
    };
  }

  void look(const Visit& visit, const Package& package, Value /*params*/, Json& out) {
    write_route(visit.call, engine_.look(visit, package), out);
  }

  void run(const Visit& visit, const Package& package, Value /*params*/, Json& out) {
    Route route = engine_.look(visit, package);
    if (route.offers.empty()) {
      visit.call.checkpoint();
      engine_.take(visit, route);
    } else {
      route.taken.clear();
      engine_.publish(visit, route);
    }
    write_route(visit.call, route, out);
  }

  void choose(const Visit& visit, const Package& package, Value params, Json& out) {
    Route route = engine_.look(visit, package);
    const std::string_view wanted = params["option"].text();
    std::string offered;
    for (std::size_t place = 0; place < route.offers.size(); ++place) {
      const Option& option = route.offering->options[route.offers[place].index];
      offered.append(offered.empty() ? "" : ", ").append(option.name);
      if (wanted != option.name && wanted != visit.call.text(option.id)) continue;
      visit.call.checkpoint();
      engine_.choose(visit, route, place);
      engine_.take(visit, route);
      return write_route(visit.call, route, out);
    }
    throw tumult::Error(
        join("`", wanted, "` is not on offer; ", package.name, " offers ", offered.empty() ? "nothing" : offered));
  }

  void explain(const Visit& visit, const Package& asked, Value /*params*/, Json& out) {
    const Package* const offering = engine_.look(visit, asked).offering;
    const Package& package = offering != nullptr ? *offering : asked;
    const std::vector<Ranked> ranked = engine_.rank(visit, package, SIZE_MAX);
    const auto write_candidate = [&](std::size_t place) {
      const Option& option = package.options[ranked[place].index];
      out.field("name", option.name).field("score", ranked[place].score);
      out.field("offered", place < std::max<std::size_t>(package.offer, 1));
      out.object("terms", [&] { write_terms(visit, package, ranked[place].index, out); });
    };
    out.object([&] {
      out.field("package", package.name);
      out.array("candidates", [&] {
        for (std::size_t place = 0; place < ranked.size(); ++place) out.object([&] { write_candidate(place); });
        for (const Option& option : package.options) {
          const std::string_view reason = engine_.refusal(visit, option);
          if (!reason.empty()) out.object([&] { out.field("name", option.name).field("refused", reason); });
        }
      });
    });
  }

  void write_terms(const Visit& visit, const Package& package, std::uint32_t index, Json& out) const {
    if (const tumult::Program& bonus = package.options[index].bonus)
      out.field("(bonus)", bonus.value(visit.call, visit.row));
    if (package.pick != Pick::best) return;
    for (const tumult::Trait& trait : engine_.memes.traits(visit.call, visit.profile, package.memes[index])) {
      if (trait.liking != 0) out.field(visit.call.text(tumult::Symbol{trait.meme}), trait.strength * trait.liking);
    }
  }

  void write_lines(const Call& call, Json& out) const {
    for (const auto& entry : engine_.library.all()) {
      for (const Option& option : entry.second.options) {
        if (!option.text().empty()) out.field(call.text(option.id), option.text());
      }
    }
  }

  Engine& engine_;
};

}  // namespace
}  // namespace packages

TUMULT_PLUGIN("packages", packages::Plugin, "Offers and picks options by what a player likes", "memes tables")
