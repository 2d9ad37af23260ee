// See engine.hpp.
#include "engine.hpp"

namespace packages {
namespace {

using tumult::join;
using tumult::Json;
using tumult::Symbol;

constexpr std::size_t deepest_call = 32;
constexpr std::size_t longest_route = 1000;
constexpr double refused = -tumult::math::infinity;

std::string json_of(const Visit& visit, const Given& given) {
  const tumult::Program& formula = given.formula;
  Json json;
  if (!formula) return json.value(given.source).text();
  switch (formula.type()) {
    case TUMULT_SYMBOL: return json.value(visit.call.text(formula.value<Symbol>(visit.call, visit.row))).text();
    case TUMULT_ID: return json.value(formula.value<tumult::Id>(visit.call, visit.row)).text();
    case TUMULT_BOOL: return json.value(formula.holds(visit.call, visit.row)).text();
    default: return json.value(formula.value(visit.call, visit.row)).text();
  }
}

}  // namespace

Engine::Engine(tumult::Setup& setup)
    : library(setup),
      memes(setup),
      profile_names(setup.read<Symbol>("profiles", "name")),
      lines_(
          setup.topic("packages.line", "The text of an option that was taken",
                      {{"profile", "text", "Whose"}, {"id", "text", "The line's id"}, {"text", "text", "The line"}})),
      steps_(setup.topic("packages.route", "A package was run",
                         {{"profile", "text", "For whom"},
                          {"taken", "list of text", "The ids of the options taken"},
                          {"offered", "list of text", "The ids of the options now on offer"},
                          {"reached", "list of text", "Both"}})) {}

void Engine::connect(tumult::Setup& setup) {
  library.compile(setup, memes);
  lint(setup, library);
  setup.view([&](Json& view) {
    view.field("kind", "coverage").field("name", "Options").field("topic", "packages.route").field("label", "reached");
    view.array("names", [&] {
      for (const auto& entry : library.all()) {
        for (const Option& option : entry.second.options) view.value(setup.text(option.id));
      }
    });
  });
}

std::string_view Engine::refusal(const Visit& visit, const Option& option) const {
  if (option.once && memes.tally(visit.call, visit.profile, option.id).times > 0)
    return "it has been taken, and goes only once";
  for (const Gate& gate : option.gates) {
    if (!gate.test.holds(visit.call, visit.row)) return gate.refusal;
  }
  return {};
}

/// The least used come first, in random order, and the one used last comes after all the rest.
void Engine::score_by_use(const Visit& visit, const Package& package) {
  std::uint32_t latest = 0;
  std::size_t last_used = 0;
  for (std::size_t index = 0; index < scores_.size(); ++index) {
    const tumult_tally tally = memes.tally(visit.call, visit.profile, package.options[index].id);
    scores_[index] = -static_cast<double>(tally.times);
    if (tally.latest > latest) last_used = index;
    latest = std::max(latest, tally.latest);
  }
  if (latest > 0) scores_[last_used] -= latest;
  const Symbol stream{static_cast<tumult_symbol>(tumult::symbol(package.name)) + latest};
  tumult::Dice dice(visit.call, stream, profile_names.table().id(visit.profile));
  for (double& score : scores_) score += dice.uniform();
}

std::vector<Ranked> Engine::rank(const Visit& visit, const Package& package, std::size_t count) {
  scores_.resize(package.options.size());
  switch (package.pick) {
    case Pick::best: memes.score(visit.call, visit.profile, package.memes, scores_.data()); break;
    case Pick::first: std::fill(scores_.begin(), scores_.end(), 0); break;
    case Pick::varied: score_by_use(visit, package); break;
  }
  for (const std::uint32_t index : package.conditional) {
    const Option& option = package.options[index];
    if (!refusal(visit, option).empty()) {
      scores_[index] = refused;
    } else if (option.bonus) {
      scores_[index] += option.bonus.value(visit.call, visit.row);
    }
  }
  // A heap of the best so far, with the worst of them on top. Among equals the first written wins.
  const auto better = [](const Ranked& left, const Ranked& right) {
    return left.score != right.score ? left.score > right.score : left.index < right.index;
  };
  std::vector<Ranked> best;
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

void Engine::refuse_runaway() const {
  std::string names;
  for (auto link = chain_.begin(); link != chain_.end(); ++link) {
    names.append(names.empty() ? "" : " -> ").append((*link)->name);
    if (std::find(chain_.begin(), link, *link) != link) break;
  }
  throw tumult::Error(join("packages call each other more than ", std::to_string(deepest_call), " deep or ",
                           std::to_string(longest_route), " times: ", names, " -> ..."));
}

void Engine::follow(const Visit& visit, const Package& package, Route& route) {
  chain_.push_back(&package);
  if (chain_.size() > deepest_call || route.taken.size() >= longest_route) refuse_runaway();
  route.value = "null";
  if (package.offer == 0) {
    for (const Ranked& best : rank(visit, package, 1)) follow(visit, package.options[best.index], route);
  } else if (route.offers.empty()) {
    route.offering = &package;
    route.offers = rank(visit, package, package.offer);
  }
  chain_.pop_back();
}

void Engine::follow(const Visit& visit, const Option& option, Route& route) {
  // A second visit on one route must not get round `once`.
  if (option.once && std::find(route.taken.begin(), route.taken.end(), &option) != route.taken.end()) return;
  route.taken.push_back(&option);
  for (const Given& call : option.calls) {
    const std::string_view name =
        call.formula ? visit.call.text(call.formula.value<Symbol>(visit.call, visit.row)) : call.source.text();
    const Package* const next = library.find(name);
    if (next == nullptr) throw tumult::Error(call.source.place(), join("there is no package named `", name, "`"));
    follow(visit, *next, route);
  }
  if (option.returns.source) route.value = json_of(visit, option.returns);
}

Route Engine::look(const Visit& visit, const Package& package) {
  Route route;
  chain_.clear();
  follow(visit, package, route);
  return route;
}

void Engine::choose(const Visit& visit, Route& route, std::size_t place) {
  const Package& package = *std::exchange(route.offering, nullptr);
  std::vector<Ranked> offers = std::exchange(route.offers, {});
  std::swap(offers.front(), offers[place]);
  for (const Ranked& offer : offers) route.lesson.push_back(package.memes[offer.index]);
  route.chosen = &package.options[offers.front().index];
  chain_.assign(1, &package);
  follow(visit, *route.chosen, route);
}

void Engine::take(const Visit& visit, Route& route) {
  const tumult::Call& call = visit.call;
  for (const Option* option : route.taken) {
    if (option == route.chosen && route.lesson.size() > 1)
      memes.learn(call, visit.profile, route.lesson, 1, option->id);
    memes.give(call, visit.profile, option->gifts, option->id);
    memes.count(call, visit.profile, option->id);
    if (option->choice != Symbol::none && option->choice != option->id)
      memes.count(call, visit.profile, option->choice);
    if (!option->text().empty()) {
      lines_.emit(call, [&](Json& record) {
        record.field("profile", call.text(profile_names[visit.profile]));
        record.field("id", call.text(option->id)).field("text", option->text());
      });
    }
    const tumult::Batch row = visit.row.drawing(memes.tally(call, visit.profile, option->id).times);
    for (const tumult::Program& setting : option->settings) setting.run(call, row);
    option->effects.run(call, row);
  }
  if (route.offering != nullptr) route.offers = rank(visit, *route.offering, route.offering->offer);
  publish(visit, route);
}

void Engine::publish(const Visit& visit, const Route& route) const {
  steps_.emit(visit.call, [&](Json& record) {
    std::vector<std::string_view> ids;
    for (const Option* option : route.taken) ids.push_back(visit.call.text(option->id));
    for (const Ranked& offer : route.offers) ids.push_back(visit.call.text(route.offering->options[offer.index].id));
    record.field("profile", visit.call.text(profile_names[visit.profile]));
    record.key("taken").list(std::span(ids).first(route.taken.size()));
    record.key("offered").list(std::span(ids).subspan(route.taken.size()));
    record.key("reached").list(ids);
  });
}

}  // namespace packages
