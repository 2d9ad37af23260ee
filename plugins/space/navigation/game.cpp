// The game's own navigation. It is passed on as the world's, through `ask_game`, so that a replay needs no game.
//
// The level is asked for once, as the world is built. Each later answer is filed under a hash of its question.
#include <tumult/unstable/complete_providers.hpp>

#include "level.hpp"

namespace tumult::navigation {
namespace {

template <class Plain>
std::string_view bytes_of(const Plain* items, std::size_t count) {
  return {reinterpret_cast<const char*>(items), items != nullptr ? count * sizeof(Plain) : 0};
}

/// Never 0, which `ask_game` keeps for another use.
template <class... Parts>
std::uint64_t question_of(std::string_view function, Parts... parts) {
  auto hash = static_cast<std::uint64_t>(symbol(function));
  ((hash = hash * 0x9e3779b97f4a7c15U + static_cast<std::uint64_t>(symbol(parts))), ...);
  return hash | 1U;
}

class GameNavigation {
 public:
  /// `game` is false in a replay.
  GameNavigation(const Setup& setup, Provider<tumult_navigation> game)
      : kernel_(setup.kernel()),
        game_(game ? *game.functions : tumult_navigation{}),
        self_(game.self),
        is_live_(game) {}

  /// Learns what the game answers, and its level. False if there is neither a game nor a recording of one.
  bool describe() {
    Outline outline{};
    const tumult_level given = game_.level != nullptr ? read_sized(game_.level(self_)) : Navigation().level();
    const auto outline_the_game = [&] {
      outline = {0, given.flat, given.spacing, std::to_array(given.low), std::to_array(given.high)};
      each_function([&](auto function, auto, std::uint32_t bit) { outline.functions |= game_.*function ? bit : 0; });
    };
    if (!ask_anywhere(question_of("level"), std::span(&outline, 1), outline_the_game)) return false;
    each_function([&](auto function, auto ours, std::uint32_t bit) {
      if ((outline.functions & bit) != 0) functions.*function = ours;
    });
    describe_places(given);
    level_ = {sizeof(level_),
              outline.flat,
              outline.spacing,
              {},
              {},
              places_.data(),
              routes_.data(),
              static_cast<std::uint32_t>(places_.size()),
              static_cast<std::uint32_t>(routes_.size())};
    std::ranges::copy(outline.low, level_.low);
    std::ranges::copy(outline.high, level_.high);
    functions.level = [](void* self) -> const tumult_level* { return &of(self).level_; };
    return true;
  }

  tumult_navigation functions{.size = sizeof(tumult_navigation)};

 private:
  struct Outline {
    std::uint32_t functions;  ///< A bit for each that the game has.
    std::uint32_t flat;
    float spacing;
    Vec3 low;
    Vec3 high;
  };
  struct PlaceShape {
    std::uint32_t kind;
    std::uint32_t points;
    Vec3 centre;
    Box box;
  };

  static const GameNavigation& of(void* self) { return *static_cast<const GameNavigation*>(self); }

  /// `run()` has the game fill `answer`. The result is TUMULT_REFUSED if there is no answer to be had.
  template <class Plain, class Run>
  tumult_status ask(tumult_call* call, std::uint64_t question, std::span<Plain> answer, Run run) const {
    const auto game = [](void* self, tumult_call*) -> tumult_status { return (*static_cast<Run*>(self))(); };
    return kernel_.ask_game(call, question, {is_live_ ? +game : nullptr, &run}, answer.data(), answer.size_bytes());
  }
  /// For the functions that are given no call, and cannot fail.
  template <class Plain, class Run>
  bool ask_anywhere(std::uint64_t question, std::span<Plain> answer, const Run& run) const {
    return ask(nullptr, question, answer, [&] { return run(), tumult_status{TUMULT_OK}; }) == TUMULT_OK;
  }
  /// For the others.
  template <class Plain, class Run>
  tumult_status insist(tumult_call* call, std::uint64_t question, std::span<Plain> answer, const Run& run) const {
    const tumult_status status = ask(call, question, answer, run);
    if (status != TUMULT_REFUSED || is_live_) return status;
    kernel_.fail(call, "the recording does not hold the game's answer to this question of navigation");
    return TUMULT_FAILED;
  }
  static tumult_status nothing_more() { return TUMULT_OK; }

  /// Records a list that the game has filled, or fills it from the recording.
  template <class List>
  void exchange(std::string_view name, List& list) const {
    constexpr std::uint64_t longest = 1U << 24U;
    std::uint64_t size = list.size();
    const bool is_known = ask_anywhere(question_of("size", name), std::span(&size, 1), [] {});
    if (size > longest) throw Error("the game's level has too many places or stops");
    list.resize(size);
    if (!is_known || !ask_anywhere(question_of(name), std::span(list), [] {})) throw Error(damaged);
  }

