// The tree that a script is parsed into, before any name has a meaning.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <tumult/duration.hpp>
#include <vector>

namespace tumult::expressions {

inline constexpr std::size_t longest_source = 16384;
inline constexpr int deepest_nesting = 64;

enum class Form {
  number,
  text,
  name,
  sign,        ///< An operator, as a part of another node.
  member,      ///< object, name
  index,       ///< object, expression, and a second for a pair
  call,        ///< name, arguments...
  alias,       ///< name, name: an aggregate's table, and what its row is called
  prefix,      ///< sign, operand
  arithmetic,  ///< operand, sign, operand...; and so are the next three.
  comparison,
  conjunction,
  disjunction,
  choice,      ///< condition, then, otherwise
  assignment,  ///< target, sign, value
  postfix,     ///< Only while parsing.
};

struct SyntaxNode {
  Form form = Form::number;
  std::string_view text{};  ///< As typed, but for a text's quotes. It points into the source.
  double number = 0;
  std::optional<Duration> duration{};  ///< For a number with a unit.
  std::vector<SyntaxNode> parts{};
};

/// Whether a node is a name, or names joined by dots.
inline bool is_path(const SyntaxNode& node) {
  return node.form == Form::name || (node.form == Form::member && is_path(node.parts[0]));
}

/// Adds the parts of a condition that are joined by `and`, or else the whole.
inline void list_conjuncts(const SyntaxNode& node, std::vector<const SyntaxNode*>& conjuncts) {
  if (node.form != Form::conjunction) return conjuncts.push_back(&node);
  for (std::size_t part = 0; part < node.parts.size(); part += 2) list_conjuncts(node.parts[part], conjuncts);
}

/// What is wrong with a script. If `what` is set, `message` is a name that is no known `what`.
struct CompileError {
  std::string message;
  const char* what = nullptr;
  std::vector<std::string> known{};
};

/// The statements of a script. Throws a CompileError.
std::vector<SyntaxNode> parse(std::string_view source);

/// A piece of source as a message quotes it: on one line.
std::string excerpt(std::string_view source);

}  // namespace tumult::expressions
