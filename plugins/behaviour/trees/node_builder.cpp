// Gives a node that is being built its ports, its scripts and its share of the agent's state.
#include <bit>

#include "tree.hpp"

namespace tumult::trees {

namespace {

/// What a port of this type wants, if the column is not that.
const char* mismatch(std::uint32_t port_type, const tumult_column& column) {
  const bool single = column.lanes == 1;
  switch (port_type) {
    case TUMULT_PORT_ANY: return nullptr;
    case TUMULT_PORT_BOOL:
    case TUMULT_PORT_NUMBER:
    case TUMULT_PORT_DURATION: return single && column.type < TUMULT_SYMBOL ? nullptr : "a number";
    case TUMULT_PORT_TEXT: return single && column.type == TUMULT_SYMBOL ? nullptr : "a text";
    case TUMULT_PORT_ID: return single && column.type == TUMULT_ID ? nullptr : "an id";
    case TUMULT_PORT_POSITION: return column.lanes == 3 && column.type == TUMULT_F32 ? nullptr : "a position";
    default: return "a literal";
  }
}

}  // namespace

ColumnShape shape_for(std::uint32_t port_type) {
  switch (port_type) {
    case TUMULT_PORT_BOOL: return {TUMULT_BOOL, 1};
    case TUMULT_PORT_TEXT: return {TUMULT_SYMBOL, 1};
    case TUMULT_PORT_ID: return {TUMULT_ID, 1};
    case TUMULT_PORT_POSITION: return {TUMULT_F32, 3};
    default: return {TUMULT_F32, 1};
  }
}

Bits StateLayout::bits(std::uint64_t highest) {
  const auto width = static_cast<std::uint32_t>(std::bit_width(highest));
  if (width == 0) return {};
  if (bits_taken + width > 64) {
    ++state_words;
    bits_taken = 0;
  }
  const std::uint32_t shift = std::exchange(bits_taken, bits_taken + width);
  return {~std::uint64_t{0} >> (64 - width) << shift, state_words - 1, shift};
}

MemoryRange StateLayout::memory(std::uint32_t size) {
  if (size == 0) return {};
  const std::uint32_t alignment = std::min(1U << std::countr_zero(size), 8U);
  const std::uint32_t offset = (memory_bytes + alignment - 1) / alignment * alignment;
  memory_bytes = offset + size;
  return {offset, size};
}

const std::string& ExpandedNode::label() const {
  const Attribute* name = element->find("name");
  if (name == nullptr && element->id == "SubTree") name = element->find("ID");
  return name != nullptr ? name->text : element->id;
}

NodeBuilder::NodeBuilder(BuildContext& context, StateLayout& layout, const ExpandedNode& expanded,
                         NodePosition position, TreeNode::Children children)
    : context_(context), layout_(layout), expanded_(expanded), position_(position), children_(std::move(children)) {
  for (const PortSpec& spec : expanded.type->ports) {
    BoundPort& port = position.tree.ports.emplace_back();
    bind(spec, port);
    port.raw.text = port.text.c_str();
    ports_.push_back(&port.raw);
  }
}

void NodeBuilder::error(const std::string& message) const {
  context_.errors.error(expanded_.element->place, join(backquoted(expanded_.element->id), " ", message));
}

MemoryRange NodeBuilder::memory(std::uint32_t size, std::vector<MemoryField> fields) {
  const MemoryRange range = layout_.memory(size);
  if (fields.empty() && size != 0) fields.push_back({.lanes = size});
  for (MemoryField& field : fields) field.offset += range.offset;
  memory_fields_ = std::move(fields);
  return range;
}

Port NodeBuilder::port(std::string_view name) const {
  return Port(*std::find_if(ports_.begin(), ports_.end(), [&](const auto* each) { return name == each->name; }));
}

const tumult_column* NodeBuilder::as_text(const PortSpec& spec, const std::string& variable, Place place) {
  const std::string name = join(tree().id, "/", std::to_string(index()), "/", spec.name);
  const tumult_column* text = context_.store.define(tree().id, name, TUMULT_SYMBOL, 1, {});
  const std::string source = join("'' .. ", variable);
  conversions_.push_back(Expressions(context_.setup).store(Source(source, place), vocabulary(spec.name, place), text));
  return text;
}

void NodeBuilder::bind(const PortSpec& spec, BoundPort& port) {
  const Attribute fallback{spec.name, spec.fallback != nullptr ? spec.fallback : "", expanded_.element->place};
  const Attribute* given = expanded_.element->find(spec.name);
  if (given == nullptr && spec.fallback == nullptr)
    error(join("needs the port ", backquoted(spec.name), ": ", spec.help));
  if (given == nullptr) given = &fallback;
  port.raw.name = spec.name;
  port.raw.place = given->place;
  if (spec.type == unbound_port) return;
  if (const auto name = linked_name(*given)) {
    const Variable variable = expanded_.scope->find(*name);
    if (!variable) {
      if (expanded_.scope->report_broken_link(*name, context_.errors, given->place)) return;
      return context_.errors.unknown(given->place, "variable", *name, expanded_.scope->names());
    }
    if (const tumult_column* column = variable.column) {
      const bool converts =
          spec.type == TUMULT_PORT_TEXT && spec.output == 0 && mismatch(TUMULT_PORT_NUMBER, *column) == nullptr;
      return bind_column(spec, *name, converts ? as_text(spec, *name, given->place) : column, port.raw);
    }
    given = variable.literal;
    port.raw.place = given->place;
  }
  port.text = given->text;
  if (!port.text.empty()) bind_literal(spec, port);
}

void NodeBuilder::bind_column(const PortSpec& spec, const std::string& variable, const tumult_column* column,
                              tumult_port& port) const {
  const auto refuse = [&](const std::string& why) {
    context_.errors.error(port.place,
                          join("the port ", backquoted(spec.name), " of ", backquoted(expanded_.element->id), why));
  };
  const std::string holds =
      join(", but ", backquoted(variable), " holds ", column->lanes != 1 ? std::to_string(column->lanes) + " of " : "",
           type_names[column->type]);
  if (const char* wanted = mismatch(spec.type, *column)) return refuse(join(" takes ", wanted, holds));
  if (spec.output != 0) {
    if ((column->flags & TUMULT_GUARDED) != 0)
      return refuse(join(" cannot write ", backquoted(variable), ": it is guarded"));
    const std::uint32_t written = shape_for(spec.type).type;
    if (spec.type != TUMULT_PORT_ANY && column->type != written) {
      return refuse(join(" writes ", type_names[written], holds));
    }
  }
  port.column = column;
  if ((context_.store.compile_flags & TUMULT_COMPILE_PRIVATE) == 0) {
    context_.setup.uses(column, spec.output != 0 ? TUMULT_WRITE : TUMULT_READ_OWN);
  }
}

void NodeBuilder::bind_literal(const PortSpec& spec, BoundPort& port) const {
  const auto refuse = [&](const char* wanted) {
    context_.errors.error(port.raw.place,
                          join("the port ", backquoted(spec.name), " of ", backquoted(expanded_.element->id), " takes ",
                               wanted, ", not ", backquoted(port.text)));
  };
  const std::optional<double> number = to_number(port.text);
  port.raw.number = number.value_or(0);
  if (spec.output != 0 || spec.type == TUMULT_PORT_ID || spec.type == TUMULT_PORT_POSITION) {
    refuse("a {variable} in braces");
  } else if (spec.type == TUMULT_PORT_BOOL) {
    if (!number || (*number != 0 && *number != 1)) refuse("true, false or a {variable}");
  } else if (spec.type == TUMULT_PORT_NUMBER) {
    if (!number) refuse("a number or a {variable}");
  } else if (spec.type == TUMULT_PORT_DURATION) {
    const Value seconds = context_.setup.check(Source(port.text, port.raw.place), {spec.name, "duration"});
    if (!seconds) context_.errors.count();
    port.raw.number = seconds.number();
  } else if (spec.type != script_port) {
    port.raw.symbol = static_cast<tumult_symbol>(context_.setup.intern(port.text));
  }
}

Symbol NodeBuilder::stream(std::string_view attribute) const {
  return symbol(join(std::to_string(static_cast<tumult_symbol>(position_.path)), attribute));
}

Vocabulary NodeBuilder::vocabulary(std::string_view attribute, Place place) const {
  Vocabulary names = expanded_.scope->vocabulary(context_.errors, place);
  names.stream_key = stream(attribute);
  return names;
}

Program NodeBuilder::compile(const Attribute& source, const Setup& runner, std::uint32_t flags) const {
  Vocabulary names = vocabulary(source.name, source.place);
  names.flags |= flags;
  Program program = Expressions(runner).script(Source(source.code(), source.place), names);
  if (!program) {
    context_.errors.count();
  } else if ((context_.store.compile_flags & TUMULT_COMPILE_PRIVATE) != 0) {
    for (const tumult_column* column : program.writes()) {
      if (Table(column->table) == context_.store.table) continue;
      error(join("cannot change ", backquoted(join(column->table->name, ".", column->name)), " in a rehearsal"));
    }
  }
  return program;
}

Program NodeBuilder::formula(const Attribute& source) const {
  Program program = compile(source, context_.setup);
  if (program && (program.type() == TUMULT_ANY_TYPE || program.raw()->lanes != 1)) {
    context_.errors.error(source.place, "this must end in a condition or a number");
  }
  return program;
}

Program NodeBuilder::script(std::string_view attribute, const Setup& runner) const {
  const Attribute* source = expanded_.element->find(attribute);
  return source != nullptr ? compile(*source, runner) : Program();
}

Program NodeBuilder::action(std::string_view attribute, const Setup& runner) const {
  const Attribute* source = expanded_.element->find(attribute);
  return source != nullptr ? compile(*source, runner, TUMULT_COMPILE_FOR_EFFECT) : Program();
}

Program NodeBuilder::condition(std::string_view attribute) const {
  const Attribute* source = expanded_.element->find(attribute);
  return source != nullptr ? formula(*source) : Program();
}

}  // namespace tumult::trees
