// The game of docs/tutorials/enemies-in-csharp.md, line for line in C++: what the C# loop is checked and timed against.
// Run it beside that tutorial's content as: horde WARM-UP-FRAMES FRAMES. It prints the state's hash and a frame's time.
#include <chrono>
#include <cmath>
#include <iostream>
#include <tumult/host.hpp>
#include <tumult/kinds/behaviour.hpp>
#include <tumult/services/navigation.hpp>
#include <unordered_map>

namespace {

using namespace tumult;

constexpr Row enemies = 300;
constexpr float frame_seconds = 1.0F / 60;
constexpr int magazine = 6;
constexpr float pillar_radius = 3;
constexpr std::array<Vec3, 4> pillars{{{-12, 0, -12}, {12, 0, -12}, {-12, 0, 12}, {12, 0, 12}}};

Vec3 minus(const Vec3& a, const Vec3& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
Vec3 moved(const Vec3& at, const Vec3& way, float by) {
  return {at[0] + way[0] * by, at[1] + way[1] * by, at[2] + way[2] * by};
}
float inner(const Vec3& a, const Vec3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
float gap_squared(const Vec3& a, const Vec3& b) { return inner(minus(a, b), minus(a, b)); }

bool hits_pillar(const Vec3& start, const Vec3& ray) {
  return std::ranges::any_of(pillars, [&](const Vec3& pillar) {
    const float along = std::clamp(inner(minus(pillar, start), ray) / (inner(ray, ray) + 1e-6F), 0.0F, 1.0F);
    return gap_squared(moved(start, ray, along), pillar) < pillar_radius * pillar_radius;
  });
}

bool walk(Vec3& at, const Vec3& goal) {
  constexpr float step = 3 * frame_seconds;
  const float left = std::sqrt(gap_squared(at, goal));
  at = left <= step ? goal : moved(at, minus(goal, at), step / left);
  return left <= step;
}

struct Arms {
  std::unordered_map<Id, int> rounds;
  double damage_taken = 0;
};

struct HasAmmo {
  HasAmmo(Setup& /*setup*/, const Use& use, Arms& arms) : agents(use.table()), arms(&arms) {}
  Status start(Call& /*call*/, Row row) const { return success_if(arms->rounds.at(agents.id(row)) > 0); }

  Table agents;
  Arms* arms;
};

struct Shoot {
  Shoot(Setup& /*setup*/, const Use& use, Arms& arms) : agents(use.table()), damage(use.port("damage")), arms(&arms) {}
  Status start(Call& /*call*/, Row row) const {
    --arms->rounds.at(agents.id(row));
    arms->damage_taken += damage.number(row);
    return Status::success;
  }

  Table agents;
  Port damage;
  Arms* arms;
};

tumult_status trace(void* /*self*/, tumult_call* /*call*/, const float* from, const float* to, std::uint64_t count,
                    std::uint8_t* clear) {
  const auto* starts = reinterpret_cast<const Vec3*>(from);
  const auto* ends = reinterpret_cast<const Vec3*>(to);
  for (std::size_t ray = 0; ray < count; ++ray)
    clear[ray] = hits_pillar(starts[ray], minus(ends[ray], starts[ray])) ? 0 : 1;
  return TUMULT_OK;
}

tumult_status no_paths(void* /*self*/, tumult_call* /*call*/, const float* /*from*/, const float* /*to*/,
                       std::uint64_t count, std::uint32_t /*most*/, float* /*waypoints*/, tumult_path* answers) {
  std::fill_n(answers, count, tumult_path{-1, 0, 0});
  return TUMULT_OK;
}

struct Answers {
  explicit Answers(Setup& setup) {
    provide_game_behaviour<HasAmmo>(setup, "HasAmmo", *setup.host<Arms>());
    provide_game_behaviour<Shoot>(setup, "Shoot", *setup.host<Arms>());
    geometry.paths = no_paths;
    geometry.sight = trace;
    setup.provide(TUMULT_GAME_NAVIGATION, "game", &geometry, nullptr);
  }

  tumult_navigation geometry{sizeof(tumult_navigation)};
};

constexpr tumult_plugin plugin = describe_plugin<Answers>("game", "What the game answers", "navigation");

class Horde {
 public:
  std::string hash() const { return world_.hash(); }

  void frame() {
    if (frame_ % 120 == 0) send_reinforcements();
    move_player();
    carry_out_intents();
    world_.commit(position_);
    remove_the_dead();
    world_.advance(frame_seconds);
    std::uint64_t length = 0;
    while (tumult_save_into(world_.raw(), save_.data(), save_.size(), &length) != TUMULT_OK) save_.resize(2 * length);
    ++frame_;
  }

 private:
  void command(const char* method) { succeed(tumult_command(world_.raw(), method, params_.text().c_str(), nullptr)); }

  void send_reinforcements() {
    const Row first = agents_.rows();
    params_.clear();
    params_.object([&] { params_.field("archetype", "Grunt").field("count", enemies + 1 - first); });
    command("world.spawn");
    for (const Id id : agents_.ids().subspan(first)) arms_.rounds[id] = magazine;
  }

  void move_player() {
    if (frame_ % 480 == 479) heading_ = {-heading_[2], 0, heading_[0]};
    Vec3& at = position_[agents_.row(player_)];
    at = moved(at, heading_, 5 * frame_seconds);
  }

  void remove_the_dead() {
    const std::span<const Vec3> at = position_.all();
    const Vec3 blade = at[agents_.row(player_)];
    dead_.clear();
    for (Row row = 0; row < at.size(); ++row) {
      if (gap_squared(at[row], blade) < 9 && agents_.id(row) != player_) dead_.push_back(agents_.id(row));
    }
    if (dead_.empty()) return;
    for (const Id id : dead_) arms_.rounds.erase(id);
    params_.clear();
    params_.object([&] { params_.field("table", "agents").key("ids").list(dead_); });
    command("world.remove");
  }

  void carry_out_intents() {
    constexpr Symbol open = symbol("open");
    constexpr Symbol move_to = symbol("MoveTo");
    constexpr Symbol success = symbol("success");
    const auto agent = agent_.all();
    const auto leaf = leaf_.all();
    const auto state = state_.all();
    const auto since = since_.all();
    const auto takes = takes_.all();
    const auto to = to_.all();
    const auto answer = answer_.all();
    const auto at = position_.all();
    const Tick now = world_.tick();
    for (Row row = 0; row < agent.size(); ++row) {
      const Row body = agents_.row(agent[row]);
      if (state[row] != open || body == no_row || answer[row] == success) {
        answer[row] = success;
      } else if (leaf[row] == move_to) {
        if (walk(at[body], to[row])) answer[row] = success;
      } else if (static_cast<float>(now - since[row]) * frame_seconds >= takes[row]) {
        arms_.rounds[agent[row]] = magazine;
        answer[row] = success;
      }
    }
    world_.commit(answer_);
  }

  Arms arms_;
  World world_{{.scenario = "horde.yaml", .plugins = {&plugin}, .host = &arms_}};
  Table agents_ = world_.table("agents");
  Write<Vec3> position_ = world_.column<Vec3>("agents", "position");
  Read<Id> agent_ = world_.column<Id>("intents", "agent");
  Read<Symbol> leaf_ = world_.column<Symbol>("intents", "leaf");
  Read<Symbol> state_ = world_.column<Symbol>("intents", "state");
  Read<Tick> since_ = world_.column<Tick>("intents", "since");
  Read<float> takes_ = world_.column<float>("intents", "takes");
  Read<Vec3> to_ = world_.column<Vec3>("intents", "to");
  Write<Symbol> answer_ = world_.column<Symbol>("intents", "answer");
  Id player_ = agents_.id(0);
  std::vector<Id> dead_;
  std::vector<char> save_;
  Json params_;
  Vec3 heading_{1, 0, 0};
  int frame_ = 0;
};

}  // namespace

int main(int count, char** words) try {
  if (count != 3) throw Error("usage: horde WARM-UP-FRAMES FRAMES");
  Horde horde;
  for (int frame = std::stoi(words[1]); frame > 0; --frame) horde.frame();
  const int frames = std::stoi(words[2]);
  const auto start = std::chrono::steady_clock::now();
  for (int frame = 0; frame < frames; ++frame) horde.frame();
  const std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
  std::cout << horde.hash() << ' ' << taken.count() / frames << " us a frame\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
