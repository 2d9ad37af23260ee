// Follows a game, and the games that take its place, and keeps what a page that opens later will need.
#pragma once

#include <deque>
#include <map>

#include "monitor/connection.hpp"

namespace tumult::tools {

class RecordFeed {
 public:
  RecordFeed(zmq::context_t& context, const GameAddress& address);

  /// Takes in records for a tenth of a second, and asks for the game's status. Call it from one thread.
  void follow();

  /// What has happened since the `run` and `next` of an earlier answer, as JSON. Any thread may call it.
  std::string news(Value cursor) const;
  bool connected() const;

 private:
  std::optional<Document> ask(const char* method, const std::string& params = "{}",
                              std::chrono::milliseconds timeout = std::chrono::seconds(1));
  void begin_run(std::string_view run, Value description);
  /// Gives the count of the game's changes from which records will come, if the game says.
  std::optional<std::int64_t> subscribe(std::string_view run, Value description);
  /// The records from before that, as far back as the game keeps them and can find them soon.
  std::deque<std::string> earlier_records(std::int64_t changes);
  void take_records();
  void keep(std::string_view json);

  zmq::context_t& context_;
  GameAddress address_;
  GameConnection connection_;
  zmq::socket_t subscriber_;
  std::map<std::string, std::int64_t> sequences_;

  mutable std::mutex mutex_;  // Guards what follows.
  bool connected_ = false;
  bool closed_ = false;
  std::string run_;
  std::string description_;
  std::string status_ = "{}";
  std::deque<std::string> records_;
  std::size_t forgotten_ = 0;
  std::size_t bytes_ = 0;
  std::int64_t missed_ = 0;
};

}  // namespace tumult::tools
