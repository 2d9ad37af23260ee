// See runner.hpp.
#include "runner.hpp"

#include <algorithm>
#include <tumult/random.hpp>

namespace tumult::packages {
namespace {

constexpr std::size_t deepest_call = 32;
constexpr std::size_t longest_route = 1000;
constexpr double refused = -math::infinity;

std::string json_of(const Call& call, const Batch& row, const TextOrFormula& given) {
  const Program& formula = given.formula;
  Json json;
  if (!formula) return json.value(given.source).text();
  switch (formula.type()) {
    case TUMULT_SYMBOL: return json.value(call.text(formula.value<Symbol>(call, row))).text();
    case TUMULT_ID: return json.value(formula.value<Id>(call, row)).text();
    case TUMULT_BOOL: return json.value(formula.holds(call, row)).text();
    default: return json.value(formula.value(call, row)).text();
  }
}

/// A number between 0 and 1 for one option, which is the same in every tick.
double option_lot(const Call& call, Id profile, const PackageOption& option, std::uint32_t draw) {
  const auto entity = static_cast<tumult_id>(profile);
  RandomWords words{};
  call.kernel().random_at(call.scope(), 0, static_cast<tumult_symbol>(option.id), draw, &entity, 1, words.data());
  return (words[0] + 0.5) * 0x1p-32;
}

}  // namespace

PackageRunner::PackageRunner(Setup& setup)
    : memes(setup),
      library(setup, memes.profile_names().table()),
      profile_names(memes.profile_names()),
      lines_(
          setup.topic("packages.line", "The text of an option that was taken",
                      with_text_fields({{"profile", "text", "Whose"}, {"id", "text", "The option's id"}}, "The line"))),
      steps_(setup.topic("packages.route", "A package was run",
                         {{"profile", "text", "For whom"},
                          {"taken", "list of text", "The ids of the options taken"},
                          {"offered", "list of text", "The ids of the options now on offer"},
                          {"reached", "list of text", "Both"},
                          {"text", "text", "The same in words"}})) {
  setup.view([](Json& view) {
    view.field("kind", "detail").field("name", "packages.route").field("topic", "packages.route");
  });
}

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

Batch PackageRunner::row_for(const PackageContext& context, const Package& package) const {
  if (package.runs == Symbol::none) return context.row;
  return context.row.drawing(memes.tally(context.call, context.profile, package.runs).times);
}

std::string_view PackageRunner::refusal(const PackageContext& context, const Package& package,
                                        const PackageOption& option) const {
  if (option.once && memes.tally(context.call, context.profile, option.id).times > 0) {
    return "it has been taken, and goes only once";
  }
  for (const Requirement& requirement : option.requirements) {
    if (!requirement.test.holds(context.call, row_for(context, package))) return requirement.refusal;
  }
  return {};
}

std::string PackageRunner::line_of(const PackageContext& context, const Package& package,
                                   const PackageOption& option) const {
  Json members;
  option.text.fill(context.call, row_for(context, package)).write(members);
  return members.text();
}

void PackageRunner::count_uses(const PackageContext& context, const Package& package,
                               std::span<const RouteStep> settled) {
  uses_.clear();
  std::uint32_t latest = 0;
  for (const PackageOption& option : package.options)
    latest = std::max(latest, uses_.emplace_back(memes.tally(context.call, context.profile, option.id)).latest);
  for (const RouteStep& step : settled) {
    if (step.package != &package || step.option == nullptr) continue;
    tumult_tally& use = uses_[step.option - package.options.data()];
    use = {use.times + 1, ++latest};
  }
}

/// Turns scores into a weighted draw, by adding Gumbel noise to the logarithms of the weights. The third of the open
/// options that were used most lately come after all the rest, the latest last.
void PackageRunner::draw_by_liking(const PackageContext& context, const Package& package) {
  constexpr double favourite_weight = 4;
  constexpr double held_back = -1e6;
  std::vector<std::pair<std::uint32_t, std::size_t>>& used = used_;
  used.clear();
  std::size_t open = 0;
  double keenest = 0;
  for (std::size_t index = 0; index < scores_.size(); ++index) {
    if (scores_[index] == refused) continue;
    ++open;
    keenest = std::max(keenest, std::abs(scores_[index]));
    const tumult_tally tally = uses_[index];
    if (tally.times > 0) used.emplace_back(tally.latest, index);
  }
  std::sort(used.begin(), used.end(), std::greater<>());
  const Id profile = profile_names.table().id(context.profile);
  for (std::size_t index = 0; index < scores_.size(); ++index) {
    if (scores_[index] == refused) continue;
    const double lot = option_lot(context.call, profile, package.options[index], used.empty() ? 0 : used.front().first);
    scores_[index] =
        (keenest > 0 ? math::log(favourite_weight) * scores_[index] / keenest : 0) - math::log(-math::log(lot));
  }
  const std::size_t resting = std::min(used.size(), (open + 1) / 3);
  for (std::size_t age = 0; age < resting; ++age)
    scores_[used[age].second] = held_back * static_cast<double>(resting - age);
}

/// The least used come first, in random order, and the one used last comes after all the rest.
void PackageRunner::score_by_use(const PackageContext& context, const Package& package) {
  std::uint32_t latest = 0;
  std::size_t last_used = 0;
  for (std::size_t index = 0; index < scores_.size(); ++index) {
    const tumult_tally tally = uses_[index];
    scores_[index] = -static_cast<double>(tally.times);
    if (tally.latest > latest) last_used = index;
    latest = std::max(latest, tally.latest);
  }
  if (latest > 0) scores_[last_used] -= latest;
  const Id profile = profile_names.table().id(context.profile);
  for (std::size_t index = 0; index < scores_.size(); ++index) {
    scores_[index] += option_lot(context.call, profile, package.options[index], latest);
  }
}

const std::vector<RankedOption>& PackageRunner::rank(const PackageContext& context, const Package& package,
                                                     std::size_t count, std::span<const RouteStep> settled) {
  scores_.resize(package.options.size());
  if (package.pick == PackagePick::liked || package.pick == PackagePick::varied) count_uses(context, package, settled);
  switch (package.pick) {
    case PackagePick::liked:
    case PackagePick::best: memes.score(context.call, context.profile, package.memes, scores_.data()); break;
    case PackagePick::first: std::fill(scores_.begin(), scores_.end(), 0); break;
    case PackagePick::varied: score_by_use(context, package); break;
  }
  for (const std::uint32_t index : package.conditional) {
    const PackageOption& option = package.options[index];
    if (!refusal(context, package, option).empty()) {
      scores_[index] = refused;
    } else if (option.bonus) {
      scores_[index] += option.bonus.value(context.call, row_for(context, package));
    }
  }
  for (const RouteStep& step : settled) {
    if (step.package == &package && step.option != nullptr && step.option->once)
      scores_[step.option - package.options.data()] = refused;
  }
  if (package.pick == PackagePick::liked) draw_by_liking(context, package);
  // A heap of the best so far, with the worst of them on top. Among equals the first written wins.
  const auto better = [](const RankedOption& left, const RankedOption& right) {
    return left.score != right.score ? left.score > right.score : left.index < right.index;
  };
  std::vector<RankedOption>& best = best_;
  best.clear();
  double to_beat = refused;
  const auto loses = [&to_beat](double score) { return score <= to_beat; };
  for (auto at = scores_.begin(); (at = std::find_if_not(at, scores_.end(), loses)) != scores_.end(); ++at) {
    if (best.size() == count) {
      std::pop_heap(best.begin(), best.end(), better);
      best.pop_back();
    }
    best.push_back({static_cast<std::uint32_t>(at - scores_.begin()), *at});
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
  throw RouteFault(chain_.back()->source.place(),
                   join("packages call each other more than ", std::to_string(deepest_call), " deep or ",
                        std::to_string(longest_route), " times: ", names, " -> ..."));
}

void PackageRunner::follow(const PackageContext& context, const Package& package, bool gives_value,
                           PackageRoute& route) {
  chain_.push_back(&package);
  if (chain_.size() > deepest_call || route.steps.size() >= longest_route) refuse_runaway();
  if (package.offer == 0 || route.offers.empty()) {
    const std::vector<RankedOption>& best =
        rank(context, package, std::max<std::size_t>(package.offer, 1), std::span(route.steps).subspan(route.taken));
    if (package.offer > 0) route.offering = &package;
    if (best.empty()) {
      route.steps.push_back({&package, nullptr, chain_.size()});
    } else if (package.offer > 0) {
      route.offers = best;
    } else {
      follow(context, {&package, &package.options[best.front().index], chain_.size(), gives_value}, route);
    }
  }
  chain_.pop_back();
}

void PackageRunner::follow(const PackageContext& context, const RouteStep& step, PackageRoute& route) {
  const PackageOption& option = *step.option;
  const std::size_t index = route.steps.size();
  const Package* const offering = route.offering;
  route.steps.push_back(step);
  const Batch row = row_for(context, *step.package);
  for (const TextOrFormula& call : option.calls) {
    const std::string_view name =
        call.formula ? context.call.text(call.formula.value<Symbol>(context.call, row)) : call.source.text();
    const Package* const next = library.find(name);
    if (next == nullptr) throw RouteFault(call.source.place(), join("there is no package named ", backquoted(name)));
    follow(context, *next, step.gives_value && !option.returns.source && &call == &option.calls.back(), route);
  }
  route.steps[index].leads_to_offer = route.offering != offering;
  if (step.gives_value && option.returns.source) route.value = json_of(context.call, row, option.returns);
}

PackageRoute PackageRunner::look(const PackageContext& context, const Package& package) {
  PackageRoute route;
  look(context, package, route);
  return route;
}

void PackageRunner::look(const PackageContext& context, const Package& package, PackageRoute& route) {
  route.clear();
  chain_.clear();
  follow(context, package, true, route);
}

void PackageRunner::choose(const PackageContext& context, PackageRoute& route, std::size_t place) {
  const Package& package = *std::exchange(route.offering, nullptr);
  std::vector<RankedOption>& offers = route.offers;
  std::swap(offers.front(), offers[place]);
  for (const RankedOption& offer : offers) route.lesson.push_back(package.memes[offer.index]);
  route.chosen = &package.options[offers.front().index];
  offers.clear();
  route.value = "null";
  for (RouteStep& step : route.steps) step.gives_value = step.leads_to_offer = false;
  chain_.assign(1, &package);
  follow(context, {&package, route.chosen, 1, true}, route);
}

bool PackageRunner::still_holds(const PackageContext& context, const RouteStep& step) const {
  return std::ranges::all_of(step.option->requirements, [&](const Requirement& requirement) {
    return !requirement.is_condition || requirement.test.holds(context.call, row_for(context, *step.package));
  });
}

/// Replaces a step, and those that it called, with what its package picks now. An offer is not made again.
void PackageRunner::pick_again(const PackageContext& context, PackageRoute& route, std::size_t index) {
  const RouteStep old = route.steps[index];
  const auto rest = std::find_if(route.steps.begin() + index + 1, route.steps.end(),
                                 [&](const RouteStep& step) { return step.depth <= old.depth; });
  const std::vector<RouteStep> later(rest, route.steps.end());
  route.steps.resize(index);
  if (old.gives_value) route.value = "null";
  if (old.leads_to_offer) route.offering = nullptr;
  if (old.leads_to_offer) route.offers.clear();
  chain_.assign(old.depth - 1, old.package);
  if (old.package->offer == 0) follow(context, *old.package, old.gives_value, route);
  route.steps.insert(route.steps.end(), later.begin(), later.end());
}

void PackageRunner::act(const PackageContext& context, const PackageRoute& route, RouteStep& step) const {
  const PackageOption& option = *step.option;
  const Call& call = context.call;
  if (route.keeps_lines || lines_.listening()) {
    step.line = line_of(context, *step.package, option);
  } else {
    // Its faults must not depend on who listens.
    option.text.fill(call, row_for(context, *step.package), false);
  }
  if (&option == route.chosen && route.lesson.size() > 1)
    memes.learn(call, context.profile, route.lesson, 1, option.id);
  memes.give(call, context.profile, option.gifts, option.id);
  memes.count(call, context.profile, option.id);
  if (option.choice != Symbol::none && option.choice != option.id) memes.count(call, context.profile, option.choice);
  if (!option.text_source().text().empty()) {
    lines_.emit(call, [&](Json& record) {
      record.field("profile", call.text(profile_names[context.profile]))
          .field("id", call.text(option.id))
          .raw(step.line);
    });
  }
  const Batch row = context.row.drawing(memes.tally(call, context.profile, option.id).times);
  for (const Program& setting : option.settings) setting.run(call, row);
  option.effects.run(call, row);
}

void PackageRunner::take(const PackageContext& context, PackageRoute& route) {
  bool acted = false;
  for (std::size_t& index = route.taken; index < route.steps.size();) {
    const PackageOption* const option = route.steps[index].option;
    const bool acts = option != nullptr && (option->effects || !option->settings.empty());
    // An earlier step that picked again may have taken it.
    const bool spent =
        acted && option != nullptr && option->once && memes.tally(context.call, context.profile, option->id).times > 0;
    if (spent || (acts && acted && !still_holds(context, route.steps[index]))) {
      pick_again(context, route, index);
      continue;
    }
    if (option != nullptr) act(context, route, route.steps[index]);
    acted = acted || acts;
    ++index;
  }
  for (const RouteStep& step : route.steps) {
    if (step.package->runs != Symbol::none) memes.count(context.call, context.profile, step.package->runs);
  }
  if (route.offering != nullptr) route.offers = rank(context, *route.offering, route.offering->offer);
  publish(context, route);
}

void PackageRunner::publish(const PackageContext& context, const PackageRoute& route, bool only_offers) const {
  steps_.emit(context.call, [&](Json& record) {
    std::vector<std::string_view> ids;
    for (const RouteStep& step : route.steps) {
      if (step.option != nullptr && !only_offers) ids.push_back(context.call.text(step.option->id));
    }
    const std::size_t taken = ids.size();
    for (const RankedOption& offer : route.offers)
      ids.push_back(context.call.text(route.offering->options[offer.index].id));
    const std::string_view profile = context.call.text(profile_names[context.profile]);
    std::string text(profile);
    for (std::size_t index = 0; index < ids.size(); ++index) {
      const char* const verb = index == taken ? (taken == 0 ? " is offered " : ", and is offered ") : " takes ";
      text.append(index == 0 || index == taken ? verb : ", ").append(ids[index]);
    }
    record.field("profile", profile).field("text", ids.empty() ? text + " finds nothing to take" : text);
    record.key("taken").list(std::span(ids).first(taken));
    record.key("offered").list(std::span(ids).subspan(taken));
    record.key("reached").list(ids);
  });
}

}  // namespace tumult::packages