  void describe_places(const tumult_level& given) {
    std::vector<PlaceShape> shapes;
    std::vector<std::uint64_t> stop_counts;
    for (const tumult_named_place& place : std::span(given.places, given.place_count)) {
      names_.append(place.name).push_back('\0');
      shapes.push_back({place.kind,
                        place.points,
                        std::to_array(place.centre),
                        {std::to_array(place.low), std::to_array(place.high)}});
    }
    for (const tumult_route& route : std::span(given.routes, given.route_count)) {
      names_.append(route.name).push_back('\0');
      stop_counts.push_back(route.stop_count);
      stops_.insert(stops_.end(), route.stops, route.stops + 3 * route.stop_count);
    }
    exchange("names", names_);
    exchange("places", shapes);
    exchange("routes", stop_counts);
    exchange("stops", stops_);

    std::size_t next_name = 0;
    const auto take_name = [&] {
      const std::size_t end = names_.find('\0', next_name);
      if (end == std::string::npos) throw Error(damaged);
      return &names_[std::exchange(next_name, end + 1)];
    };
    for (const PlaceShape& shape : shapes) {
      tumult_named_place& place =
          places_.emplace_back(tumult_named_place{take_name(), shape.kind, shape.points, {}, {}, {}});
      std::ranges::copy(shape.centre, place.centre);
      std::ranges::copy(shape.box.low, place.low);
      std::ranges::copy(shape.box.high, place.high);
    }
    std::span<const float> stops(stops_);
    for (const std::uint64_t count : stop_counts) {
      if (count > stops.size() / 3) throw Error(damaged);
      routes_.push_back({take_name(), stops.data(), count});
      stops = stops.subspan(3 * count);
    }
  }

  /// Calls `visit(member of tumult_navigation, our function for it, its bit)`. Recordings hold the bits.
  template <class Visit>
  static void each_function(const Visit& visit) {
    using N = tumult_navigation;
    visit(&N::paths, &serve_paths, 1U << 0U);
    visit(&N::connected, &serve_pairs<&N::connected, 'c', std::uint8_t>, 1U << 1U);
    visit(&N::walkable, &serve_each<&N::walkable, 'w', std::uint8_t>, 1U << 2U);
    visit(&N::solid, &serve_one<&N::solid, 's', 0>, 1U << 3U);
    visit(&N::nearest, &serve_nearest, 1U << 4U);
    visit(&N::straight, &serve_straight, 1U << 5U);
    visit(&N::slide, &serve_slide, 1U << 6U);
    visit(&N::revision, &serve_revision, 1U << 7U);
    visit(&N::sight, &serve_pairs<&N::sight, 'v', std::uint8_t>, 1U << 8U);
    visit(&N::muffling, &serve_pairs<&N::muffling, 'm', float>, 1U << 9U);
    visit(&N::light, &serve_each<&N::light, 'l', float>, 1U << 10U);
    visit(&N::place_point, &serve_place_point, 1U << 11U);
    visit(&N::distance_to, &serve_distance_to, 1U << 12U);
    visit(&N::area_at, &serve_area_at, 1U << 13U);
  }

  // Functions of one shape share a template, and `tag` tells their questions apart.

  template <auto function, char tag, class Answer>
  static tumult_status serve_pairs(void* self, tumult_call* call, const float* from, const float* to,
                                   std::uint64_t count, Answer* answers) {
    const GameNavigation& own = of(self);
    return own.insist(call, question_of(std::string(1, tag), bytes_of(from, 3 * count), bytes_of(to, 3 * count)),
                      std::span(answers, count),
                      [&] { return (own.game_.*function)(own.self_, call, from, to, count, answers); });
  }
  template <auto function, char tag, class Answer>
  static tumult_status serve_each(void* self, tumult_call* call, const float* positions, std::uint64_t count,
                                  Answer* answers) {
    const GameNavigation& own = of(self);
    return own.insist(call, question_of(std::string(1, tag), bytes_of(positions, 3 * count)), std::span(answers, count),
                      [&] { return (own.game_.*function)(own.self_, call, positions, count, answers); });
  }
  template <auto function, char tag, std::uint32_t otherwise>
  static std::uint32_t serve_one(void* self, const float* position) {
    const GameNavigation& own = of(self);
    std::uint32_t answer = otherwise;
    own.ask_anywhere(question_of(std::string(1, tag), bytes_of(position, 3)), std::span(&answer, 1),
                     [&] { answer = (own.game_.*function)(own.self_, position); });
    return answer;
  }

