// The stock story plugin: walks each director through stories of beats, and draws the next story when one ends.
//
// The luck for that draw is fixed when a story begins. So the next story can be foretold to a director that plans,
// while its conditions are still judged at the moment that it starts.
#include <algorithm>
#include <limits>
#include <tumult/services/lean.hpp>

#include "content.hpp"

namespace tumult::story {
namespace {

constexpr int most_beats_foretold = 64;
constexpr int most_beats_skipped = 1000;

/// Where a director is. The beat is not the story's own at `step` while a branch has led outside the story.
struct StoryPosition {
  const Story* story = nullptr;
  std::size_t step = 0;
  const Beat* beat = nullptr;
};

class Storyteller {
 public:
  explicit Storyteller(Setup& setup)
      : content_(setup),
        directors_(setup),
        mode_(setup.write<Symbol>("directors", "mode")),
        story_(
            setup.private_column<Symbol>(directors_.table, "plot_story", "The story being told", {.names = "story"})),
        step_(setup.private_column<std::uint32_t>(directors_.table, "plot_step", "How far it has come")),
        beat_(setup.private_column<Symbol>(directors_.table, "plot_beat", "Its present beat", {.names = "beat"})),
        began_(setup.private_column<Tick>(directors_.table, "plot_began", "The tick when that began")),
        ends_(setup.private_column<Tick>(directors_.table, "plot_ends", "The tick when it is due to end")),
        skipped_(setup.private_column<Tick>(directors_.table, "plot_skipped",
                                            "The ticks that the calendar has skipped since it began")),
        luck_(setup.private_column<double>(directors_.table, "plot_luck", "The draw for the next story")),
        drawn_(setup.private_column<bool>(directors_.table, "plot_drawn", "Whether the story was drawn from the mode")),
        wanted_(setup.private_column<Symbol>(directors_.table, "plot_wanted", "A story that a command has asked for",
                                             {.names = "story"})),
        left_(setup.private_column<Symbol>(directors_.table, "plot_left", "The story's own beat that a detour has left",
                                           {.names = "beat"})) {
    setup.on_connect([this](Setup& own) { compile(own); }, TUMULT_STAGE_COMPILE);
    setup.command({"director.switch",
                   "Changes the mode or the story, from the next measurement",
                   {{"mode", "name of mode", "The mode whose stories to tell from now on", optional},
                    {"story", "name of story", "The story to begin; by default one is drawn", optional},
                    Directors::parameter()}},
                  [this](Call& call, Value params, Json&) {
                    const Row row = Directors::addressed(directors_.table, params);
                    if (params["mode"]) mode_[row] = call.intern(params["mode"].text());
                    story_[row] = Symbol::none;
                    wanted_[row] = symbol(params["story"].text());
                  });
    setup.view([](Json& view) {
      view.field("kind", "action").field("name", "Switch mode or story").field("command", "director.switch");
      view.field("group", "Director").field("ask", true);
    });
  }

  const char* mode(std::uint32_t index) const {
    return index < content_.modes.all.size() ? content_.modes.all[index].source.key().data() : nullptr;
  }

  void restore(Call& call) {
    for (Row row = 0; row < directors_.table.rows() && call.load().patched != 0; ++row) follow_patch(call, row);
  }

  void restart(const Call& /*call*/, Id director) {
    const Row row = directors_.table.row(director);
    story_[row] = wanted_[row] = Symbol::none;
  }

  void advance(const Situation& now) {
    const Row row = directors_.table.row(now.director());
    // A skip may have run through several beats.
    for (int passed = 0; passed < most_beats_skipped; ++passed) {
      const StoryPosition here = locate(row);
      const bool runs_out = here.beat != nullptr && skipped_[row] > 0 && now.tick() >= ends(row, *here.beat);
      if (passed > 0 ? !runs_out : here.beat != nullptr && !is_over(now, row, *here.beat)) return;
      move_on(now, row, here);
    }
  }

  void outline(const Situation& now, Outline& out) {
    const Row row = directors_.table.row(now.director());
    StoryPosition at = locate(row);
    Tick length = at.beat != nullptr ? std::max<Tick>(ends(row, *at.beat) - now.tick(), 1) : 0;
    double ahead = 0;
    double surely_ahead = 0;
    for (int told = 0; at.beat != nullptr && told < most_beats_foretold; ++told) {
      const double round_time = now.round_time() + ahead;
      const std::array<const void*, 1> inputs{&round_time};
      tumult_beat beat = describe(*at.beat, [&](const Amount& end) {
        return amount_of(now, end.program, end.source, directors_.table, Batch::of(row).with(inputs.data()));
      });
      beat.story = static_cast<tumult_symbol>(at.story->name);
      beat.serial = static_cast<std::uint64_t>(began_.read()[row]);
      beat.seconds = now.to_seconds(length);
      const Tick passed = told == 0 ? now.tick() - began_.read()[row] : 0;
      beat.at_least = now.to_seconds(std::max<Tick>(0, at.beat->at_least.least - passed));
      list_exits(now, row, *at.beat);
      beat.exits = exits_.data();
      beat.exit_count = exits_.size();
      out.add(beat);
      // What follows a beat that may end early is wanted too.
      ahead += exits_.empty() ? beat.seconds : std::min(beat.seconds, now.horizon() / 2);
      surely_ahead += exits_.empty() ? beat.seconds : std::min(beat.seconds, now.horizon()) / 4;
      if (surely_ahead > now.horizon()) return;
      at = following(now, row, at);
      if (at.beat == nullptr) at = opening(draw(now, row, luck_.read()[row]));
      if (at.beat != nullptr) length = at.beat->lasts.mean();
    }
  }

