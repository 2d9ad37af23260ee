// Contains faults. A step that finds a bad value marks its statement for the rows that use it, and goes on. Later steps
// of that statement may compute nonsense for those rows, but none may store it or pass it to a plugin.
#include <algorithm>
#include <tumult/call.hpp>

#include "machine.hpp"
#include "steps.hpp"
#include "syntax.hpp"

namespace tumult::expressions {
namespace {

bool counts_for_row(const Frame& frame, const Step& step, Row index) {
  for (int at = step.guard; at != unguarded; at = frame.code.guards[at].outer) {
    const Guard& guard = frame.code.guards[at];
    if (frame.at<Flag>(guard.condition, index) != guard.wanted) return false;
  }
  return frame.fault_of(step.statement, index) == Fault::none;
}

}  // namespace

const char* describe(Fault fault) {
  if (fault == Fault::zero_divisor) return "divides by zero";
  if (fault == Fault::long_text) return "makes a text of more than 4096 bytes";
  if (fault == Fault::unanswered) return "calls a function of the game's that has no `default`, and no game answers";
  return "gives a result that is too large or is not a number";
}

bool Frame::counts(const Step& step, Row index) const {
  if (!step.uniform) return counts_for_row(*this, step, index);
  for (Row any = 0; any < count; ++any) {
    if (counts_for_row(*this, step, any)) return true;
  }
  return false;
}

Fault Frame::fault_of(std::uint32_t statement, Row index) const {
  if (!faulted || statement >= memory->block_faults.size()) return Fault::none;
  const std::vector<Fault>& rows = memory->block_faults[statement];
  return rows.empty() ? Fault::none : rows[index];
}

void Frame::fault(const Step& step, Row index, Fault reason) {
  if (memory == nullptr) throw CompileError{join("it ", describe(reason))};  // A constant is being worked out.
  std::vector<std::vector<Fault>>& statements = memory->block_faults;
  for (Row row = index, end = step.uniform ? count : index + 1; row < end; ++row) {
    if (!counts_for_row(*this, step, row)) continue;
    if (!faulted) {
      for (std::vector<Fault>& rows : statements) rows.clear();
    }
    faulted = true;
    if (statements.size() <= step.statement) statements.resize(step.statement + 1);
    statements[step.statement].resize(count);
    statements[step.statement][row] = reason;
  }
}

std::span<const tumult_fault> Frame::report_faults() const {
  if (!faulted) return {};
  const SourceInfo& source = *code.source;
  const Table table(code.table != source.stand_in ? code.table : nullptr);
  std::vector<tumult_fault>& found = memory->run_faults;
  const std::size_t before = found.size();
  std::pair<Fault, std::string> worded{};
  for (Row index = 0; index < count; ++index) {
    // The earliest statement's fault is never an inherited one.
    Fault first = Fault::none;
    for (std::uint32_t statement = 0; first == Fault::none && statement < memory->block_faults.size(); ++statement) {
      first = fault_of(statement, index);
    }
    if (first == Fault::none) continue;
    found.push_back({offset + index, row(index)});
    if (!source.reports_faults) continue;
    const Id id = table ? table.id(row(index)) : Id::none;
    if (worded.first != first) worded = {first, join(source.excerpt, " ", describe(first))};
    Call(context.call).fault(source.place, table, id, worded.second);
  }
  return std::span(found).subspan(before);
}

void Frame::fail(std::string_view reason) const {
  throw Error(code.source->place, join(code.source->excerpt, " ", reason));
}

void inherit_faults_step(const Step& step, Frame& frame) {
  for (Row index = 0; frame.faulted && index < frame.count; ++index) {
    if (frame.fault_of(step.detail, index) != Fault::none) frame.fault(step, index, Fault::inherited);
  }
}

void skipped_step(const Step& step, Frame& frame) {
  Flag* const out = frame.out<Flag>(step.out);
  std::fill_n(out, frame.size(step), Flag{0});
  for (Row index = 0; frame.faulted && index < frame.size(step); ++index) {
    out[index] = frame.fault_of(step.detail, index) != Fault::none;
  }
}

}  // namespace tumult::expressions
