// Ids and values: what passes between a game and its scripts.
#ifndef BREVET_VALUE_HPP
#define BREVET_VALUE_HPP

#include "error.hpp"

#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <string>
#include <type_traits>
#include <vector>

namespace brevet {

// Each is a type of its own, so that none passes for a number or for another. `UnitId()` is no unit.
enum class UnitId : brevet_unit_id {};
enum class HouseId : brevet_house_id {};
enum class EventId : brevet_word {};
enum class QueryId : brevet_word {};
enum class CommandId : brevet_word {};
enum class StatId : brevet_word {};
enum class StatusId : brevet_word {};

// A parameter that takes either kind of string.
class Text {
public:
  Text(const char *text = nullptr) : text_(text) {}
  Text(const std::string &text) : text_(text.c_str()) {
    if (strlen(text_) != text.size()) detail::refuse("a string has a zero byte inside it");
  }
  operator const char *() const { return text_; }

private:
  const char *text_;
};

class Owned;
class Values;

// A field, an argument or a part of a report. Like a string_view, it only points at a text, a list or a table.
// To read it as what it is not throws.
class Value {
public:
  class Iterator;

  Value() : raw_(brevet_nil()) {}
  Value(std::nullptr_t) : Value() {}
  Value(const brevet_value &raw) : raw_(raw) {}
  template <class T, typename std::enable_if<std::is_arithmetic<T>::value, int>::type = 0>
  Value(T plain)
      : raw_(std::is_same<T, bool>::value ? brevet_bool(plain != T()) : brevet_number(static_cast<double>(plain))) {}
  Value(UnitId unit) : raw_(brevet_unit(static_cast<brevet_unit_id>(unit))) {}
  Value(HouseId house) : raw_(brevet_house(static_cast<brevet_house_id>(house))) {}
  Value(const char *text) : raw_(brevet_text(text)) {}
  Value(const std::string &text) : raw_(brevet_text(text.c_str())) { raw_.count = static_cast<uint32_t>(text.size()); }
  // It would point at what is about to be freed. Keep the result as an `Owned`.
  Value(Owned &&) = delete;

  static Value type(Text id) { return brevet_type(id); }
  static Value list(Values items);
  static Value table(Values keys_and_values);

  const brevet_value &raw() const { return raw_; }
  brevet_kind kind() const { return raw_.kind; }
  bool is_nil() const { return raw_.kind == BREVET_NIL; }

  bool flag() const { return as(BREVET_BOOL).flag != 0; }
  double number() const { return as(BREVET_NUMBER).number; }
  // Cut toward zero.
  int64_t whole() const {
    if (!(number() > -9e18 && number() < 9e18)) detail::refuse("a number is too large to be whole");
    return static_cast<int64_t>(number());
  }
  // Nil is no unit.
  UnitId unit() const { return is_nil() ? UnitId() : static_cast<UnitId>(as(BREVET_UNIT).id); }
  HouseId house() const { return static_cast<HouseId>(as(BREVET_HOUSE).id); }
  // A text, or a type's id.
  std::string text() const {
    return std::string(kind() == BREVET_TYPE ? raw_.as.text : as(BREVET_TEXT).text, raw_.count);
  }

  // The items of a list or the pairs of a table. Nil has none.
  size_t size() const {
    if (!is_nil() && kind() != BREVET_TABLE) as(BREVET_LIST);
    return is_nil() ? 0 : raw_.count;
  }
  // An item or a pair's value, from 0; nil past the end.
  Value operator[](size_t index) const {
    return index < size() ? Value(raw_.as.items[kind() == BREVET_TABLE ? 2 * index + 1 : index]) : Value();
  }
  Value key(size_t index) const { return index < size() ? Value(as(BREVET_TABLE).items[2 * index]) : Value(); }
  // A table's value under a key, or nil.
  Value get(Text name) const { return brevet_get(raw_, name); }
  Iterator begin() const;
  Iterator end() const;

protected:
  brevet_value raw_;

private:
  const brevet_payload &as(brevet_kind wanted) const {
    if (raw_.kind != wanted) refuse_as(wanted);
    return raw_.as;
  }
  [[noreturn]] void refuse_as(brevet_kind wanted) const {
    static const char *const names[] = {"nil",     "a boolean", "a number", "a text", "a unit",
                                        "a house", "a type",    "a list",   "a table"};
    const char *found = kind() <= BREVET_TABLE ? names[kind()] : "no value";
    detail::refuse(std::string("expected ") + names[wanted] + ", found " + found);
  }
};

static_assert(sizeof(Value) == sizeof(brevet_value) && std::is_standard_layout<Value>::value,
              "an array of values is handed to the library as it is");

class Value::Iterator {
public:
  using iterator_category = std::input_iterator_tag;
  using value_type = Value;
  using difference_type = std::ptrdiff_t;
  using pointer = void;
  using reference = Value;

  Iterator(Value whole, size_t index) : whole_(whole), index_(index) {}
  Value operator*() const { return whole_[index_]; }
  Iterator &operator++() {
    index_++;
    return *this;
  }
  Iterator operator++(int) { return Iterator(whole_, index_++); }
  bool operator==(const Iterator &other) const { return index_ == other.index_; }
  bool operator!=(const Iterator &other) const { return index_ != other.index_; }

private:
  Value whole_;
  size_t index_;
};

inline Value::Iterator Value::begin() const { return Iterator(*this, 0); }
inline Value::Iterator Value::end() const { return Iterator(*this, size()); }

// A parameter that takes values in braces, in an array or in a vector, and copies none.
class Values {
public:
  Values() : first_(nullptr), size_(0) {}
  Values(std::initializer_list<Value> values) : Values(values.begin(), values.size()) {}
  template <size_t N> Values(const Value (&values)[N]) : Values(values, N) {}
  Values(const std::vector<Value> &values) : Values(values.data(), values.size()) {}
  explicit Values(const Value *first, size_t size) : first_(first), size_(size) {}

  const brevet_value *raw() const { return reinterpret_cast<const brevet_value *>(first_); }
  size_t size() const { return size_; }

private:
  const Value *first_;
  size_t size_;
};

inline Value Value::list(Values items) { return brevet_list(items.raw(), static_cast<uint32_t>(items.size())); }

inline Value Value::table(Values keys_and_values) {
  if (keys_and_values.size() % 2 != 0) detail::refuse("a table's last key has no value");
  return brevet_table(keys_and_values.raw(), static_cast<uint32_t>(keys_and_values.size() / 2));
}

// A value that the library has given you. Its parts last as long as it does, even past the match.
class Owned : public Value {
public:
  Owned() = default;
  Owned(Owned &&other) noexcept : Value(other.raw_) { other.raw_ = brevet_nil(); }
  Owned &operator=(Owned &&other) noexcept {
    const brevet_value taken = other.raw_;
    other.raw_ = brevet_nil();
    *receive() = taken;
    return *this;
  }
  ~Owned() { brevet_value_free(&raw_); }

  // Frees what it holds, and gives the place for a function of brevet.h to write to.
  brevet_value *receive() noexcept {
    brevet_value_free(&raw_);
    raw_ = brevet_nil();
    return &raw_;
  }
};

// Why something happens. It can be copied and saved as plain bytes.
struct Cause : brevet_cause {
  Cause(const char *cause_name = "") : brevet_cause(brevet_cause_of(cause_name)) {}
  Cause(const brevet_cause &cause) : brevet_cause(cause) {}
  Cause then(Text next_name) const { return brevet_cause_then(*this, next_name); }
};

} // namespace brevet

#endif