  // Only the waypoints that a path has are recorded.
  static tumult_status serve_paths(void* self, tumult_call* call, const float* from, const float* to,
                                   std::uint64_t count, std::uint32_t most, float* waypoints, tumult_path* answers) {
    const GameNavigation& own = of(self);
    const std::uint64_t question =
        question_of("paths", bytes_of(from, 3 * count), bytes_of(to, 3 * count), bytes_of(&most, 1));
    tumult_status status = own.insist(call, question, std::span(answers, count), [&] {
      return own.game_.paths(own.self_, call, from, to, count, most, waypoints, answers);
    });
    for (std::uint64_t at = 0; at < count && most > 0 && status == TUMULT_OK; ++at) {
      if (!(answers[at].length >= 0)) continue;
      const std::span given(waypoints + 3 * at * most, std::size_t{3} * std::min(answers[at].waypoints, most));
      status = own.insist(call, question + 2 * (at + 1), given, &nothing_more);
    }
    return status;
  }

  static tumult_status serve_nearest(void* self, tumult_call* call, const float* from, float* positions,
                                     std::uint64_t count, float reach, std::uint8_t* found) {
    const GameNavigation& own = of(self);
    const std::uint64_t question =
        question_of("nearest", bytes_of(from, 3 * count), bytes_of(positions, 3 * count), bytes_of(&reach, 1));
    const tumult_status status = own.insist(call, question, std::span(found, count), [&] {
      return own.game_.nearest(own.self_, call, from, positions, count, reach, found);
    });
    return status != TUMULT_OK ? status
                               : own.insist(call, question + 2, std::span(positions, 3 * count), &nothing_more);
  }

  static tumult_status serve_straight(void* self, tumult_call* call, const float* from, const float* to,
                                      const float* radii, std::uint64_t count, std::uint8_t* answers) {
    const GameNavigation& own = of(self);
    return own.insist(
        call, question_of("straight", bytes_of(from, 3 * count), bytes_of(to, 3 * count), bytes_of(radii, count)),
        std::span(answers, count),
        [&] { return own.game_.straight(own.self_, call, from, to, radii, count, answers); });
  }

  static tumult_status serve_slide(void* self, tumult_call* call, const float* from, float* to, const float* radii,
                                   std::uint64_t count) {
    const GameNavigation& own = of(self);
    return own.insist(
        call, question_of("slide", bytes_of(from, 3 * count), bytes_of(to, 3 * count), bytes_of(radii, count)),
        std::span(to, 3 * count), [&] { return own.game_.slide(own.self_, call, from, to, radii, count); });
  }

  static std::uint64_t serve_revision(void* self) {
    const GameNavigation& own = of(self);
    std::uint64_t revision = 0;
    own.ask_anywhere(question_of("revision"), std::span(&revision, 1),
                     [&] { revision = own.game_.revision(own.self_); });
    return revision;
  }

  static void serve_place_point(void* self, std::uint32_t place, std::uint32_t index, float* position) {
    const GameNavigation& own = of(self);
    own.ask_anywhere(question_of("place_point", bytes_of(&place, 1), bytes_of(&index, 1)), std::span(position, 3),
                     [&] { own.game_.place_point(own.self_, place, index, position); });
  }

  static void serve_distance_to(void* self, std::uint32_t place, const float* positions, std::uint64_t count,
                                float* metres) {
    const GameNavigation& own = of(self);
    own.ask_anywhere(question_of("distance_to", bytes_of(&place, 1), bytes_of(positions, 3 * count)),
                     std::span(metres, count),
                     [&] { own.game_.distance_to(own.self_, place, positions, count, metres); });
  }

  static std::uint32_t serve_area_at(void* self, const float* position) {
    const std::uint32_t place = serve_one<&tumult_navigation::area_at, 'a', TUMULT_NO_PLACE>(self, position);
    return place < of(self).places_.size() ? place : TUMULT_NO_PLACE;
  }

  static constexpr const char* damaged = "the recording of the game's level is damaged";

  const tumult_kernel& kernel_;
  tumult_navigation game_;
  void* self_;
  bool is_live_;
  tumult_level level_{};
  std::string names_;  ///< Of the places and then the routes, each ended by a zero.
  std::vector<float> stops_;
  std::vector<tumult_named_place> places_;
  std::vector<tumult_route> routes_;
};

}  // namespace

void pass_on_the_games_navigation(const Setup& setup) {
  const auto games = sized_providers<tumult_navigation>(setup, TUMULT_GAME_NAVIGATION, "navigation");
  if (games.size() > 1) throw both_provide(games[0].name, games[1].name);
  const auto game = setup.service<tumult_navigation>(TUMULT_GAME_NAVIGATION);
  if (game && (game.functions->door_at != nullptr || game.functions->door_loss != nullptr)) {
    throw Error(join(
        backquoted(game.name),
        " is the game's own navigation, so it must keep its doors to itself: leave out `door_at` and `door_loss`"));
  }
  auto& navigation = setup.keep<GameNavigation>(setup, game);
  if (navigation.describe())
    setup.provide(TUMULT_NAVIGATION, game ? std::string(game.name) : "game", &navigation.functions, &navigation);
}

}  // namespace tumult::navigation
