// The plugin, and the commands `packages.*`.
#include "runner.hpp"

namespace tumult::packages {
namespace {

class PackagesPlugin {
 public:
  explicit PackagesPlugin(Setup& setup) : runner_(setup.keep<PackageRunner>(setup)) {
    setup.on_connect([this](Setup& own) { runner_.connect(own); }, TUMULT_STAGE_COMPILE);
    setup.on_restore([this](Call& call) { runner_.library.follow_renames(call); });
    add_players(setup, runner_);

    std::vector<Field> params{profile_parameter(),
                              {"package", "name of package", "The package's name, in lower case"},
                              {"with", "map of number or text", "Values for the packages' `params`", "{}"}};
    setup.query({"packages.look", "What a package would take, return and offer", params},
                serving(&PackagesPlugin::look));
    setup.command({"packages.run", "Takes what a package picks, unless it ends in an offer", params},
                  serving(&PackagesPlugin::run));
    setup.query({"packages.explain", "How each option of a package scores, or why it cannot be offered", params},
                serving(&PackagesPlugin::explain));
    setup.query({"packages.waiting", "What a package offers, as a prompt with the command for each choice", params},
                serving(&PackagesPlugin::prompt));
    params.push_back({"option", "text", "One of the options on offer, by name or id"});
    setup.command({"packages.choose", "Takes one of the options that a package offers", params},
                  serving(&PackagesPlugin::choose));
    setup.query({"packages.lines", "Every line of text by its id, for translators"},
                [this](Call& call, Value, Json& out) { out.object([&] { write_lines(call, out); }); });
  }

 private:
  using Handler = void (PackagesPlugin::*)(const PackageContext&, const Package&, Value, Json&);

  std::function<void(Call&, Value, Json&)> serving(Handler handler) {
    return [this, handler](Call& call, Value params, Json& out) {
      const Row profile = runner_.profile_names.table().row(params["profile"].id());
      (this->*handler)(runner_.bind(call, profile, params["with"]), *runner_.library.find(params["package"].text()),
                       params, out);
    };
  }

  void write_route(const PackageContext& context, const PackageRoute& route, Json& out) const {
    const auto write_option = [&](const Package& package, const PackageOption& option, const std::string& line) {
      out.field("option", option.name).field("id", context.call.text(option.id));
      out.raw(line.empty() ? runner_.line_of(context, package, option) : line);
    };
    out.object([&] {
      out.array("taken", [&] {
        for (const RouteStep& step : route.steps) {
          if (step.option != nullptr) out.object([&] { write_option(*step.package, *step.option, step.line); });
        }
      });
      out.key("value").raw(route.value);
      if (route.offering != nullptr) out.field("package", route.offering->name);
      out.array("offers", [&] {
        for (const RankedOption& offer : route.offers) {
          out.object([&] {
            write_option(*route.offering, route.offering->options[offer.index], "");
            out.field("score", offer.score);
          });
        }
      });
    });
  }

  void look(const PackageContext& context, const Package& package, Value /*params*/, Json& out) {
    write_route(context, runner_.look(context, package), out);
  }

  void run(const PackageContext& context, const Package& package, Value /*params*/, Json& out) {
    PackageRoute route = runner_.look(context, package);
    if (route.offers.empty()) {
      runner_.take(context, route);
    } else {
      route.steps.clear();
      runner_.publish(context, route);
    }
    write_route(context, route, out);
  }

  void choose(const PackageContext& context, const Package& package, Value params, Json& out) {
    PackageRoute route = runner_.look(context, package);
    const std::string_view wanted = params["option"].text();
    std::string offered;
    for (std::size_t place = 0; place < route.offers.size(); ++place) {
      const PackageOption& option = route.offering->options[route.offers[place].index];
      offered.append(offered.empty() ? "" : ", ").append(option.name);
      if (wanted != option.name && wanted != context.call.text(option.id)) continue;
      runner_.choose(context, route, place);
      runner_.take(context, route);
      return write_route(context, route, out);
    }
    throw Error(join(backquoted(wanted), " is not on offer; ", backquoted(package.name), " offers ",
                     offered.empty() ? "nothing" : offered));
  }

  void prompt(const PackageContext& context, const Package& package, Value params, Json& out) {
    const PackageRoute route = runner_.look(context, package);
    const auto words = [&](const Package& owner, const PackageOption& option) {
      return std::string(option.text.fill(context.call, runner_.row_for(context, owner)).text);
    };
    std::string question = "Choose one.";
    for (const RouteStep& step : route.steps) {
      if (step.leads_to_offer && step.option->text) question = words(*step.package, *step.option);
    }
    const auto write_choice = [&](const PackageOption& option) {
      out.field("label", option.text ? words(*route.offering, option) : std::string(option.name));
      out.field("command", "packages.choose").object("with", [&] {
        out.field("profile", params["profile"]).field("package", package.name).field("with", params["with"]);
        out.field("option", context.call.text(option.id));
      });
    };
    out.object([&] {
      if (route.offers.empty()) return;
      out.field("text", question).array("choices", [&] {
        for (const RankedOption& offer : route.offers)
          out.object([&] { write_choice(route.offering->options[offer.index]); });
      });
    });
  }

  void explain(const PackageContext& context, const Package& asked, Value /*params*/, Json& out) {
    const Package* const offering = runner_.look(context, asked).offering;
    const Package& package = offering != nullptr ? *offering : asked;
    const std::vector<RankedOption> ranked = runner_.rank(context, package, SIZE_MAX);
    const auto write_candidate = [&](std::size_t place) {
      const PackageOption& option = package.options[ranked[place].index];
      out.field("name", option.name).field("score", ranked[place].score);
      out.field("offered", place < std::max<std::size_t>(package.offer, 1));
      out.object("terms", [&] { write_terms(context, package, ranked[place].index, out); });
    };
    out.object([&] {
      out.field("package", package.name);
      out.array("candidates", [&] {
        for (std::size_t place = 0; place < ranked.size(); ++place) out.object([&] { write_candidate(place); });
        for (const PackageOption& option : package.options) {
          const std::string_view reason = runner_.refusal(context, package, option);
          if (!reason.empty()) out.object([&] { out.field("name", option.name).field("refused", reason); });
        }
      });
    });
  }

  void write_terms(const PackageContext& context, const Package& package, std::uint32_t index, Json& out) const {
    if (const Program& bonus = package.options[index].bonus)
      out.field("(bonus)", bonus.value(context.call, runner_.row_for(context, package)));
    if (package.pick != PackagePick::best && package.pick != PackagePick::liked) return;
    for (const Trait& trait : runner_.memes.traits(context.call, context.profile, package.memes[index])) {
      if (trait.liking != 0) out.field(context.call.text(Symbol{trait.meme}), trait.strength * trait.liking);
    }
  }

  void write_lines(const Call& call, Json& out) const {
    for (const auto& entry : runner_.library.all()) {
      for (const PackageOption& option : entry.second.options) {
        const std::string_view text = option.text_source().text();
        if (!text.empty()) out.field(call.text(option.id), text);
      }
    }
  }

  PackageRunner& runner_;
};

}  // namespace
}  // namespace tumult::packages

TUMULT_PLUGIN("packages", tumult::packages::PackagesPlugin, "Offers and picks options by what a player likes",
              "memes tables")
