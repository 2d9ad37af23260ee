// A worker reads its command line and its inputs, and then the numbers of jobs. It answers each job with a line of
// JSON: an object with the `text` that the job gave or threw, and whether it `failed`. The command line goes through
// the pipe because Boost.Process does not quote every word rightly on Windows.
#include "common/workers.hpp"

#include <fmt/core.h>

#ifdef _WIN32
#include <winsock2.h>  // Boost.Process 1.74 takes it for granted.
#endif

#include <array>
#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/io.hpp>
#include <boost/process/pipe.hpp>
#include <chrono>
#include <condition_variable>
#include <future>
#include <iostream>
#include <list>
#include <optional>
#include <tumult/host.hpp>
#include <utility>

#include "common/system.hpp"

namespace tumult::tools {
namespace {

namespace process = boost::process;

/// Wakes a waiting thread. A ring that nobody is waiting for is kept for the next wait.
class Bell {
 public:
  void ring() {
    const std::lock_guard lock(mutex_);
    rung_ = true;
    ringing_.notify_one();
  }
  void wait(std::chrono::milliseconds longest) {
    std::unique_lock lock(mutex_);
    ringing_.wait_for(lock, longest, [this] { return rung_; });
    rung_ = false;
  }

 private:
  std::mutex mutex_;
  std::condition_variable ringing_;
  bool rung_ = false;
};

class WorkerProcess {
 public:
  /// `answered` rings whenever an answer comes, or the worker ends.
  WorkerProcess(const Arguments& arguments, const WorkerInput& input, Bell& answered)
      : answered_(answered),
        child_(boost::dll::program_location().string(), process::args("worker"), (process::std_in < orders_),
               (process::std_out > answers_), (process::std_err > stderr)) {
    send_texts(arguments.command_line());
    send_texts(input);
  }
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess() { terminate(); }

  void give(std::size_t job) {
    job_ = job;
    given_ = std::chrono::steady_clock::now();
    send(fmt::format("{}\n", job));
    std::promise<std::string> line;
    line_ = line.get_future();
    // No way of waiting on several pipes works on every system, so a thread waits on each.
    reading_ = std::async(std::launch::async, [this, line = std::move(line)]() mutable {
      line.set_value(read_line());
      answered_.ring();
    });
  }

  /// The job's answer, which is a failure if the worker died or has run out of time. Nothing while it is at work.
  std::optional<JobAnswer> collect(double timeout) {
    if (line_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) return answer_in(line_.get());
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - given_;
    if (alive() && timeout > 0 && taken.count() > timeout) {
      death_ = fmt::format("it did not finish in {} s", timeout);
      terminate();
    }
    return std::nullopt;
  }

  bool alive() const { return death_.empty(); }
  std::size_t job() const { return job_; }

 private:
  /// Their count, and then each after its length.
  void send_texts(const std::vector<std::string>& texts) {
    send(fmt::format("{}\n", texts.size()));
    for (const std::string& bytes : texts) send(join(std::to_string(bytes.size()), "\n", bytes));
  }

  /// A worker that has died is found out when its answer is read.
  void send(std::string_view bytes) try {
    constexpr std::size_t most_at_once = 1U << 20U;
    for (int sent = 1; sent > 0 && !bytes.empty(); bytes.remove_prefix(sent)) {
      sent = orders_.write(bytes.data(), static_cast<int>(std::min(bytes.size(), most_at_once)));
    }
  } catch (const process::process_error&) {
    return;
  }

  /// Empty if the worker ended before the line did.
  std::string read_line() try {
    std::string line;
    for (std::array<char, 65536> block; !line.ends_with('\n');) {
      const int count = answers_.read(block.data(), block.size());
      if (count <= 0) return {};
      line.append(block.data(), count);
    }
    return line;
  } catch (const process::process_error&) {
    return {};
  }

  JobAnswer answer_in(const std::string& line) {
    if (!line.empty()) {
      const Document answer(line);
      return {std::string(answer["text"].text()), answer["failed"].flag()};
    }
    if (alive()) {
      child_.wait();
      death_ = describe_exit(child_.native_exit_code());
    }
    return {death_, true};
  }

  void terminate() {
    std::error_code gone;
    if (child_.running(gone)) child_.terminate(gone);
  }

  Bell& answered_;
  process::pipe orders_;
  process::pipe answers_;
  process::child child_;
  std::future<std::string> line_;
  std::future<void> reading_;
  std::string death_;
  std::size_t job_ = 0;
  std::chrono::steady_clock::time_point given_;
};

}  // namespace

void run_jobs(const Arguments& arguments, const WorkerInput& input, const PoolOptions& pool,
              const std::vector<std::size_t>& jobs,
              const std::function<void(std::size_t, const JobAnswer&)>& finished) {
  catch_interrupts();
  ignore_broken_pipes();
  Bell answered;
  std::list<WorkerProcess> busy;
  for (auto next = jobs.begin(); next != jobs.end() || !busy.empty();) {
    while (next != jobs.end() && busy.size() < pool.workers)
      busy.emplace_back(arguments, input, answered).give(*next++);
    answered.wait(std::chrono::milliseconds(100));
    if (interrupted()) throw std::runtime_error("interrupted");
    for (auto worker = busy.begin(); worker != busy.end();) {
      const std::optional<JobAnswer> answer = worker->collect(pool.timeout);
      const std::size_t job = worker->job();
      const bool retired = answer && (!worker->alive() || next == jobs.end());
      if (answer && !retired) worker->give(*next++);
      worker = retired ? busy.erase(worker) : std::next(worker);
      if (answer) finished(job, *answer);
    }
  }
}

std::vector<std::string> receive_texts() {
  std::size_t number = 0;
  std::vector<std::string> texts(std::cin >> number ? number : 0);
  for (std::string& bytes : texts) {
    bytes.resize(std::cin >> number ? number : 0);
    std::cin.ignore().read(bytes.data(), std::ssize(bytes));
  }
  return texts;
}

ExitStatus serve_jobs(const Subcommand& subcommand, const Arguments& arguments) {
  std::FILE* const answers = take_standard_output();
  const WorkerInput input = receive_texts();
  std::size_t number = 0;
  for (Job job; std::cin >> number;) {
    Json answer;
    try {
      if (!job) job = subcommand.make_job(arguments, input);
      answer.field("text", job(number));
    } catch (const std::exception& error) {
      answer.field("text", error.what()).field("failed", true);
    }
    fmt::print(answers, "{{{}}}\n", answer.text());
    std::fflush(answers);
  }
  return done;
}

}  // namespace tumult::tools
