# Static, so that a worker links only the JSON. -O1 keeps the first build short.
reports_lib = static_library('reports',
  files(
    'case_table.cpp',
    'change.cpp',
    'compare.cpp',
    'document.cpp',
    'explain.cpp',
    'exports.cpp',
    'files.cpp',
    'json_read.cpp',
    'json_write.cpp',
    'merge.cpp',
    'ranking.cpp',
    'table.cpp',
    'verdicts.cpp',
    'wording.cpp',
  ),
  include_directories: includes,
  dependencies: [fmt_dep, json_dep],
  override_options: ['optimization=1'],
)

reports_dep = declare_dependency(
  link_with: reports_lib,
  include_directories: includes,
  dependencies: [fmt_dep, json_dep],
)
