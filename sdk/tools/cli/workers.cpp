// Workers on POSIX: forked processes, each on a socket. A worker whose parent is gone finds its socket closed and ends.
#include "cli/workers.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <list>
#include <optional>
#include <system_error>
#include <thread>
#include <vector>

namespace tumult::cli {
namespace {

using WorkerClock = std::chrono::steady_clock;
using Job = std::function<std::string(std::size_t)>;

/// Calls `move(done, left)` until all bytes have moved; false if the other end is gone.
template <class Move>
bool move_all(std::size_t size, Move move) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t moved = move(done, size - done);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) return false;
    done += static_cast<std::size_t>(moved);
  }
  return true;
}

bool put_bytes(int socket, const void* bytes, std::size_t size) {
  return move_all(size, [&](std::size_t done, std::size_t left) {
    return send(socket, static_cast<const char*>(bytes) + done, left, MSG_NOSIGNAL);
  });
}

bool take_bytes(int socket, void* bytes, std::size_t size) {
  return move_all(size, [&](std::size_t done, std::size_t left) {
    return recv(socket, static_cast<char*>(bytes) + done, left, 0);
  });
}

struct AnswerHeader {
  std::size_t size;
  std::size_t failed;
};

[[noreturn]] void serve_jobs(int socket, const Job& job) {
  for (std::size_t index = 0; take_bytes(socket, &index, sizeof(index));) {
    Answer answer;
    try {
      answer.text = job(index);
    } catch (const std::exception& error) {
      answer = {error.what(), true};
    }
    const AnswerHeader header{answer.text.size(), answer.failed ? 1U : 0U};
    if (!put_bytes(socket, &header, sizeof(header)) || !put_bytes(socket, answer.text.data(), header.size)) break;
  }
  _exit(0);
}

class Worker {
 public:
  Worker(const Job& job, const std::list<Worker>& others) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0 || (process_ = fork()) < 0) {
      throw std::system_error(errno, std::generic_category(), "cannot start a worker");
    }
    if (process_ == 0) {
      close(ends[0]);
      for (const Worker& other : others) close(other.socket_);
      serve_jobs(ends[1], job);
    }
    close(ends[1]);
    socket_ = ends[0];
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    close(socket_);
    stop();
  }

  void give(std::size_t job) {
    index_ = job;
    given_ = WorkerClock::now();
    // A worker that has died is found out when its answer is read.
    put_bytes(socket_, &job, sizeof(job));
  }

  /// The job's answer, which is a failure if the worker died or has run out of time. Nothing while it is at work.
  std::optional<Answer> collect(bool readable, double patience) {
    if (readable) return read_answer();
    if (patience <= 0 || std::chrono::duration<double>(WorkerClock::now() - given_).count() < patience) return {};
    stop();
    return Answer{fmt::format("it did not finish in {} s", patience), true};
  }

  bool alive() const { return process_ != 0; }
  int socket() const { return socket_; }
  std::size_t index() const { return index_; }

 private:
  Answer read_answer() {
    if (AnswerHeader header{}; take_bytes(socket_, &header, sizeof(header))) {
      Answer answer{std::string(header.size, '\0'), header.failed != 0};
      if (take_bytes(socket_, answer.text.data(), header.size)) return answer;
    }
    const int status = stop();
    if (WIFSIGNALED(status)) return {std::string("it crashed: ") + strsignal(WTERMSIG(status)), true};
    return {"it exited with status " + std::to_string(WEXITSTATUS(status)), true};
  }

  int stop() {
    int status = 0;
    if (!alive()) return status;
    kill(process_, SIGKILL);
    while (waitpid(process_, &status, 0) < 0 && errno == EINTR) continue;
    process_ = 0;
    return status;
  }

  pid_t process_ = 0;
  int socket_ = -1;
  std::size_t index_ = 0;
  WorkerClock::time_point given_;
};

}  // namespace

void share_out(const Workers& workers, std::size_t jobs, const Job& job,
               const std::function<void(std::size_t, const Answer&)>& finished) {
  constexpr int glance_milliseconds = 100;
  std::fflush(nullptr);  // Or a worker that calls exit would print it all again.
  std::list<Worker> busy;
  std::vector<pollfd> sockets;
  for (std::size_t next = 0; next < jobs || !busy.empty();) {
    while (next < jobs && busy.size() < workers.count) busy.emplace_back(job, busy).give(next++);
    sockets.clear();
    for (const Worker& worker : busy) sockets.push_back({worker.socket(), POLLIN, 0});
    if (poll(sockets.data(), sockets.size(), glance_milliseconds) < 0) continue;

    auto socket = sockets.begin();
    for (auto worker = busy.begin(); worker != busy.end(); ++socket) {
      const std::optional<Answer> answer = worker->collect(socket->revents != 0, workers.patience);
      const std::size_t index = worker->index();
      const bool retired = answer && (!worker->alive() || next == jobs);
      if (answer && !retired) worker->give(next++);
      worker = retired ? busy.erase(worker) : std::next(worker);
      if (answer) finished(index, *answer);
    }
  }
}

unsigned usable_cores(unsigned neighbours) {
  unsigned cores = std::thread::hardware_concurrency() / std::max(neighbours, 1U);
#ifdef __linux__
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof(allowed), &allowed) == 0) {
    cores = std::min(cores, static_cast<unsigned>(CPU_COUNT(&allowed)));
  }
#endif
  return std::max(cores, 1U);
}

}  // namespace tumult::cli
