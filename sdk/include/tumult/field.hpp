// Declarations of settings, parameters and records. plugin.h gives the grammar of their types.
#pragma once

#include <tumult/plugin.h>

#include <string>
#include <vector>

namespace tumult {

/// Values of `Field::fallback` other than a default.
inline constexpr const char* required = nullptr;
inline constexpr const char* optional = "";

struct Field {
  const char* name = "";
  const char* type = "any";
  const char* help = "";
  const char* fallback = required;  ///< The default, as YAML.
  std::vector<Field> fields{};      ///< The keys of the "object" in `type`.
};

/// Fields as the C ABI takes them.
class RawFields {
 public:
  explicit RawFields(const std::vector<Field>& fields) {
    children_.reserve(fields.size());
    for (const Field& field : fields) {
      const RawFields& inner = children_.emplace_back(field.fields);
      raw_.push_back({field.name, field.type, field.help, field.fallback, inner.data(), inner.size()});
    }
  }
  RawFields(const RawFields&) = delete;
  RawFields(RawFields&&) = default;
  RawFields& operator=(const RawFields&) = delete;
  RawFields& operator=(RawFields&&) = default;
  ~RawFields() = default;

  const tumult_field* data() const { return raw_.data(); }
  std::size_t size() const { return raw_.size(); }

 private:
  std::vector<tumult_field> raw_;
  std::vector<RawFields> children_;
};

}  // namespace tumult
