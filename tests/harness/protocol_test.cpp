#include <doctest/doctest.h>

#include "base/depfile.hpp"
#include "base/user_error.hpp"
#include "harness/flags/flag_values.hpp"
#include "harness/flags/unknown_name.hpp"

using namespace kstudy;
using Names = std::vector<std::string>;

TEST_CASE("a shape is sizes joined by x, and nothing else") {
  CHECK(parse_shape("1000x37") == Shape{1000, 37});
  CHECK(parse_shape("0") == Shape{0});
  for (const char* bad :
       {"x", "3x", "x3", "-1x3", "3.5", "1e3", "3 x 4", "99999999999x99999999999"}) {
    CHECK_THROWS_AS(parse_shape(bad), UserError);
  }
}

TEST_CASE("shards count from 1") {
  CHECK(parse_shard("4/4").index == 4);
  for (const char* bad : {"0/4", "5/4", "1/0", "1", "/", "a/b"}) {
    CHECK_THROWS_AS(parse_shard(bad), UserError);
  }
}

TEST_CASE("an unknown name gets the nearest, or all the choices") {
  const Names known{"naive", "shuffle", "shuffle_2d"};
  CHECK(unknown_name("variant", "niave", known) ==
        "unknown variant 'niave'; did you mean 'naive'?");
  CHECK(unknown_name("variant", "xyz", known) ==
        "unknown variant 'xyz'; the choices are naive, shuffle, shuffle_2d");
}

TEST_CASE("a depfile's escapes and line breaks are undone") {
  CHECK(parse_depfile("my\\ out.so : a.hip \\\n /x/my\\ file.h /x/$$\\#.h\n") ==
        Names{"a.hip", "/x/my file.h", "/x/$#.h"});
}
