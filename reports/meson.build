# Two static libraries, so that a worker links only the first. Each is one translation unit at -O1:
# file by file, parsing the same headers again takes most of the time.
quick_to_build = ['optimization=1', 'unity=on', 'unity_size=100']

report_json_lib = static_library('report-json',
  files('json_read.cpp', 'json_write.cpp', 'ranking.cpp'),
  include_directories: includes,
  dependencies: [fmt_dep, json_dep],
  override_options: quick_to_build,
)

renderers_lib = static_library('renderers',
  files(
    'bottlenecks.cpp',
    'case_table.cpp',
    'change.cpp',
    'compare.cpp',
    'document.cpp',
    'explain.cpp',
    'exports.cpp',
    'html/answer.cpp',
    'html/bar_chart.cpp',
    'html/counters.cpp',
    'html/markup.cpp',
    'html/page.cpp',
    'html/size_chart.cpp',
    'html/source_view.cpp',
    'html/study_section.cpp',
    'html/verdict_matrix.cpp',
    'junit.cpp',
    'merge.cpp',
    'table.cpp',
    'tuning.cpp',
    'verdicts.cpp',
    'wording.cpp',
  ),
  include_directories: includes,
  dependencies: [fmt_dep, json_dep],
  override_options: quick_to_build,
)

reports_dep = declare_dependency(
  link_with: [renderers_lib, report_json_lib],
  include_directories: includes,
  dependencies: [base_dep, json_dep],
)

# For the front of kstudy's link line. The linker keeps the first copy of each template, and with
# the copies from code built at -O0 a large report takes three times as long to read.
report_objects = [
  report_json_lib.extract_all_objects(recursive: false),
  renderers_lib.extract_all_objects(recursive: false),
]

install_data('report.schema.json', install_dir: get_option('datadir') / 'kstudy')
