// What a launch can look up by name in its Arguments.
#pragma once

#include <kstudy/launch.hpp>
#include <kstudy/study.hpp>

#include <map>
#include <string>
#include <vector>

namespace kstudy::detail {

struct Names {
  Names(const Case& problem, const std::vector<Operand>& operands,
        const std::vector<Array>& inputs);

  struct Value {
    std::string text;
    std::vector<std::int64_t> integers;
  };
  std::map<std::string, Value, std::less<>> params;
  const std::vector<Operand>& operands;
  const std::vector<Array>& inputs;
};

}  // namespace kstudy::detail
