#pragma once

#include <span>
#include <string>
#include <string_view>

namespace kstudy {

// "unknown variant 'niave'; did you mean 'naive'?", or the choices if none is near.
std::string unknown_name(std::string_view kind, std::string_view name,
                         std::span<const std::string> known);

// Throws that as a UserError unless `name` is known.
void require_known(std::string_view kind, std::string_view name,
                   std::span<const std::string> known);

}  // namespace kstudy
