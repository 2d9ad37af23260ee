// Date and time of day. Time advances in whole seconds and an exact remainder, so that days never drift at any rate.
#include <tumult/plugin.hpp>
#include <tumult/unstable/dates.hpp>

namespace tumult::calendar {
namespace {

Moment time_setting(Setup& setup, const Field& field) {
  const Value typed = setup.setting(field);
  const auto time = read_time(typed.text());
  if (!time) setup.error(typed.place(), not_a_time(typed.text()));
  return time_of_day(time.value_or(0));
}

Moment start_setting(Setup& setup) {
  const Value typed =
      setup.setting({"start", "text", "The date and time at which the world starts.", "\"2001-01-01 08:00\""});
  const auto start = read_moment(typed.text());
  if (!start) setup.error(typed.place(), join(backquoted(typed.text()), " is no date; write ", moment_examples));
  return start.value_or(0);
}

/// How many microseconds of the world a day lasts; 0 if the calendar stands still.
std::int64_t day_length_setting(Setup& setup) {
  const Value rate = setup.setting({"rate", "number 0..1000000",
                                    "Calendar seconds per second of the world; 1 if left out. At 0 only "
                                    "`calendar.skip` moves it.",
                                    optional});
  const Value length =
      setup.setting({"day_length", "duration 0.1..86400000", "How long a day lasts, in place of `rate`.", optional});
  if (rate && length) setup.error(length.place(), "give `rate` or `day_length`, not both");
  if (length) return std::llround(length.number() * 1e6);
  if (!rate) return day * 1'000'000;
  if (rate.number() > 0 && rate.number() < 0.001) setup.error(rate.place(), "a rate is 0, or at least 0.001");
  return rate.number() < 0.001 ? 0 : static_cast<std::int64_t>(day * 1e6 / rate.number());
}

class Calendar {
 public:
  explicit Calendar(Setup& setup)
      : start_(start_setting(setup)),
        day_length_(day_length_setting(setup)),
        dawn_(time_setting(setup, {"dawn", "text", "When night ends.", "6am"})),
        dusk_(time_setting(setup, {"dusk", "text", "When night begins.", "8pm"})) {
    if (dawn_ == dusk_) setup.error(setup.config().place(), "`dawn` and `dusk` must differ");
    if (setup.dt() > 1e8) setup.error(setup.config().place(), "the calendar needs a tick of under three years");
    define_columns(setup);
    service_ = {sizeof(service_), start_, day_length_ == 0 ? 0 : day * 1e6 / static_cast<double>(day_length_)};
    setup.part().provide(TUMULT_CALENDAR_SERVICE, "calendar", &service_, this);
    const std::vector<Field> fields{{"at", "text", "The date and time."}};
    dawned_ = setup.topic("calendar.dawn", "Night has ended.", fields);
    darkened_ = setup.topic("calendar.dusk", "Night has begun.", fields);
    jumped_ = setup.topic("calendar.skip", "Time was skipped.",
                          {fields[0], {"seconds", "integer", "How much."}, {"text", "text", "The same in words."}});

    setup.view([](Json& view) {
      view.field("kind", "status").field("name", "Calendar").field("table", "calendar");
      view.key("columns").list(std::array{"weekday", "day", "hour", "minute", "night"});
    });
    setup.system({.name = "calendar.advance", .phase = Phase::end}, [this](Call& call) { advance(call); });
    setup.query({"calendar.now", "The date and time."}, [this](Call&, Value, Json& out) { tell(out); });
    setup.command({"calendar.skip",
                   "Moves the calendar on without running the ticks between, as when the player sleeps.",
                   {{"for", "duration 0..", "How much calendar time to skip.", optional},
                    {"to", "text", "A date, or the next time of day such as 6am, dawn or dusk.", optional}}},
                  [this](Call& call, Value params, Json& out) {
                    skip(call, params);
                    tell(out);
                  });
  }

  void start(Call& call) {
    *now_ = start_;
    show(call);
  }
  void restore(Call& call) {
    *now_ = std::min(std::max(*now_, *read_moment("0001-01-01")), last_moment);
    if (*remainder_ < 0 || *remainder_ >= day_length_) *remainder_ = 0;
    show(call);
  }

