// See runner.hpp.
#include "runner.hpp"

namespace tumult::packages {
namespace {

constexpr std::size_t deepest_call = 32;
constexpr std::size_t longest_route = 1000;
constexpr double refused = -math::infinity;

std::string json_of(const PackageContext& context, const TextOrFormula& given) {
  const Program& formula = given.formula;
  Json json;
  if (!formula) return json.value(given.source).text();
  switch (formula.type()) {
    case TUMULT_SYMBOL: return json.value(context.call.text(formula.value<Symbol>(context.call, context.row))).text();
    case TUMULT_ID: return json.value(formula.value<Id>(context.call, context.row)).text();
    case TUMULT_BOOL: return json.value(formula.holds(context.call, context.row)).text();
    default: return json.value(formula.value(context.call, context.row)).text();
  }
}

}  // namespace

PackageRunner::PackageRunner(Setup& setup)
    : memes(setup),
      library(setup, memes.profile_names().table()),
      profile_names(memes.profile_names()),
      lines_(
          setup.topic("packages.line", "The text of an option that was taken",
                      {{"profile", "text", "Whose"}, {"id", "text", "The line's id"}, {"text", "text", "The line"}})),
      steps_(setup.topic("packages.route", "A package was run",
                         {{"profile", "text", "For whom"},
                          {"taken", "list of text", "The ids of the options taken"},
                          {"offered", "list of text", "The ids of the options now on offer"},
                          {"reached", "list of text", "Both"}})) {}

void PackageRunner::connect(Setup& setup) {
  library.compile(setup, memes);
  lint(setup, library);
  setup.view([&](Json& view) {
    view.field("kind", "coverage").field("name", "Options").field("topic", "packages.route").field("label", "reached");
    view.array("names", [&] {
      for (const auto& entry : library.all()) {
        for (const PackageOption& option : entry.second.options) view.value(setup.text(option.id));
      }
    });
  });
}

std::string_view PackageRunner::refusal(const PackageContext& context, const PackageOption& option) const {
  if (option.once && memes.tally(context.call, context.profile, option.id).times > 0)
    return "it has been taken, and goes only once";
  for (const Requirement& requirement : option.requirements) {
    if (!requirement.test.holds(context.call, context.row)) return requirement.refusal;
  }
  return {};
}

/// The least used come first, in random order, and the one used last comes after all the rest.
void PackageRunner::score_by_use(const PackageContext& context, const Package& package) {
  std::uint32_t latest = 0;
  std::size_t last_used = 0;
  for (std::size_t index = 0; index < scores_.size(); ++index) {
    const tumult_tally tally = memes.tally(context.call, context.profile, package.options[index].id);
    scores_[index] = -static_cast<double>(tally.times);
    if (tally.latest > latest) last_used = index;
    latest = std::max(latest, tally.latest);
  }
  if (latest > 0) scores_[last_used] -= latest;
  const Symbol stream{static_cast<tumult_symbol>(symbol(package.name)) + latest};
  Dice dice(context.call, stream, profile_names.table().id(context.profile));
  for (double& score : scores_) score += dice.uniform();
}

std::vector<RankedOption> PackageRunner::rank(const PackageContext& context, const Package& package,
                                              std::size_t count) {
  scores_.resize(package.options.size());
  switch (package.pick) {
    case PackagePick::best: memes.score(context.call, context.profile, package.memes, scores_.data()); break;
    case PackagePick::first: std::fill(scores_.begin(), scores_.end(), 0); break;
    case PackagePick::varied: score_by_use(context, package); break;
  }
  for (const std::uint32_t index : package.conditional) {
    const PackageOption& option = package.options[index];
    if (!refusal(context, option).empty()) {
      scores_[index] = refused;
    } else if (option.bonus) {
      scores_[index] += option.bonus.value(context.call, context.row);
    }
  }
  // A heap of the best so far, with the worst of them on top. Among equals the first written wins.
  const auto better = [](const RankedOption& left, const RankedOption& right) {
    return left.score != right.score ? left.score > right.score : left.index < right.index;
  };
  std::vector<RankedOption> best;
  double to_beat = refused;
  for (std::uint32_t index = 0; index < scores_.size(); ++index) {
    if (scores_[index] <= to_beat) continue;
    if (best.size() == count) {
      std::pop_heap(best.begin(), best.end(), better);
      best.pop_back();
    }
    best.push_back({index, scores_[index]});
    std::push_heap(best.begin(), best.end(), better);
    if (best.size() == count) to_beat = best.front().score;
  }
  std::sort_heap(best.begin(), best.end(), better);
  return best;
}

void PackageRunner::refuse_runaway() const {
  std::string names;
  for (auto link = chain_.begin(); link != chain_.end(); ++link) {
    names.append(names.empty() ? "" : " -> ").append((*link)->name);
    if (std::find(chain_.begin(), link, *link) != link) break;
  }
  throw Error(join("packages call each other more than ", std::to_string(deepest_call), " deep or ",
                   std::to_string(longest_route), " times: ", names, " -> ..."));
}

void PackageRunner::follow(const PackageContext& context, const Package& package, PackageRoute& route) {
  chain_.push_back(&package);
  if (chain_.size() > deepest_call || route.taken.size() >= longest_route) refuse_runaway();
  route.value = "null";
  if (package.offer == 0) {
    for (const RankedOption& best : rank(context, package, 1)) follow(context, package.options[best.index], route);
  } else if (route.offers.empty()) {
    route.offering = &package;
    route.offers = rank(context, package, package.offer);
  }
  chain_.pop_back();
}

void PackageRunner::follow(const PackageContext& context, const PackageOption& option, PackageRoute& route) {
  // A second visit on one route must not get round `once`.
  if (option.once && std::find(route.taken.begin(), route.taken.end(), &option) != route.taken.end()) return;
  route.taken.push_back(&option);
  for (const TextOrFormula& call : option.calls) {
    const std::string_view name =
        call.formula ? context.call.text(call.formula.value<Symbol>(context.call, context.row)) : call.source.text();
    const Package* const next = library.find(name);
    if (next == nullptr) throw Error(call.source.place(), join("there is no package named ", backquoted(name)));
    follow(context, *next, route);
  }
  if (option.returns.source) route.value = json_of(context, option.returns);
}

PackageRoute PackageRunner::look(const PackageContext& context, const Package& package) {
  PackageRoute route;
  chain_.clear();
  follow(context, package, route);
  return route;
}

void PackageRunner::choose(const PackageContext& context, PackageRoute& route, std::size_t place) {
  const Package& package = *std::exchange(route.offering, nullptr);
  std::vector<RankedOption> offers = std::exchange(route.offers, {});
  std::swap(offers.front(), offers[place]);
  for (const RankedOption& offer : offers) route.lesson.push_back(package.memes[offer.index]);
  route.chosen = &package.options[offers.front().index];
  chain_.assign(1, &package);
  follow(context, *route.chosen, route);
}

void PackageRunner::take(const PackageContext& context, PackageRoute& route) {
  const Call& call = context.call;
  for (const PackageOption* option : route.taken) {
    if (option == route.chosen && route.lesson.size() > 1)
      memes.learn(call, context.profile, route.lesson, 1, option->id);
    memes.give(call, context.profile, option->gifts, option->id);
    memes.count(call, context.profile, option->id);
    if (option->choice != Symbol::none && option->choice != option->id)
      memes.count(call, context.profile, option->choice);
    if (!option->text().empty()) {
      lines_.emit(call, [&](Json& record) {
        record.field("profile", call.text(profile_names[context.profile]));
        record.field("id", call.text(option->id)).field("text", option->text());
      });
    }
    const Batch row = context.row.drawing(memes.tally(call, context.profile, option->id).times);
    for (const Program& setting : option->settings) setting.run(call, row);
    option->effects.run(call, row);
  }
  if (route.offering != nullptr) route.offers = rank(context, *route.offering, route.offering->offer);
  publish(context, route);
}

void PackageRunner::publish(const PackageContext& context, const PackageRoute& route) const {
  steps_.emit(context.call, [&](Json& record) {
    std::vector<std::string_view> ids;
    for (const PackageOption* option : route.taken) ids.push_back(context.call.text(option->id));
    for (const RankedOption& offer : route.offers)
      ids.push_back(context.call.text(route.offering->options[offer.index].id));
    record.field("profile", context.call.text(profile_names[context.profile]));
    record.key("taken").list(std::span(ids).first(route.taken.size()));
    record.key("offered").list(std::span(ids).subspan(route.taken.size()));
    record.key("reached").list(ids);
  });
}

}  // namespace tumult::packages
