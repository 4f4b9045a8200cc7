// How a failed call reaches C++.
#ifndef BREVET_ERROR_HPP
#define BREVET_ERROR_HPP

#include "../brevet.h"

#include <stdexcept>
#include <string>

namespace brevet {

// What every failed call throws. `what()` has a line for each problem.
class Error : public std::runtime_error {
public:
  explicit Error(const brevet_error &error)
      : std::runtime_error(error.message), status(error.status), pack(error.pack), file(error.file), line(error.line) {}

  brevet_status status;
  // Where the first problem is; empty and 0 if it is in no pack.
  std::string pack;
  std::string file;
  uint32_t line;
};

// Throws unless a function of brevet.h has succeeded.
inline void throw_if_failed(brevet_status status) {
  if (status != BREVET_OK) {
    brevet_error error = *brevet_last_error();
    error.status = status;
    throw Error(error);
  }
}

namespace detail {

[[noreturn]] inline void refuse(const std::string &message) {
  throw Error(brevet_error{BREVET_ERROR_USAGE, 0, message.c_str(), "", ""});
}

} // namespace detail
} // namespace brevet

#endif
