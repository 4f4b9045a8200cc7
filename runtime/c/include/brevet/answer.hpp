// A value with its own copy of what it points at.
#ifndef BREVET_ANSWER_HPP
#define BREVET_ANSWER_HPP

#include "value.hpp"

#include <forward_list>
#include <memory>
#include <utility>

namespace brevet {

// What `Host::answer` returns: anything that makes a `Value`, or a vector of such. The library reads it after the
// callback's locals are gone, so a text, a list or a table is copied. Nothing else allocates.
class Answer {
public:
  Answer() = default;
  template <class T, typename std::enable_if<std::is_convertible<const T &, Value>::value, int>::type = 0>
  Answer(const T &value) : value_(keep(Value(value).raw())) {}
  template <class T>
  Answer(const std::vector<T> &items) : Answer(Value::list(std::vector<Value>(items.begin(), items.end()))) {}

  const Value &value() const { return value_; }
  bool has_copies() const { return copies_ != nullptr; }

private:
  struct Copies {
    std::forward_list<std::string> texts;
    std::forward_list<std::vector<brevet_value>> lists;
  };

  Copies &copies() {
    if (!copies_) copies_.reset(new Copies);
    return *copies_;
  }

  brevet_value keep(const brevet_value &value) { return value.kind <= BREVET_NUMBER ? value : copy(value); }

  // A null pointer is left for the library to refuse.
  brevet_value copy(brevet_value value) {
    if ((value.kind == BREVET_TEXT || value.kind == BREVET_TYPE) && value.as.text) {
      copies().texts.emplace_front(value.as.text, value.count);
      value.as.text = copies().texts.front().c_str();
    } else if ((value.kind == BREVET_LIST || value.kind == BREVET_TABLE) && value.as.items) {
      const size_t count = static_cast<size_t>(value.count) * (value.kind == BREVET_TABLE ? 2 : 1);
      copies().lists.emplace_front(value.as.items, value.as.items + count);
      std::vector<brevet_value> &items = copies().lists.front();
      for (brevet_value &item : items) item = keep(item);
      value.as.items = items.data();
    }
    return value;
  }

  std::unique_ptr<Copies> copies_;
  Value value_;
};

} // namespace brevet

#endif
