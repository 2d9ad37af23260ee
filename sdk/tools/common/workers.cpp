// A worker reads its command line and its inputs, and then the numbers of jobs. It answers each job with a line of
// JSON: an object with the `text` that the job gave or threw, and whether it `failed`. The command line goes through
// the pipe because Boost.Process does not quote every word rightly on Windows.
#include "common/workers.hpp"

#include <fmt/core.h>

#include <boost/asio/read_until.hpp>
#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/process/args.hpp>
#include <boost/process/async_pipe.hpp>
#include <boost/process/child.hpp>
#include <boost/process/io.hpp>
#include <chrono>
#include <iostream>
#include <list>
#include <optional>
#include <tumult/host.hpp>
#include <utility>

#include "common/system.hpp"

namespace tumult::tools {
namespace {

namespace process = boost::process;

class WorkerProcess {
 public:
  WorkerProcess(boost::asio::io_context& events, const Arguments& arguments, const WorkerInput& input)
      : answers_(events) {
    child_ = process::child(boost::dll::program_location().string(), process::args("worker"),
                            (process::std_in < orders_), (process::std_out > answers_));
    send_texts(arguments.command_line());
    send_texts(input);
  }

  void give(std::size_t job) {
    job_ = job;
    given_ = std::chrono::steady_clock::now();
    send(fmt::format("{}\n", job));
    boost::asio::async_read_until(answers_, boost::asio::dynamic_buffer(line_), '\n',
                                  [this](boost::system::error_code error, std::size_t) { take_answer(!error); });
  }

  /// The job's answer, which is a failure if the worker died or has run out of time. Nothing while it is at work.
  std::optional<JobAnswer> collect(double timeout) {
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - given_;
    if (!answer_ && alive() && timeout > 0 && taken.count() > timeout) {
      death_ = fmt::format("it did not finish in {} s", timeout);
      std::error_code gone;
      child_.terminate(gone);
    }
    return std::exchange(answer_, std::nullopt);
  }

  bool alive() const { return death_.empty(); }
  std::size_t job() const { return job_; }

 private:
  /// Their count, and then each after its length.
  void send_texts(const std::vector<std::string>& texts) {
    send(fmt::format("{}\n", texts.size()));
    for (const std::string& bytes : texts) send(join(std::to_string(bytes.size()), "\n", bytes));
  }

  void send(std::string_view bytes) try {
    constexpr std::size_t most_at_once = 1U << 20U;
    while (!bytes.empty()) bytes.remove_prefix(orders_.write(bytes.data(), std::min(bytes.size(), most_at_once)));
  } catch (const process::process_error&) {
    // A worker that has died is found out when its answer is read.
  }

  void take_answer(bool whole) {
    if (whole) {
      const Document answer(std::exchange(line_, {}));
      answer_ = {std::string(answer["text"].text()), answer["failed"].flag()};
      return;
    }
    if (alive()) {
      child_.wait();
      death_ = describe_exit(child_.native_exit_code());
    }
    answer_ = {death_, true};
  }

  process::pipe orders_;
  process::async_pipe answers_;
  process::child child_;  // Destroying it ends the process.
  std::string line_;
  std::string death_;
  std::optional<JobAnswer> answer_;
  std::size_t job_ = 0;
  std::chrono::steady_clock::time_point given_;
};

}  // namespace

void run_jobs(const Arguments& arguments, const WorkerInput& input, const PoolOptions& pool,
              const std::vector<std::size_t>& jobs,
              const std::function<void(std::size_t, const JobAnswer&)>& finished) {
  catch_interrupts();
  ignore_broken_pipes();
  boost::asio::io_context events;
  std::list<WorkerProcess> busy;
  for (auto next = jobs.begin(); next != jobs.end() || !busy.empty();) {
    while (next != jobs.end() && busy.size() < pool.workers) busy.emplace_back(events, arguments, input).give(*next++);
    events.restart();
    events.run_one_for(std::chrono::milliseconds(100));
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
