// Asks the story plugins, and merges their answers.
#include "stories.hpp"

#include <algorithm>
#include <exception>
#include <tumult/unstable/complete_providers.hpp>

namespace tumult::director {
namespace {

/// Keeps a beat that ends on a planning step from claiming that step through rounding.
constexpr double instant = 1e-7;

tumult_beat read_beat(const tumult_beat* given, std::string_view story) {
  if (given == nullptr) throw Error(join("the story ", backquoted(story), " gave a beat that is null"));
  constexpr std::string_view kind = "beat from the story";
  require_member(given->size != 0, kind, story, "size");
  const tumult_beat beat = read_sized(given);
  require_list(beat.aims, beat.aim_count, kind, story, "aims");
  require_list(beat.allow, beat.allow_count, kind, story, "allow");
  require_list(beat.forbid, beat.forbid_count, kind, story, "forbid");
  require_list(beat.exits, beat.exit_count, kind, story, "exits");
  return beat;
}

}  // namespace

Refusal ExpectedBeat::refusal(const Candidate& candidate, bool harmful) const {
  const auto tagged = [&candidate](tumult_symbol tag) { return candidate.tagged(tag); };
  if ((flags & TUMULT_BEAT_QUIET) != 0) return &refusals::quiet_beat;
  if ((flags & TUMULT_BEAT_RECOVERY) != 0 && harmful) return &refusals::harmful;
  if (std::any_of(forbid.begin(), forbid.end(), tagged)) return &refusals::forbidden;
  if (!allow.empty() && std::none_of(allow.begin(), allow.end(), tagged)) return &refusals::not_allowed;
  return nullptr;
}

void Stories::connect(const Setup& setup, std::uint32_t metrics) {
  metrics_ = metrics;
  providers_ = sized_providers<tumult_story>(setup, TUMULT_STORY_ID, "story");
  std::stable_partition(providers_.begin(), providers_.end(),
                        [](const auto& provider) { return provider.name == "story"; });
  for (const auto& provider : providers_) {
    require_member(provider.functions->outline != nullptr, "story", provider.name, "outline");
    setup.inherit(provider.scope);
  }
}

std::vector<std::string> Stories::modes() const {
  std::vector<std::string> names;
  for (const auto& provider : providers_) {
    if (provider.functions->mode == nullptr) continue;
    for (std::uint32_t index = 0; const char* name = provider.functions->mode(provider.self, index); ++index) {
      names.emplace_back(name);
    }
  }
  return names;
}

void Stories::restart(const Call& call, Id director) const {
  for (const auto& provider : providers_) {
    if (provider.functions->restart == nullptr) continue;
    require(provider.functions->restart(provider.self, call.raw(), static_cast<tumult_id>(director)));
  }
}

void Stories::advance(const Call& call, const tumult_situation& now) const {
  for (const auto& provider : providers_) {
    if (provider.functions->advance != nullptr) require(provider.functions->advance(provider.self, call.raw(), &now));
  }
}

template <class Ask>
void Stories::collect(Ask ask) {
  struct Asking {
    Stories& stories;
    std::string_view story;
    std::exception_ptr failure{};
  };
  // A story's own frames lie between this and `take`, and may be C, so nothing is thrown until it has returned.
  const auto take = [](void* self, const tumult_beat* beat) {
    Asking& asking = *static_cast<Asking*>(self);
    try {
      if (!asking.failure) asking.stories.add(read_beat(beat, asking.story));
    } catch (...) {
      asking.failure = std::current_exception();
    }
  };
  used_ = 0;
  for (const auto& provider : providers_) {
    const std::size_t before = used_;
    elapsed_ = 0;
    Asking asking{*this, provider.name};
    const tumult_outline out{take, &asking};
    ask(provider, out);
    if (asking.failure) std::rethrow_exception(asking.failure);
    if (used_ > before) beats_[used_ - 1].until = math::infinity;
  }
}

void Stories::look(const Call& call, const tumult_situation& now) {
  collect([&](const Provider<tumult_story>& provider, const tumult_outline& out) {
    faulty_ = false;
    require(provider.functions->outline(provider.self, call.raw(), &now, &out));
    if (faulty_)
      throw Error(join(backquoted(provider.name), " gave a goal with no such metric, or with its low above its high"));
  });
}

bool Stories::survey(const Call& call) {
  bool complete = true;
  collect([&](const Provider<tumult_story>& provider, const tumult_outline& out) {
    complete = complete && provider.functions->repertoire != nullptr;
    if (provider.functions->repertoire != nullptr)
      require(provider.functions->repertoire(provider.self, call.raw(), &out));
  });
  return complete;
}

void Stories::add(const tumult_beat& told) {
  if (used_ == beats_.size()) beats_.emplace_back();
  ExpectedBeat& beat = beats_[used_++];
  beat.from = elapsed_ - instant;
  elapsed_ += std::max(2 * instant, told.seconds);
  beat.until = elapsed_ - instant;
  beat.seconds = std::max(2 * instant, told.seconds);
  beat.at_least = told.at_least;
  beat.exits.clear();
  for (const tumult_exit& exit : std::span(told.exits, told.exit_count)) {
    if (exit.metric < metrics_) beat.exits.push_back(exit);
  }
  beat.flags = told.flags;
  beat.story = Symbol{told.story};
  beat.name = Symbol{told.name};
  beat.serial = told.serial;
  beat.place = told.place;
  beat.allow.assign(told.allow, told.allow + told.allow_count);
  beat.forbid.assign(told.forbid, told.forbid + told.forbid_count);
  beat.aims.clear();
  for (const tumult_aim& aim : std::span(told.aims, told.aim_count)) {
    faulty_ = faulty_ || aim.metric >= metrics_ || !(aim.low <= aim.high);
    if (aim.metric < metrics_) beat.aims.push_back(aim);
  }
}

void Stories::end_early(std::size_t beat, double seconds) {
  if (beats_[beat].until == math::infinity) return;
  beats_[beat].until = seconds - instant;
  for (++beat; beats_[beat].until != math::infinity; ++beat) {
    beats_[beat].from = beats_[beat - 1].until;
    beats_[beat].until = beats_[beat].from + beats_[beat].seconds;
  }
  beats_[beat].from = beats_[beat - 1].until;
}

bool Stories::quiet() const {
  return std::any_of(beats().begin(), beats().end(),
                     [](const ExpectedBeat& beat) { return beat.covers(0) && (beat.flags & TUMULT_BEAT_QUIET) != 0; });
}

void Stories::goal_at(double seconds, std::vector<Band>& goal) const {
  goal.assign(metrics_, {});
  for (const ExpectedBeat& beat : beats()) {
    if (!beat.covers(seconds)) continue;
    for (const tumult_aim& aim : beat.aims) goal[aim.metric] = {aim.low, aim.high, true};
  }
}

Refusal Stories::refusal_at(double seconds, const Candidate& candidate, bool harmful) const {
  for (const ExpectedBeat& beat : beats()) {
    if (const Refusal why = beat.covers(seconds) ? beat.refusal(candidate, harmful) : nullptr) return why;
  }
  return nullptr;
}

}  // namespace tumult::director
