// Writing a file so that a failure leaves the old one whole.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>

namespace kstudy {

// Throws UserError if write_atomically() could not write there. Changes nothing.
void require_writable(const std::filesystem::path& file);

// Replaces the file, or the one that it links to, and keeps its mode. A device or a pipe, such as
// /dev/stdout, is written directly. Throws UserError.
void write_atomically(const std::filesystem::path& file, std::span<const std::string_view> pieces);
void write_atomically(const std::filesystem::path& file, std::string_view text);

}  // namespace kstudy
