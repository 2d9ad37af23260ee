// Date and time of day. Time advances in whole seconds and an exact remainder, so that days never drift at any rate.
#include <tumult/plugin.hpp>
#include <tumult/services/expressions.hpp>
#include <tumult/unstable/game_clock.hpp>

#include "year.hpp"

namespace tumult::calendar {
namespace {

/// A skip goes in slices of this length, so that what happens in it happens in order. A long one has longer slices.
constexpr Moment slice_length = 10 * minute;
constexpr Moment most_slices = 4096;

Moment time_setting(Setup& setup, const Field& field) {
  const Value typed = setup.setting(field);
  const auto time = read_time(typed.text());
  if (!time) setup.error(typed.place(), not_a_time(typed.text()));
  return time_of_day(time.value_or(0));
}

Moment start_setting(Setup& setup, const Almanac& almanac) {
  const Value typed = setup.setting({"start", "text",
                                     "The date and time at which the world starts; by default 8am on the first day of "
                                     "2001, or of a game's own year 1.",
                                     optional});
  const Moment new_year = almanac.year_start(almanac.gregorian() ? 2001 : 1) * day;
  if (!typed) return new_year + 8 * hour;
  const auto start = read_moment(almanac, typed.text(), new_year);
  if (!start)
    setup.error(typed.place(), join(backquoted(typed.text()), " is no date; write ", moment_examples(almanac)));
  return start.value_or(new_year);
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
      : year_settings_(setup, service_),
        almanac_(service_),
        last_(almanac_.last_moment()),
        day_length_(day_length_setting(setup)),
        dawn_(time_setting(setup, {"dawn", "text", "When night ends.", "6am"})),
        dusk_(time_setting(setup, {"dusk", "text", "When night begins.", "8pm"})) {
    if (dawn_ == dusk_) setup.error(setup.config().place(), "`dawn` and `dusk` must differ");
    if (setup.dt() > 1e8) setup.error(setup.config().place(), "the calendar needs a tick of under three years");
    service_.start = start_setting(setup, almanac_);
    service_.rate = day_length_ == 0 ? 0 : day * 1e6 / static_cast<double>(day_length_);
    setup.kernel().set_game_rate(setup.scope(), service_.rate);
    define_columns(setup);
    const Setup skipping = setup.part();
    skipping.inherit(setup.scope());
    service_.skip_scope = skipping.scope();
    service_.self = this;
    service_.show = [](void* self, tumult_call* raw, std::int64_t moment) {
      return guard(raw, [&] {
        Call call(raw);
        static_cast<decltype(this)>(self)->set_to(call, moment);
      });
    };
    setup.part().provide(TUMULT_CALENDAR_SERVICE, "calendar", &service_, this);
    provide_days_until(setup.part());
    const std::vector<Field> fields{{"at", "text", "The date and time."}, {"text", "text", "The same in words."}};
    dawned_ = setup.topic("calendar.dawn", "Night has ended.", fields);
    darkened_ = setup.topic("calendar.dusk", "Night has begun.", fields);
    jumped_ =
        setup.topic("calendar.skip", "Time was skipped.", {fields[0], {"seconds", "integer", "How much."}, fields[1]});
    for (const char* topic : {"calendar.dawn", "calendar.dusk"})
      setup.view([&](Json& view) { view.field("kind", "detail").field("name", topic).field("topic", topic); });

    setup.view([this](Json& view) {
      view.field("kind", "status").field("name", "Calendar").field("table", "calendar");
      view.key("columns").list(std::array{"weekday", month_name_.raw()->name, "day", "hour", "minute", "night"});
    });
    setup.system({.name = "calendar.advance", .phase = Phase::end}, [this](Call& call) { advance(call); });
    setup.query({"calendar.now", "The date and time."}, [this](Call& call, Value, Json& out) { tell(call, out); });
    skipping.command(
        {"calendar.skip",
         "Moves the calendar on without running the ticks between, as when the player sleeps.",
         {{"for", "calendar duration 0..", "How much calendar time to skip.", optional},
          {"to", "text", "A date, a festival, or the next time of day such as 6am, dawn or dusk.", optional}},
         true},
        [this](Call& call, Value params, Json& out) {
          skip(call, params);
          tell(call, out);
        });
  }

  void start(Call& call) {
    *now_ = service_.start;
    *previous_ = *now_ - 1;
    show(call);
    // They follow `now`, and so must not follow a patch.
    for (const tumult_column* shown :
         {year_.raw(), month_.raw(), month_name_.raw(), day_.raw(), week_.raw(), weekday_.raw(), weekend_.raw(),
          festival_.raw(), hour_.raw(), minute_.raw(), time_.raw(), night_.raw()})
      call.mark_random(shown, 0, 1);

    listeners_ = Setup(call.scope()).providers<tumult_skip_listener>(TUMULT_SKIP_LISTENER);
    std::ranges::stable_sort(listeners_, {}, [](const auto& listener) { return listener.functions->stage; });
  }
  void restore(Call& call) {
    *now_ = std::clamp(*now_, almanac_.first_moment(), last_);
    const tumult_load_info& load = call.load();
    const bool lacked = std::ranges::count(std::span(load.new_columns, load.new_column_count), previous_.raw()) != 0;
    *previous_ = lacked ? *now_ : std::clamp(*previous_, almanac_.first_moment() - 1, *now_);
    if (*remainder_ < 0 || *remainder_ >= day_length_) *remainder_ = 0;
    const auto date = [this] {
      return join(std::to_string(*year_), "-", std::to_string(*month_), "-", std::to_string(*day_));
    };
    const std::string saved = load.patched != 0 && !lacked ? date() : "";
    show(call);
    if (!saved.empty() && saved != date())
      call.warn({}, join("under this calendar the date is ", date(), ", where the save had ", saved));
  }

 private:
  void define_columns(Setup& setup) {
    const Table table = setup.table("calendar", "The date and time of day.", {.flags = TUMULT_GLOBAL});
    const auto define = [&]<class T>(Write<T>& column, const char* name, const char* help,
                                     const ColumnOptions& options = {}) {
      column = setup.guarded_column<T>(table, name, help, options);
    };
    const auto range = [](const char* unit, double low, double high) {
      return ColumnOptions{.unit = unit, .low = low, .high = high};
    };
    const bool usual = almanac_.gregorian();
    const double longest_month =
        usual ? 31 : *std::max_element(service_.month_days, service_.month_days + service_.month_count);
    define(now_, "now", "Calendar seconds since 1970, or since a game's own year 1 began.");
    define(previous_, "previous", "The time up to which timers have been served.", {.flags = TUMULT_PRIVATE});
    define(remainder_, "remainder", "The part of a second that has passed.", {.flags = TUMULT_PRIVATE});
    define(skipped_, "skipped", "Calendar seconds skipped so far.");
    define(rate_, "rate", "Calendar seconds per second of the world.");
    define(year_, "year", "The year.", range("years", 1, last_year));
    define(month_, "month", "The month or season, from 1.", range("months", 1, service_.month_count));
    define(month_name_, year_settings_.has_seasons() ? "season" : "month_name", "Its name.", {.names = "month"});
    define(day_, "day", "The day of the month or season, from 1.", range("days", 1, longest_month));
    define(week_, "week", "The week of the year, from 1; in the Gregorian calendar as in ISO 8601.",
           range("weeks", 1, usual ? 53 : almanac_.date_of(-1).week));
    define(weekday_, "weekday", "Its name, such as 'Monday'.", {.names = "weekday"});
    define(weekend_, "weekend", "Whether it is a day of the weekend.");
    define(festival_, "festival", "The name of today's festival, or empty.", {.names = "festival"});
    define(hour_, "hour", "0 to 23.", range("hours", 0, 23));
    define(minute_, "minute", "0 to 59.", range("minutes", 0, 59));
    define(time_, "time", "Hours since midnight: 17.5 is half past five.", range("hours", 0, 24));
    define(night_, "night", "Whether it is between dusk and dawn.");
    define(days_, "days", "Midnights passed since the world's start.", {.unit = "days"});
    define(nights_, "nights", "Dusks passed since the world's start; it stays the same through one night.",
           {.unit = "days"});
    service_.now = now_.raw();
    service_.previous = previous_.raw();
    service_.skipped = skipped_.raw();
  }

  void provide_days_until(const Setup& setup) const {
    setup.reads(now_);
    const auto check = [](const Context& context, Place place, const char* const* texts) {
      if (texts[0] != nullptr) context.expect_name("festival", texts[0], place);
    };
    provide_function<double, Symbol>(
        setup,
        {.name = "days_until",
         .help = "Days until a festival: 0 while it lasts, and -1 if there is none of that name",
         .check = check},
        [this](Call&, std::span<const Row> rows, double* days, const Symbol* names) {
          for (std::size_t index = 0; index < rows.size(); ++index) days[index] = days_until(names[index]);
        });
  }

  double days_until(Symbol name) const {
    const std::int64_t today = day_number(*now_.read());
    for (const tumult_festival& festival : almanac_.festivals()) {
      if (symbol(festival.name) != name) continue;
      if (almanac_.date_of(today).in(festival)) return 0;
      return static_cast<double>(almanac_.next_day_of(festival.month, festival.first, today).value_or(today) - today);
    }
    return -1;
  }

  void advance(Call& call) {
    *previous_ = *now_;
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
    if (seconds < 0) throw Error(join("time only moves forward, and it is already ", moment_text(almanac_, *now_)));
    if (to > last_) throw Error("the calendar ends with the year 9999");
    // From here on a failure cannot be taken back, and stops the run.
    call.touch(now_.raw(), 0);
    const Moment slice = slice_length * (seconds / (slice_length * most_slices) + 1);
    while (*now_ < to) pass_slice(call, std::min(to, *now_ - time_of_day(*now_) % slice_length + slice));
    jumped_.emit(call, [&](Json& record) {
      record.field("at", moment_text(almanac_, to)).field("seconds", seconds);
      record.field("text", join("Time skips to ", moment_in_words(almanac_, to), "."));
    });
  }

  void pass_slice(Call& call, Moment to) {
    const double seconds = static_cast<double>(to - *now_) / conversion_rate(service_.rate);
    *skipped_ += to - *now_;
    move_to(call, to);
    for (const auto& listener : listeners_) require(listener.functions->pass(listener.self, call.raw(), seconds));
    *previous_ = to;
  }

  Moment skip_target(std::string_view typed) const {
    const std::string word = folded(typed);
    if (word == "dawn" || word == "dusk") return *now_ + time_of_day((word == "dawn" ? dawn_ : dusk_) - *now_);
    return moment_named(almanac_, typed, *now_);
  }

  void move_to(Call& call, Moment to) {
    if (to > last_) throw Error("the calendar ends with the year 9999");
    const bool was_night = *night_;
    set_to(call, to);
    if (*night_ == was_night) return;
    (was_night ? dawned_ : darkened_).emit(call, [&](Json& record) {
      record.field("at", MomentText(almanac_, to).c_str()).field("text", was_night ? "Day breaks." : "Night falls.");
    });
  }

  /// Forward or back.
  void set_to(Call& call, Moment to) {
    *days_ += static_cast<std::uint32_t>(day_number(to) - day_number(*now_));
    *nights_ += static_cast<std::uint32_t>(day_number(to - dusk_) - day_number(*now_ - dusk_));
    *now_ = to;
    show(call);
  }

  /// Fills the columns that follow from `now`.
  void show(Call& call) {
    const Date date = almanac_.date_of(day_number(*now_));
    const unsigned weekday = almanac_.weekday_of(day_number(*now_));
    const auto festival = std::ranges::find_if(almanac_.festivals(), [&](const auto& each) { return date.in(each); });
    const auto set_name = [&](const Write<Symbol>& column, const char* name) {
      if (*column != symbol(name)) *column = call.intern(name);
    };
    const Moment time = time_of_day(*now_);
    *rate_ = service_.rate;
    *year_ = date.year;
    *month_ = static_cast<std::uint8_t>(date.month);
    *day_ = static_cast<std::uint8_t>(date.day);
    *week_ = static_cast<std::uint8_t>(date.week);
    set_name(month_name_, almanac_.months()[date.month - 1]);
    set_name(weekday_, almanac_.weekdays()[weekday]);
    set_name(festival_, festival != almanac_.festivals().end() ? festival->name : "");
    *weekend_ = (almanac_.weekend() >> weekday & 1U) != 0;
    *hour_ = static_cast<std::uint8_t>(time / hour);
    *minute_ = static_cast<std::uint8_t>(time / minute % 60);
    *time_ = static_cast<float>(time) / hour;
    *night_ = time_of_day(time - dusk_) < time_of_day(dawn_ - dusk_);
  }

  void tell(const Call& call, Json& out) const {
    const Moment now = *now_.read();
    out.object([&] {
      out.field("at", MomentText(almanac_, now).c_str());
      for (const Read<Symbol> name : {weekday_, month_name_, festival_}) {
        if (*name != Symbol::none) out.field(name.raw()->name, call.text(*name));
      }
      out.field("night", *night_.read());
    });
  }

  tumult_calendar_service service_{.size = sizeof(tumult_calendar_service)};
  Year year_settings_;
  Almanac almanac_;
  Moment last_;
  std::int64_t day_length_;
  Moment dawn_, dusk_;
  std::vector<Provider<tumult_skip_listener>> listeners_;
  Write<std::int64_t> now_, previous_, remainder_, skipped_;
  Write<double> rate_;
  Write<std::int32_t> year_;
  Write<std::uint8_t> month_, day_, week_, hour_, minute_;
  Write<Symbol> month_name_, weekday_, festival_;
  Write<bool> weekend_, night_;
  Write<float> time_;
  Write<std::uint32_t> days_, nights_;
  Topic dawned_, darkened_, jumped_;
};

}  // namespace
}  // namespace tumult::calendar

TUMULT_PLUGIN("calendar", tumult::calendar::Calendar, "Date, weekday, time of day, and day and night.", "",
              TUMULT_DECLARES_FIRST)
