// The command `tables.why_not`, which says what keeps a rule from acting.
#pragma once

#include <map>
#include <tumult/services/expressions.hpp>

namespace tumult::tables {

struct RuleCondition {
  Value source;
  Vocabulary names;
};

using RuleConditions = std::map<std::string_view, RuleCondition>;

void add_why_not(const Setup& setup, const RuleConditions& rules);

}  // namespace tumult::tables
