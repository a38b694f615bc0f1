#include "harness/protocol/messages.hpp"

#include <sys/socket.h>

#include <boost/mp11/algorithm.hpp>
#include <cerrno>
#include <nlohmann/json.hpp>

#include "reports/json.hpp"

namespace kstudy {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VariantListing, name, description, role, configuration_of,
                                   macros)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StudyListing, name, description, baseline, dtypes, ops, values,
                                   variants, params, from_files)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, study, problem, variants, from_file, timed, counted,
                                   sampled, only_failures, only_ranked, saved)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Catalog, studies)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan, environment, baselines, jobs, warnings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Launching, variant)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Warning, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Refusal, text)

bool send_message(int socket, const Message& message) {
  nlohmann::json json{{"type", message.index()}};
  std::visit(
      [&]<class Body>(const Body& body) {
        if constexpr (!std::is_empty_v<Body>) json["body"] = body;
      },
      message);
  const std::string line =
      json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t sent = ::send(socket, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) rest.remove_prefix(sent);
  }
  return true;
}

Message parse_message(const std::string& line) {
  const nlohmann::json json = nlohmann::json::parse(line);
  return boost::mp11::mp_with_index<std::variant_size_v<Message>>(
      json.at("type").get<std::size_t>(), [&](auto index) -> Message {
        std::variant_alternative_t<index, Message> body;
        if constexpr (!std::is_empty_v<decltype(body)>) json.at("body").get_to(body);
        return body;
      });
}

std::string tuned_name(const std::string& variant, const Macros& macros) {
  std::string label;
  for (const auto& [name, value] : macros) label.append(",").append(name).append("=").append(value);
  return variant + "[" + label.substr(1) + "]";
}

Result result_for(const Job& job, const VariantListing& variant) {
  return {.study = job.study,
          .variant = variant.name,
          .configuration_of = variant.configuration_of,
          .macros = variant.macros,
          .role = variant.role,
          .description = variant.description,
          .problem = job.problem};
}

}  // namespace kstudy