  void repertoire(Outline& out) {
    for (const Beat& beat : content_.beats.all) {
      out.add(describe(beat, [](const Amount& end) {
        return std::optional(end.program.constant() ? end.program.constant_number()
                                                    : std::numeric_limits<double>::quiet_NaN());
      }));
    }
  }

 private:
  void compile(const Setup& setup) {
    content_.compile(setup, directors_);
    on_skip(setup, "story", SkipStage::react, [this](Call&, double) {
      for (Row row = 0; row < directors_.table.rows(); ++row) skipped_[row] += directors_.slice[row];
    });
    leanings_ = Leanings(setup);
    for (std::size_t index = 0; index < content_.stories.all.size(); ++index) {
      leanings_.add(setup, index, content_.stories.all[index].source["memes"]);
    }
  }

  void move_on(const Situation& now, Row row, const StoryPosition& here) {
    const Tick overrun = here.beat != nullptr && here.beat->lasts.game_time
                             ? std::clamp<Tick>(now.tick() - ends(row, *here.beat), 0, skipped_[row])
                             : 0;
    StoryPosition next = here.beat != nullptr ? following(now, row, here) : resumed(row);
    if (next.beat == nullptr) {
      Dice dice(now, symbol("story.next"), now.director());
      const double luck = here.beat != nullptr ? luck_[row] : dice.uniform();
      const Story* wanted = content_.stories.find(std::exchange(wanted_[row], Symbol::none));
      next = opening(wanted != nullptr ? wanted : draw(now, row, luck));
      drawn_[row] = wanted == nullptr;
      luck_[row] = dice.uniform();
    }
    story_[row] = next.beat != nullptr ? next.story->name : Symbol::none;
    if (next.beat == nullptr) return;
    const double luck = Dice(now, symbol("story.lasts"), now.director()).uniform();
    step_[row] = static_cast<std::uint32_t>(next.step);
    beat_[row] = next.beat->name;
    const Beat* own = next.step < next.story->beats.size() ? next.story->beats[next.step] : next.beat;
    left_[row] = own != next.beat ? own->name : Symbol::none;
    began_[row] = now.tick();
    skipped_[row] = overrun;
    ends_[row] = std::min<Tick>(now.tick() + next.beat->lasts.at(luck), TUMULT_NEVER);
  }

  void follow_patch(const Call& call, Row row) {
    if (story_[row] == Symbol::none) return;
    const Story* story = content_.stories.find(story_[row]);
    const Mode* mode = content_.modes.find(mode_[row]);
    if (story == nullptr || (drawn_[row] && mode != nullptr && !mode->has_story[story - content_.stories.all.data()])) {
      call.warn({}, join("the story ", backquoted(call.text(story_[row])), " is no longer told, so another begins"));
      story_[row] = Symbol::none;
    } else if (const Beat* beat = content_.beats.find(beat_[row])) {
      ends_[row] = beat->lasts.fitted_end(began_[row], ends_[row]);
    } else {
      call.warn({}, join("the beat ", backquoted(call.text(beat_[row])), " is gone, so its story moves on"));
    }
  }

  /// Where a story goes on once a patch has removed its present beat.
  StoryPosition resumed(Row row) const {
    const Story* story = content_.stories.find(story_[row]);
    if (story == nullptr) return {};
    // The next beat has moved up into the step of a removed one. But a detour has no step: it follows the beat it left.
    const std::size_t end = story->beats.size();
    const std::size_t left = place_of(*story, content_.beats.find(left_[row]), step_[row], end);
    const std::size_t step = left < end ? left + 1 : step_[row];
    return step < end ? StoryPosition{story, step, story->beats[step]} : StoryPosition{};
  }

  static StoryPosition opening(const Story* story) {
    return story != nullptr ? StoryPosition{story, 0, story->beats.front()} : StoryPosition{};
  }

  /// The first place of a beat in the story from `step` on, or else its first; `otherwise` if it has none.
  static std::size_t place_of(const Story& story, const Beat* beat, std::size_t step, std::size_t otherwise) {
    for (std::size_t ahead = 0; ahead < story.beats.size(); ++ahead) {
      const std::size_t place = (step + ahead) % story.beats.size();
      if (story.beats[place] == beat) return place;
    }
    return otherwise;
  }

