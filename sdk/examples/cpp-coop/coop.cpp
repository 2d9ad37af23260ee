// A co-op shooter in C++. The game moves the four players, shoots for them and answers the enemies' leaves. Tumult
// directs the round and runs the enemies. ../csharp-coop is the same game in C#. Run it as: cpp_coop coop.yaml
// [SECONDS]
#include <algorithm>
#include <cmath>
#include <deque>
#include <iomanip>
#include <iostream>
#include <tumult/host.hpp>

namespace {

using tumult::Id;
using tumult::Row;
using tumult::Symbol;
using tumult::symbol;
using tumult::Vec2;
using tumult::Vec3;

constexpr int frames_a_second = 60;
constexpr int search_frames = 20 * frames_a_second;
constexpr float stride = 1.5F / frames_a_second;
constexpr float gun_range = 14;
constexpr float shot_damage = 14;
constexpr float reach = 2;
constexpr std::array rooms{"Shops", "Court", "Stairs", "Landing", "Gallery", "Offices", "SafeRoom"};

Vec3 way_between(const Vec3& from, const Vec3& to) { return {to[0] - from[0], to[1] - from[1], to[2] - from[2]}; }
float length_of(const Vec3& way) { return std::sqrt(way[0] * way[0] + way[1] * way[1] + way[2] * way[2]); }

struct Player {
  Id id;
  std::deque<Vec3> path{};
  float aim = 0;
};

class Coop {
 public:
  explicit Coop(const std::string& scenario) : world_({.scenario = scenario}) {
    for (const Id id : agents_.ids()) players_.push_back({id});  // No enemy has come yet.
  }

  void play(int seconds) {
    for (const char* topic : {"event.start", "tables.say", "fault"}) world_.subscribe(topic);
    for (int frame = 0; frame / frames_a_second < seconds && !world_.ended(); ++frame) {
      lead_party();
      move_players();
      if (frame % (frames_a_second / 2) == 0) shoot();
      answer_leaves();
      world_.advance(1.0 / frames_a_second);
      for (const tumult::Document& record : world_.poll()) {
        const char* shown = record["topic"].text() == "event.start" ? "event" : "text";
        std::cout << std::setw(4) << frame / frames_a_second << " s  " << record[shown].text() << '\n';
      }
    }
    std::cout << (world_.ended() ? tumult_ended(world_.raw()) : "Time is up") << '\n';
    for (const tumult::Value outcome : world_.outcomes()) std::cout << outcome.key() << ": " << outcome.text() << '\n';
  }

 private:
  // When all have arrived and searched the room, each finds a path to the next.
  void lead_party() {
    const bool walking = std::ranges::any_of(players_, [](const Player& player) { return !player.path.empty(); });
    if (next_room_ == rooms.size() || walking || search_left_-- > 0) return;
    for (Player& player : players_) {
      tumult::Json request;
      request.object(
          [&] { request.key("from").list(position_[agents_.row(player.id)]).field("to", rooms[next_room_]); });
      const tumult::Document found = world_.call("navmesh.path", request.text());
      for (const tumult::Value point : found["points"]) {
        player.path.push_back({point.at(0).real(), point.at(1).real(), point.at(2).real()});
      }
    }
    ++next_room_;
    search_left_ = search_frames;
  }

  void move_players() {
    for (Player& player : players_) {
      const Row row = agents_.row(player.id);
      if (down_[row] || player.path.empty()) continue;
      Vec3& at = position_[row];
      const Vec3 way = way_between(at, player.path.front());
      const float left = length_of(way);
      const float level = length_of({way[0], way[1], 0});
      if (level > stride) facing_[row] = {way[0] / level, way[1] / level};
      if (left <= stride) {
        at = player.path.front();
        player.path.pop_front();
      } else {
        for (std::size_t axis = 0; axis < at.size(); ++axis) at[axis] += way[axis] * (stride / left);
      }
    }
    world_.commit(position_);
    world_.commit(facing_);
  }

  // A player of skill 0.25 hits with every fourth shot.
  void shoot() {
    for (Player& player : players_) {
      const Row row = agents_.row(player.id);
      const Row mark = down_[row] ? tumult::no_row : nearest_enemy_in_sight(row);
      if (mark == tumult::no_row) continue;
      player.aim += skill_[row];
      if (player.aim < 1) continue;
      player.aim -= 1;
      health_[mark] -= shot_damage;
      world_.commit(health_);
    }
  }

  Row nearest_enemy_in_sight(Row from) const {
    Row nearest = tumult::no_row;
    float least = gun_range;
    for (Row row = 0; row < agents_.rows(); ++row) {
      if (team_[row] != symbol("enemy") || gap(from, row) >= least || !in_sight(from, row)) continue;
      nearest = row;
      least = gap(from, row);
    }
    return nearest;
  }

  // A real game would play an animation during the windup, and test its own hitboxes at the end.
  void answer_leaves() {
    for (Row row = 0; row < answer_.table().rows(); ++row) {
      const Row enemy = agents_.row(asker_[row]);
      const Row prey = agents_.row(target_[row]);
      const bool wanted = state_[row] == symbol("open") && enemy != tumult::no_row && prey != tumult::no_row;
      const auto waited = static_cast<float>(world_.tick() - since_[row]);
      if (wanted && leaf_[row] != symbol("ClearShot") && waited < windup_[row] * frames_a_second) continue;
      const bool hit = wanted && (leaf_[row] == symbol("Strike") ? gap(enemy, prey) < reach : in_sight(enemy, prey));
      answer_[row] = symbol(hit ? "success" : "failure");
    }
    world_.commit(answer_);
  }

  float gap(Row from, Row to) const { return length_of(way_between(position_[from], position_[to])); }

  bool in_sight(Row from, Row to) const {
    tumult::Json request;
    request.object([&] { request.field("from", agents_.id(from)).field("to", agents_.id(to)); });
    return world_.call("coop.sight", request.text())["clear"].flag();
  }

  tumult::World world_;
  tumult::Table agents_ = world_.table("agents");
  tumult::Write<Vec3> position_ = world_.column<Vec3>("agents", "position");
  tumult::Write<Vec2> facing_ = world_.column<Vec2>("agents", "facing");
  tumult::Write<float> health_ = world_.column<float>("agents", "health");
  tumult::Read<Symbol> team_ = world_.column<Symbol>("agents", "team");
  tumult::Read<float> skill_ = world_.column<float>("agents", "skill");
  tumult::Read<bool> down_ = world_.column<bool>("agents", "down");
  tumult::Read<Id> asker_ = world_.column<Id>("intents", "agent");
  tumult::Read<Id> target_ = world_.column<Id>("intents", "target");
  tumult::Read<Symbol> leaf_ = world_.column<Symbol>("intents", "leaf");
  tumult::Read<Symbol> state_ = world_.column<Symbol>("intents", "state");
  tumult::Read<tumult::Tick> since_ = world_.column<tumult::Tick>("intents", "since");
  tumult::Read<float> windup_ = world_.column<float>("intents", "windup");
  tumult::Write<Symbol> answer_ = world_.column<Symbol>("intents", "answer");
  std::vector<Player> players_;
  std::size_t next_room_ = 0;
  int search_left_ = 0;
};

}  // namespace

int main(int count, char** words) try {
  Coop(count > 1 ? words[1] : "coop.yaml").play(count > 2 ? std::stoi(words[2]) : 600);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
