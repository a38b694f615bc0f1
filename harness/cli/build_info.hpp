#pragma once

namespace kstudy {

extern const char* const project_version;
extern const char* const build_commit;

}  // namespace kstudy
