#include "schedule/answers.hpp"

#include "bytes.hpp"

namespace tumult::kernel {
namespace {

struct AnswerHeader {
  std::uint64_t question;
  std::uint64_t length;
};

}  // namespace

tumult_status Answers::ask(Task& task, std::uint64_t question, tumult_callback game, std::span<char> answer) {
  const bool changes_nothing = question != 0;
  // Otherwise the game may act on what it is asked, so it is not asked in a run that will be undone.
  if (task.on_trial && !changes_nothing) throw Error("the game is not asked on trial");
  const std::array<std::uint64_t, 2> asker{task.begin, changes_nothing ? question : task.asks++};
  const auto key = [&] { return checksum(bytes_of(std::span(asker.data(), asker.size())), checksum(task.name)); };
  if (game.run != nullptr) {
    const tumult_status status = game.run(game.self, &task);
    if (status != TUMULT_OK || !(recording || building_) || task.kind == Task::Kind::query || task.on_trial)
      return status;
    const std::scoped_lock lock(mutex_);
    by_question_[key()].emplace_back(answer.begin(), answer.end());
    return TUMULT_OK;
  }
  const std::scoped_lock lock(mutex_);
  const auto found = recording || by_question_.empty() ? by_question_.end() : by_question_.find(key());
  if (found == by_question_.end()) return TUMULT_REFUSED;
  if (found->second.front().size() != answer.size())
    throw Error("the game was asked something else when this was recorded");
  std::ranges::copy(found->second.front(), answer.begin());
  if (changes_nothing && (found->second.size() == 1 || task.on_trial)) return TUMULT_OK;
  found->second.pop_front();
  if (found->second.empty()) by_question_.erase(found);
  return TUMULT_OK;
}

void Answers::finish_building() {
  from_building_ = take();
  building_ = false;
}

std::string Answers::take() {
  std::string bytes;
  for (const auto& [question, answers] : std::exchange(by_question_, {})) {
    for (const std::string& answer : answers) {
      const AnswerHeader header{question, answer.size()};
      bytes.append(bytes_of(std::span(&header, 1))).append(answer);
    }
  }
  return bytes;
}

void Answers::expect(std::string_view bytes) {
  by_question_.clear();
  while (!bytes.empty()) {
    AnswerHeader header{};
    std::memcpy(&header, bytes.data(), std::min(sizeof(header), bytes.size()));
    if (bytes.size() < sizeof(header) || header.length > bytes.size() - sizeof(header))
      throw Error("the answers are cut short");
    by_question_[header.question].emplace_back(bytes.substr(sizeof(header), header.length));
    bytes.remove_prefix(sizeof(header) + header.length);
  }
}

}  // namespace tumult::kernel
