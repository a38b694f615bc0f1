unit_test_sources += files('explain_test.cpp', 'files_test.cpp', 'json_test.cpp')

pytest_files += {
  'reports': files(
    'test_ci.py',
    'test_compare.py',
    'test_exports.py',
    'test_merge.py',
    'test_reading.py',
    'test_real_runs.py',
    'test_table.py',
  ),
  'page': files('test_page.py'),
}
