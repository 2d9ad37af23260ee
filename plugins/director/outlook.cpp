// Asks the story plugins, and merges their answers.
#include "outlook.hpp"

#include <algorithm>

namespace tumult::director {
namespace {

/// Keeps a beat that ends on a planning step from claiming that step through rounding.
constexpr double instant = 1e-7;

}  // namespace

const char* Beat::refusal(const Card& card, bool harmful) const {
  const auto tagged = [&card](tumult_symbol tag) { return card.tagged(tag); };
  if ((flags & TUMULT_BEAT_QUIET) != 0) return "the beat is quiet";
  if ((flags & TUMULT_BEAT_RECOVERY) != 0 && harmful) return "it is harmful, and the beat is for recovery";
  if (std::any_of(forbid.begin(), forbid.end(), tagged)) return "the beat forbids one of its tags";
  if (!allow.empty() && std::none_of(allow.begin(), allow.end(), tagged)) return "the beat allows none of its tags";
  return nullptr;
}

void Outlook::connect(const Setup& setup, std::uint32_t metrics) {
  metrics_ = metrics;
  tellers_ = setup.providers<tumult_story>(TUMULT_STORY_ID);
  std::stable_partition(tellers_.begin(), tellers_.end(), [](const auto& teller) { return teller.name == "story"; });
  for (const auto& teller : tellers_) setup.inherit(teller.scope);
}

std::vector<std::string> Outlook::modes() const {
  std::vector<std::string> names;
  for (const auto& teller : tellers_) {
    if (teller.functions->mode == nullptr) continue;
    for (std::uint32_t index = 0; const char* name = teller.functions->mode(teller.self, index); ++index) {
      names.emplace_back(name);
    }
  }
  return names;
}

void Outlook::restart(const Call& call, Id director) const {
  for (const auto& teller : tellers_) {
    if (teller.functions->restart == nullptr) continue;
    require(teller.functions->restart(teller.self, call.raw(), static_cast<tumult_id>(director)));
  }
}

void Outlook::advance(const Call& call, const tumult_situation& now) const {
  for (const auto& teller : tellers_) {
    if (teller.functions->advance != nullptr) require(teller.functions->advance(teller.self, call.raw(), &now));
  }
}

template <class Ask>
void Outlook::collect(Ask ask) {
  const tumult_outline out{[](void* self, const tumult_beat* beat) { static_cast<Outlook*>(self)->add(*beat); }, this};
  used_ = 0;
  for (const auto& teller : tellers_) {
    const std::size_t before = used_;
    elapsed_ = 0;
    ask(teller, out);
    if (used_ > before) beats_[used_ - 1].until = math::infinity;
  }
}

void Outlook::look(const Call& call, const tumult_situation& now) {
  collect([&](const Provider<tumult_story>& teller, const tumult_outline& out) {
    faulty_ = false;
    require(teller.functions->outline(teller.self, call.raw(), &now, &out));
    if (faulty_)
      throw Error(join("`", teller.name, "` gave a goal with no such metric, or with its low above its high"));
  });
}

bool Outlook::survey(const Call& call) {
  bool complete = true;
  collect([&](const Provider<tumult_story>& teller, const tumult_outline& out) {
    complete = complete && teller.functions->repertoire != nullptr;
    if (teller.functions->repertoire != nullptr) require(teller.functions->repertoire(teller.self, call.raw(), &out));
  });
  return complete;
}

void Outlook::add(const tumult_beat& told) {
  if (used_ == beats_.size()) beats_.emplace_back();
  Beat& beat = beats_[used_++];
  beat.from = elapsed_ - instant;
  elapsed_ += std::max(2 * instant, told.seconds);
  beat.until = elapsed_ - instant;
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

void Outlook::goal_at(double seconds, std::vector<Band>& goal) const {
  goal.assign(metrics_, {});
  for (const Beat& beat : beats()) {
    if (!beat.covers(seconds)) continue;
    for (const tumult_aim& aim : beat.aims) goal[aim.metric] = {aim.low, aim.high, true};
  }
}

const char* Outlook::refusal_at(double seconds, const Card& card, bool harmful) const {
  for (const Beat& beat : beats()) {
    if (const char* why = beat.covers(seconds) ? beat.refusal(card, harmful) : nullptr) return why;
  }
  return nullptr;
}

}  // namespace tumult::director
