// A leaf that asks someone else to act, and runs until it is answered.
#pragma once

#include "agents.hpp"

namespace trees {

class Request : public Node {
 public:
  bool awaits_answer(const Agents& agents, Row row) const { return agents.cells(running_).get(row) == asked; }
  void answer(const Agents& agents, Row row, bool success) const {
    if (awaits_answer(agents, row)) agents.cells(running_).set(row, success ? succeeded : failed);
  }

 protected:
  explicit Request(Site& site) : index_(site.index()) { running_ = site.bits(failed); }

  virtual void ask(const Run& run, Row row) const = 0;
  virtual void withdraw(const Run& /*run*/, Row /*row*/) const {}

 private:
  enum : std::uint64_t { idle, asked, succeeded, failed };

  void on_tick(const Run& run, Rows rows, const Exits& exits) const final {
    const Cells progress = run.cells(running_);
    for (const Row row : rows) {
      const std::uint64_t stage = progress.get(row);
      if (stage == idle) ask(run, row);
      progress.set(row, stage <= asked ? asked : idle);
      if (stage <= asked) {
        exits.running.push(row);
      } else {
        (stage == succeeded ? exits.success : exits.failure).push(row);
        run.remember(row, index_, stage == succeeded ? Ending::success : Ending::failure);
      }
    }
  }

  void on_halt(const Run& run, Rows rows) const final {
    for (const Row row : rows) {
      if (run.cells(running_).get(row) == asked) withdraw(run, row);
      run.remember(row, index_, Ending::halted);
    }
  }

  std::uint32_t index_;
};

}  // namespace trees
