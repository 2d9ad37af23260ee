// See recommender.hpp.
#include "recommender.hpp"

#include <tumult/unstable/complete_providers.hpp>
#include <tumult/unstable/name_sets.hpp>

namespace tumult::memes {
namespace {

/// A step up the likelihood of the choice under a logit model: toward what was chosen, and away from what was expected.
/// So a choice that was foreseen teaches little, and what all the options share teaches nothing.
void learn_relative(Lesson& lesson) {
  double size = 0;
  double best = -math::infinity;
  for (std::size_t option = 0; option < lesson.size(); ++option) {
    for (const Trait& trait : lesson[option]) size += trait.strength * trait.strength / lesson.size();
  }
  if (size == 0) return;
  // Measuring in the options' own size makes the result the same whatever unit the files are written in.
  const double sign = lesson.weight() < 0 ? -1 : 1;
  const auto appeal = [&](std::size_t option) { return sign * match(lesson[option]) / size; };
  for (std::size_t option = 0; option < lesson.size(); ++option) best = std::max(best, appeal(option));
  double total = 0;
  for (std::size_t option = 0; option < lesson.size(); ++option) total += math::exp(appeal(option) - best);
  for (std::size_t option = 0; option < lesson.size(); ++option) {
    const double surprise = (option == 0 ? 1 : 0) - math::exp(appeal(option) - best) / total;
    for (const Trait& trait : lesson[option]) lesson.raise(trait, lesson.weight() * surprise * trait.strength);
  }
}

void require_finite(std::span<const double> numbers, std::string_view plugin) {
  if (std::all_of(numbers.begin(), numbers.end(), [](double number) { return std::abs(number) < 1e100; })) return;
  throw Error(join("the meme plugin ", backquoted(plugin), " gave what is too large or is not a number"));
}

}  // namespace

Recommender::Recommender(Setup& setup)
    : library(setup),
      profiles(setup),
      setup_(setup),
      relative_(setup
                    .setting({"learning", "one of relative|sums",
                              "Whether a choice counts against what else was offered", "relative"})
                    .text() == "relative"),
      changed_(setup.topic("memes.change", "A profile has learned something",
                           {{"profile", "text", "Its name"},
                            {"cause", "text", "What was chosen"},
                            {"likings", "map of number", "Its likings and dislikes, or the 128 strongest"},
                            {"text", "text", "The same in words"}})),
      place_(library.size(), no_meme),
      liking_(library.size()) {
  allow_reading(setup);
  setup.name_set("meme or option", true);
  setup.name("meme or option", whole_set("meme"));
  setup.view(
      [](Json& view) { view.field("kind", "detail").field("name", "memes.change").field("topic", "memes.change"); });
  setup.view([](Json& view) {
    view.field("kind", "series").field("name", "Likings").field("topic", "memes.change");
    view.field("values", "likings").field("group", "profile");
  });
}

void Recommender::connect(Setup& setup) {
  for (const auto& plugin : sized_providers<tumult_meme>(setup, TUMULT_MEME_ID, "meme plugin")) {
    const auto adopt = [&](Provider<tumult_meme>& role, const char* what) {
      if (role)
        setup.error(setup.config().place(), join("both ", backquoted(role.name), " and ", backquoted(plugin.name),
                                                 " would ", what, "; load only one"));
      role = plugin;
    };
    if (plugin.functions->learn != nullptr) adopt(learner_, "learn");
    if (plugin.functions->score != nullptr) adopt(scorer_, "score");
    setup.inherit(plugin.scope);
  }
}

void Recommender::add_option_id(Symbol id) {
  option_ids_.push_back(id);
  setup_.name("meme or option", setup_.text(id));
}

void Recommender::restore(Call& call) const {
  if (call.load().patched == 0) return;
  profiles.settle_fading();
  std::vector<Symbol> all = library.names();
  all.insert(all.end(), option_ids_.begin(), option_ids_.end());
  CurrentNames names(call, all, Value(call.load().renamed)["names"]);
  profiles.rename(call, names);
}

void Recommender::allow_reading(const Setup& setup) const {
  profiles.allow_reading(setup);
  setup.uses_cache("memes", TUMULT_WRITE);
}

void Recommender::begin(Row profile) {
  profile_ = profile;
  edits_ = profiles.edits(profile, library);
  for (const Meme meme : met_) place_[meme] = no_meme;
  met_.clear();
  traits_.clear();
  starts_.assign(1, 0);
}

void Recommender::add(std::span<const MemeStrength> option) {
  for (const MemeStrength& link : option) {
    if (place_[link.meme] == no_meme) {
      place_[link.meme] = met_.size();
      met_.push_back(link.meme);
    }
    const Symbol name = library.name(link.meme);
    traits_.push_back({static_cast<tumult_symbol>(name), link.strength, profiles.liking(profile_, name),
                       profiles.tally(profile_, name).times, place_[link.meme]});
  }
  starts_.push_back(traits_.size());
}

tumult_choices Recommender::listed(const Call& call, bool capped) {
  const double most = capped ? profiles.ceiling(call, profile_) : math::infinity;
  for (Trait& trait : traits_) trait.liking = std::min(trait.liking, most);
  return {sizeof(tumult_choices), static_cast<std::uint32_t>(starts_.size() - 1), starts_.data(), traits_.data(),
          static_cast<tumult_id>(profiles.table().id(profile_))};
}

void Recommender::learn(const CellWriter& cells, double weight, Symbol cause) {
  const Call& call = cells.call;
  const tumult_choices options = listed(call, false);
  changes_.assign(met_.size(), 0);
  Lesson lesson(options, weight, changes_.data());
  if (learner_) {
    require(learner_.functions->learn(learner_.self, call.raw(), &options, weight, changes_.data()));
    require_finite(changes_, learner_.name);
  } else if (relative_ && lesson.size() > 1) {
    learn_relative(lesson);
  } else {
    for (const Trait& trait : lesson.chosen()) lesson.raise(trait, weight * trait.strength);
  }
  profiles.age(cells, profile_);
  for (std::size_t place = 0; place < met_.size(); ++place) {
    profiles.raise(cells, profile_, library.name(met_[place]), changes_[place], cause);
  }
  publish(call, profile_, cause);
}

void Recommender::give(const CellWriter& cells, Row profile, const Strengths& gifts, Symbol cause) {
  for (const MemeStrength& gift : gifts) profiles.raise(cells, profile, library.name(gift.meme), gift.strength, cause);
  if (!gifts.empty()) publish(cells.call, profile, cause);
}

void Recommender::score(const Call& call, Row profile, std::span<const Option> options, double* scores) {
  begin(profile);
  if (scorer_) {
    for (const Option option : options) add(option);
    const tumult_choices all = listed(call, true);
    require(scorer_.functions->score(scorer_.self, call.raw(), &all, scores));
    return require_finite({scores, options.size()}, scorer_.name);
  }
  for (const auto& [name, amount] : profiles.capped_likings(call, profile)) {
    const Meme meme = library.find(name);
    if (meme != no_meme) liking_[met_.emplace_back(meme)] = amount;
  }
  const bool edited = !edits_.empty();
  for (const Option option : options) {
    double sum = 0;
    for (const MemeStrength& link : edited ? library.spread(option, edits_) : library.template_of(option)) {
      sum += link.strength * liking_[link.meme];
    }
    *scores++ = sum;
  }
  for (const Meme meme : met_) liking_[meme] = 0;
}

Amounts Recommender::strongest(const Call& call, Row profile, std::size_t count) const {
  Amounts likings = profiles.likings(call, profile);
  std::stable_sort(likings.begin(), likings.end(),
                   [](const auto& left, const auto& right) { return std::abs(left.second) > std::abs(right.second); });
  likings.resize(std::min(count, likings.size()));
  return likings;
}

void Recommender::publish(const Call& call, Row profile, Symbol cause) {
  // Far more than the monitor draws, so that a chart goes on while its meme is out of favour.
  constexpr std::size_t charted = 128;
  changed_.emit(call, [&](Json& record) {
    const std::string_view name = call.text(profiles.names()[profile]);
    record.field("profile", name).field("cause", call.text(cause));
    record.field("text",
                 join("The tastes of ", name, " change", cause != Symbol::none ? " with " : "", call.text(cause)));
    record.object("likings", [&] {
      for (const auto& liking : strongest(call, profile, charted)) record.field(call.text(liking.first), liking.second);
    });
  });
}

}  // namespace tumult::memes
