// How the many combinations of --tune fit on a page.
#pragma once

#include <string>

#include "reports/document.hpp"
#include "reports/ranking.hpp"

namespace kstudy {

// The variant's name, which for a combination is that of the variant that was tuned.
const std::string& family_of(const Result& result);

bool is_ruled_out(const Result& result);

// One line for all the combinations that were ruled out; "" if none was.
std::string ruled_out_line(const RankedStudy& study);

// Takes a table with a row for each of ranked.standings and the variant in its second column. Gives
// each macro a column, and keeps the best ten of each variant's combinations.
Table with_macro_columns(const Table& table, const RankedCase& ranked);

}  // namespace kstudy
