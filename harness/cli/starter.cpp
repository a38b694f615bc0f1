#include "harness/cli/starter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <set>

#include "base/input.hpp"
#include "base/user_error.hpp"
#include "harness/arrays/array_files.hpp"
#include "harness/cli/installation.hpp"
#include "reports/wording.hpp"

namespace kstudy {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

std::string replaced(const std::string& text, const std::string& pattern, const std::string& by) {
  return std::regex_replace(text, std::regex(pattern), by);
}

std::string type_of(const Dtype& dtype) {
  static const std::map<std::string_view, const char*> types{{"bool", "bool"},
                                                             {"f16", "__half"},
                                                             {"bf16", "kstudy::bfloat16"},
                                                             {"f32", "float"},
                                                             {"f64", "double"},
                                                             {"c64", "kstudy::Complex<float>"},
                                                             {"c128", "kstudy::Complex<double>"}};
  if (types.contains(dtype.name)) return types.at(dtype.name);
  return fmt::format("std::{}int{}_t", dtype.kind == 'u' ? "u" : "", 8 * dtype.size);
}

std::string string_literal(const std::string& text) {
  std::string literal = "\"";
  for (const unsigned char c : text) {
    const bool is_plain = c >= ' ' && c < 0x7f && c != '"' && c != '\\' && c != '?';
    literal += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("\\{:03o}", c);
  }
  return literal + '"';
}

// The kernel's parameters, and what the launch passes for them.
struct Signature {
  Words parameters;
  Words arguments;
  std::set<std::string> taken;

  // The prefix keeps an array's name clear of keywords and of the starter's own names.
  std::string add(const StoredArray& array, const std::string& role) {
    std::string variable = role + "_" + replaced(array.name, "[^A-Za-z0-9]+", "_");
    while (!taken.insert(variable).second) variable += "2";
    const std::string type = type_of(*array.dtype);
    const bool is_scalar = role == "in" && array.shape.empty();
    parameters.push_back(fmt::format(
        "    {} {},  // {}", is_scalar ? type : (role == "in" ? "const " : "") + type + "*",
        variable, array.shape.empty() ? "one element" : shape_text(array.shape)));
    arguments.push_back(fmt::format("      p.{}<{}>({}),",
                                    is_scalar      ? "scalar"
                                    : role == "in" ? "input"
                                                   : "output",
                                    type, string_literal(array.name)));
    return variable;
  }
};

}  // namespace

std::string variant_starter(const StudyListing& study, const std::string& name, const Words& with) {
  const std::string registration =
      fmt::format(R"((KSTUDY_VARIANT\(\s*{}\s*,\s*){}\b)", study.name, study.baseline);
  for (const fs::path file : with) {
    const std::string text = read_text(file);
    if (!std::regex_search(text, std::regex(registration))) continue;
    // The copy lies in another folder than the headers beside the original.
    std::string moved;
    for (const std::string_view view : lines_of(text)) {
      const std::string line(view);
      std::smatch header;
      const bool is_beside =
          std::regex_search(line, header, std::regex(R"re(^(\s*#\s*include\s*")([^"]+))re")) &&
          fs::exists(file.parent_path() / header.str(2));
      moved += is_beside ? header.str(1) + (file.parent_path() / header.str(2)).string() +
                               header.suffix().str()
                         : line;
      moved += '\n';
    }
    return replaced(moved, registration, "$01" + name);
  }
  const fs::path built_in = variants_folder() / study.name / (study.baseline + ".hip");
  if (fs::exists(built_in)) return replaced(read_text(built_in), registration, "$01" + name);
  throw UserError(fmt::format("new copies {}, the baseline of {}; add its file with --with",
                              study.baseline, study.name));
}

std::string arrays_starter(const std::string& name, const NewOptions& options) {
  const std::vector<StoredArray> inputs = list_arrays(options.inputs);
  const std::vector<StoredArray> outputs = list_arrays(options.expected);
  Signature signature;
  for (const StoredArray& input : inputs) {
    if (std::ranges::count(outputs, input.name, &StoredArray::name) == 0)
      signature.add(input, "in");
  }
  Words variables;
  for (const StoredArray& output : outputs) {
    const bool in_place = std::ranges::count(inputs, output.name, &StoredArray::name) > 0;
    variables.push_back(signature.add(output, in_place ? "inout" : "out"));
  }
  return fmt::format(fmt::runtime(read_text(variants_folder() / "starters/arrays.hip.in")),
                     fmt::arg("name", name),
                     fmt::arg("parameters", joined(signature.parameters, "\n")),
                     fmt::arg("arguments", joined(signature.arguments, "\n")),
                     fmt::arg("output", variables.front()),
                     fmt::arg("output_type", type_of(*outputs.front().dtype)),
                     fmt::arg("output_name", string_literal(outputs.front().name)));
}

std::map<std::string, std::string> study_starter(const std::string& name) {
  std::map<std::string, std::string> files;
  for (const std::string file : {"starter.hpp", "study.cpp", "naive.hip"}) {
    files[replaced(file, "starter", name)] =
        replaced(read_text(variants_folder() / "starters/study" / file), "starter", name);
  }
  return files;
}

std::string in_cuda(const std::string& text) {
  std::string cuda = replaced(text, R"(HIP_SYMBOL\((\w+)\))", "$1");
  cuda = replaced(cuda, R"(\bhip([A-Z]))", "cuda$1");
  return std::regex_replace(cuda, std::regex("#include"), "#include <cuda_runtime.h>\n#include",
                            std::regex_constants::format_first_only);
}

}  // namespace kstudy
