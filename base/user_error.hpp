#pragma once

#include <stdexcept>

namespace kstudy {

// Bad arguments, bad input or a back end that cannot start: one line, and exit status 2.
struct UserError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace kstudy