 private:
  void define_columns(Setup& setup) {
    const Table table = setup.table("calendar", "The date and time of day.", {.flags = TUMULT_GLOBAL});
    const auto define = [&]<class T>(Write<T>& column, const char* name, const char* help) {
      column = setup.guarded_column<T>(table, name, help);
    };
    define(now_, "now", "Calendar seconds since 1970.");
    remainder_ = setup.private_column<std::int64_t>(table, "remainder", "The part of a second that has passed.");
    define(skipped_, "skipped", "Calendar seconds skipped so far.");
    define(rate_, "rate", "Calendar seconds per second of the world.");
    define(year_, "year", "The year.");
    define(month_, "month", "1 to 12.");
    define(day_, "day", "The day of the month, 1 to 31.");
    define(week_, "week", "The week of the year, 1 to 53, as in ISO 8601.");
    define(weekday_, "weekday", "'Monday' to 'Sunday'.");
    define(weekend_, "weekend", "Whether it is Saturday or Sunday.");
    define(hour_, "hour", "0 to 23.");
    define(minute_, "minute", "0 to 59.");
    define(time_, "time", "Hours since midnight: 17.5 is half past five.");
    define(night_, "night", "Whether it is between dusk and dawn.");
    define(days_, "days", "Midnights passed since the world's start.");
    define(nights_, "nights", "Dusks passed since the world's start; it stays the same through one night.");
  }

  void advance(Call& call) {
    if (day_length_ == 0) return;
    const std::int64_t passed = *remainder_ + call.scope()->clock->tick_microseconds * day;
    *remainder_ = passed % day_length_;
    if (passed >= day_length_) move_to(call, *now_ + passed / day_length_);
  }

  void skip(Call& call, Value params) {
    if (static_cast<bool>(params["for"]) == static_cast<bool>(params["to"])) throw Error("give one of `for` and `to`");
    const Moment to =
        params["to"] ? skip_target(params["to"].text()) : *now_ + std::llround(std::min(params["for"].number(), 1e12));
    const Moment seconds = to - *now_;
    if (seconds < 0) throw Error(join("time only moves forward, and it is already ", moment_text(*now_)));
    move_to(call, to);
    *skipped_ += seconds;
    jumped_.emit(call, [&](Json& record) {
      record.field("at", moment_text(to)).field("seconds", seconds);
      record.field("text", join("Time skips to ", moment_text(to), "."));
    });
  }

  Moment skip_target(std::string_view typed) const {
    const std::string word = folded(typed);
    if (word == "dawn" || word == "dusk") return *now_ + time_of_day((word == "dawn" ? dawn_ : dusk_) - *now_);
    return moment_named(typed, *now_);
  }

  void move_to(Call& call, Moment to) {
    if (to > last_moment) throw Error("the calendar ends with the year 9999");
    const bool was_night = *night_;
    *days_ += static_cast<std::uint32_t>(day_number(to) - day_number(*now_));
    *nights_ += static_cast<std::uint32_t>(day_number(to - dusk_) - day_number(*now_ - dusk_));
    *now_ = to;
    show(call);
    if (*night_ == was_night) return;
    (was_night ? dawned_ : darkened_).emit(call, [&](Json& record) { record.field("at", moment_text(to)); });
  }

  /// Fills the columns that follow from `now`.
  void show(Call& call) {
    const Date date = date_of(*now_);
    const Moment time = time_of_day(*now_);
    *rate_ = service_.rate;
    *year_ = date.year;
    *month_ = static_cast<std::uint8_t>(date.month);
    *day_ = static_cast<std::uint8_t>(date.day);
    *week_ = static_cast<std::uint8_t>(date.week);
    if (*weekday_ != symbol(weekday_names[date.weekday])) *weekday_ = call.intern(weekday_names[date.weekday]);
    *weekend_ = date.weekday >= 5;
    *hour_ = static_cast<std::uint8_t>(time / hour);
    *minute_ = static_cast<std::uint8_t>(time / minute % 60);
    *time_ = static_cast<float>(time) / hour;
    *night_ = time_of_day(time - dusk_) < time_of_day(dawn_ - dusk_);
  }

  void tell(Json& out) const {
    const Moment now = *now_.read();
    out.object([&] {
      out.field("at", moment_text(now)).field("weekday", weekday_names[date_of(now).weekday]);
      out.field("night", *night_.read());
    });
  }

  Moment start_;
  std::int64_t day_length_;
  Moment dawn_, dusk_;
  tumult_calendar_service service_{};
  Write<std::int64_t> now_, remainder_, skipped_;
  Write<double> rate_;
  Write<std::int32_t> year_;
  Write<std::uint8_t> month_, day_, week_, hour_, minute_;
  Write<Symbol> weekday_;
  Write<bool> weekend_, night_;
  Write<float> time_;
  Write<std::uint32_t> days_, nights_;
  Topic dawned_, darkened_, jumped_;
};

}  // namespace
}  // namespace tumult::calendar

TUMULT_PLUGIN("calendar", tumult::calendar::Calendar, "Date, weekday, time of day, and day and night.", "")