  /// A save may be of older content, so the beat's name counts for more than its step.
  StoryPosition locate(Row row) const {
    const Story* story = content_.stories.find(story_.read()[row]);
    const Beat* beat = content_.beats.find(beat_.read()[row]);
    if (story == nullptr || beat == nullptr) return {};
    return {story, place_of(*story, beat, step_.read()[row], step_.read()[row]), beat};
  }

  void list_exits(const Call& call, Row row, const Beat& beat) {
    exits_.clear();
    for (const auto* exits : {&beat.any_worse, &beat.all_better}) {
      const bool above = exits == &beat.any_worse;
      for (const Exit& exit : *exits) {
        const auto level =
            amount_of(call, exit.threshold.program, exit.threshold.source, directors_.table, Batch::of(row));
        exits_.push_back(
            {exit.metric.index(), above ? 1U : 0U, level.value_or(above ? math::infinity : -math::infinity)});
      }
    }
  }

  Tick ends(Row row, const Beat& beat) const {
    return ends_.read()[row] - (beat.lasts.game_time ? skipped_.read()[row] : 0);
  }

  bool is_over(const Situation& now, Row row, const Beat& beat) const {
    if (now.tick() >= ends(row, beat)) return true;
    if (now.tick() < began_[row] + beat.at_least.least - (beat.at_least.game_time ? skipped_[row] : 0)) return false;
    const Batch director = Batch::of(row);
    const auto threshold = [&](const Exit& exit) {
      return amount_of(now, exit.threshold.program, exit.threshold.source, directors_.table, director);
    };
    const auto worse = [&](const Exit& exit) {
      return now.measured(exit.metric) > threshold(exit).value_or(math::infinity);
    };
    const auto better = [&](const Exit& exit) {
      return now.measured(exit.metric) < threshold(exit).value_or(-math::infinity);
    };
    return std::any_of(beat.any_worse.begin(), beat.any_worse.end(), worse) ||
           (!beat.all_better.empty() && std::all_of(beat.all_better.begin(), beat.all_better.end(), better)) ||
           (beat.end_if && beat.end_if.holds(now, director));
  }

  /// What comes next in the same story; nothing if it ends.
  static StoryPosition following(const Call& call, Row row, const StoryPosition& here) {
    for (const Branch& branch : here.beat->branches) {
      if (branch.condition && !branch.condition.holds(call, Batch::of(row))) continue;
      return {here.story, place_of(*here.story, branch.beat, here.step + 1, here.step), branch.beat};
    }
    if (here.step + 1 >= here.story->beats.size()) return {};
    return {here.story, here.step + 1, here.story->beats[here.step + 1]};
  }

  const Story* draw(const Situation& now, Row row, double luck) {
    const Mode* mode = content_.modes.find(mode_.read()[row]);
    weights_.clear();
    for (const Story& story : content_.stories.all) {
      const bool fits =
          (mode == nullptr || mode->has_story[weights_.size()]) && story.gates.refusal(now, directors_, row) == nullptr;
      weights_.push_back(fits ? story.gates.weight : 0);
    }
    leanings_.weigh(now, now.director(), weights_);
    const auto picked = pick_weighted(weights_, luck);
    return picked ? &content_.stories.all[*picked] : nullptr;
  }

  /// `value_of(const Amount&)` gives each end of a goal, or nothing if it is at fault, which leaves that goal out.
  /// The result lasts until the next is made.
  template <class ValueOf>
  tumult_beat describe(const Beat& beat, ValueOf value_of) {
    aims_.clear();
    for (const Goal& goal : beat.goals) {
      const std::optional<double> low = goal.low.program ? value_of(goal.low) : -math::infinity;
      const std::optional<double> high = goal.high.program ? value_of(goal.high) : math::infinity;
      if (low && high) aims_.push_back({goal.metric.index(), *high < *low ? *high : *low, *high});
    }
    return {.size = sizeof(tumult_beat),
            .flags = beat.flags,
            .name = static_cast<tumult_symbol>(beat.name),
            .aims = aims_.data(),
            .allow = beat.allow.data(),
            .forbid = beat.forbid.data(),
            .aim_count = static_cast<std::uint32_t>(aims_.size()),
            .allow_count = static_cast<std::uint32_t>(beat.allow.size()),
            .forbid_count = static_cast<std::uint32_t>(beat.forbid.size()),
            .place = beat.source.key_place()};
  }

  StoryContent content_;
  Directors directors_;
  Write<Symbol> mode_;
  Write<Symbol> story_;
  Write<std::uint32_t> step_;
  Write<Symbol> beat_;
  Write<Tick> began_;
  Write<Tick> ends_;
  Write<Tick> skipped_;
  Write<double> luck_;
  Write<bool> drawn_;
  Write<Symbol> wanted_;
  Write<Symbol> left_;
  Leanings leanings_;
  std::vector<double> weights_;
  std::vector<tumult_aim> aims_;
  std::vector<tumult_exit> exits_;
};

}  // namespace
}  // namespace tumult::story

TUMULT_STORY("story", tumult::story::Storyteller, "Stories of beats, which give the director its goals")
