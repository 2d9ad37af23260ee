// Puts timers on the calendar's clock, which a skip moves on without running ticks.
//
// The kernel has already turned a duration such as `3 game days` into seconds of the world, so a timer is right for as
// long as nothing is skipped. To follow skips too, measure it by `GameClock::now`, or move it on in `on_skip`.
#pragma once

#include <tumult/duration.hpp>
#include <tumult/setup.hpp>
#include <tumult/unstable/dates.hpp>

namespace tumult {

/// Whether a duration, checked or as typed, is in game time.
inline bool on_calendar(std::string_view typed) {
  return read_duration(typed).value_or(Duration{}).clock == StatedClock::game;
}
inline bool on_calendar(Value duration) { return on_calendar(duration.text()); }

/// The calendar's settings, or null if it is not loaded. It declares no access.
inline const tumult_calendar_service* find_calendar(const Setup& setup) {
  const auto found = setup.providers<tumult_calendar_service>(TUMULT_CALENDAR_SERVICE);
  return found.empty() ? nullptr : found.front().functions;
}

/// Moments that are `period` calendar seconds apart, of which one is `first`.
struct Recurrence {
  calendar::Moment first = 0;
  calendar::Moment period = 0;

  explicit operator bool() const { return period != 0; }
  /// How many lie after one moment and up to another.
  std::int64_t count(calendar::Moment after, calendar::Moment last) const { return number_at(last) - number_at(after); }
  /// The latest that is not after a moment.
  calendar::Moment latest(calendar::Moment moment) const { return first + number_at(moment) * period; }

 private:
  std::int64_t number_at(calendar::Moment moment) const {
    return (moment - first - (moment < first ? period - 1 : 0)) / period;
  }
};

class GameClock {
 public:
  /// The most times that a recurrence is due in one tick, or in one slice of a skip.
  static constexpr std::int64_t most_times_due = 1000;

  GameClock() = default;
  /// Declares reading the calendar. With none it is false, and nothing is ever skipped.
  explicit GameClock(const Setup& setup) : calendar_(find_calendar(setup)) {
    if (calendar_ == nullptr) return;
    now_ = Read<calendar::Moment>(calendar_->now);
    previous_ = Read<calendar::Moment>(calendar_->previous);
    skipped_ = Read<calendar::Moment>(calendar_->skipped);
    setup.reads(now_, previous_, skipped_);
  }
  explicit operator bool() const { return calendar_ != nullptr; }
  CalendarRate rate() const { return calendar_ != nullptr ? CalendarRate(calendar_->rate) : std::nullopt; }

  /// The present tick, or with `game_time` the ticks that it would have taken to wait for the calendar's present time.
  Tick now(const Context& context, bool game_time) const {
    if (!game_time || calendar_ == nullptr) return context.tick();
    const double skipped = static_cast<double>(*skipped_) / conversion_rate(rate()) / context.dt();
    return (calendar_->rate > 0 ? context.tick() : 0) + std::llround(std::min(skipped, 1e18));
  }

  /// So often from the world's start, for a checked duration that is `on_calendar`.
  Recurrence every(Value duration) const {
    const double seconds = read_duration(duration.text()).value_or(Duration{}).seconds;
    return {calendar_ != nullptr ? calendar_->start : 0, std::max<calendar::Moment>(1, std::llround(seconds))};
  }
  /// Each day at a time such as `6am`. It reports what is wrong, and is then false.
  Recurrence daily_at(const Context& context, Value time) const {
    const auto seconds = calendar::read_time(time.text());
    if (!seconds) context.error(time.place(), calendar::not_a_time(time.text()));
    if (calendar_ == nullptr) context.error(time.place(), "a time of day needs the plugin `calendar`");
    return seconds && calendar_ != nullptr ? Recurrence{*seconds, calendar::day} : Recurrence{};
  }
  /// How often it has come round in this tick, or in this slice of a skip. Ask in both, and none is missed or repeated.
  std::int64_t times_due(const Recurrence& recurrence) const {
    return calendar_ != nullptr && recurrence ? std::min(recurrence.count(*previous_, *now_), most_times_due) : 0;
  }
  /// For a skip listener: makes the calendar read a moment of the slice. It must read the slice's end again afterwards.
  void show(const Call& call, calendar::Moment moment) const {
    if (moment != *now_) require(calendar_->show(calendar_->self, call.raw(), moment));
  }

 private:
  const tumult_calendar_service* calendar_ = nullptr;
  Read<calendar::Moment> now_, previous_, skipped_;
};

/// In each slice of a skip, characters first `live` through it where they are. Then people `move` to where their plans
/// have them, and then rules and timers `react`.
enum class SkipStage : std::uint32_t { live, move, react };

/// Has `pass(Call&, double seconds)` called after each slice of a skip, with the access of `setup`, as if from a serial
/// system. The seconds are the world's. Listeners of one stage are called in order of their names, which must differ.
template <class Pass>
void on_skip(const Setup& setup, const std::string& name, SkipStage stage, Pass pass) {
  const tumult_calendar_service* calendar = find_calendar(setup);
  if (calendar == nullptr) return;
  const auto trampoline = [](void* self, tumult_call* raw, double seconds) {
    Call call(raw);
    return guard(raw, [&] { (*static_cast<Pass*>(self))(call, seconds); });
  };
  const tumult_skip_listener listener{sizeof(listener), static_cast<std::uint32_t>(stage), trampoline};
  setup.provide(TUMULT_SKIP_LISTENER, name, &setup.keep<tumult_skip_listener>(listener),
                &setup.keep<Pass>(std::move(pass)));
  Setup(calendar->skip_scope).inherit(setup.scope());
}

}  // namespace tumult
