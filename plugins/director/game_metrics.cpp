// The list is recorded as the length of its names, the names, and then each metric's numbers.
#include "game_metrics.hpp"

#include <tumult/unstable/game_answers.hpp>

namespace tumult::director {
namespace {

constexpr auto question_of(std::string_view name) { return static_cast<std::uint64_t>(symbol(name)); }

}  // namespace

std::vector<tumult_chaos> record_game_metrics(const Call& call, std::vector<tumult_chaos> metrics) {
  const bool live = !metrics.empty();
  const auto record = [&](void* bytes, std::size_t size, std::uint64_t question) {
    return ask_game(
        call, bytes, size, live, [] {}, question);
  };
  const Setup setup(call.scope());
  auto& names = setup.keep<std::string>();
  for (const tumult_chaos& metric : metrics) names.append(metric.name).push_back('\0');
  auto length = static_cast<std::uint32_t>(names.size());
  if (!record(&length, sizeof(length), question_of("metrics.length"))) return {};
  record_game_texts(call, names, length, live, question_of("metrics.names"));
  for (std::size_t at = 0; !live && at < length; at += std::strlen(&names[at]) + 1)
    metrics.push_back({.name = &names[at]});
  for (tumult_chaos& metric : metrics) {
    std::array numbers{metric.scale, metric.low, metric.high};
    record(numbers.data(), sizeof(numbers), question_of(join("metric ", metric.name)));
    metric = {metric.name, numbers[0], numbers[1], numbers[2], metric.place};
  }
  return metrics;
}

double record_game_amount(const Call& call, Id director, Symbol metric, double measured, bool has_game) {
  const std::uint64_t question = (static_cast<std::uint64_t>(metric) + 2 * static_cast<std::uint64_t>(director)) | 1U;
  const auto ask = [&](bool live) {
    return ask_game(
        call, &measured, sizeof(measured), live, [] {}, question);
  };
  // A replay may be given the game's plugin, but not the game's state of that time, so the recording comes first.
  if (!ask(false) && has_game) ask(true);
  return measured;
}

}  // namespace tumult::director
