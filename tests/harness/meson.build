unit_test_sources += files(
  'array_files_test.cpp', 'cases_test.cpp', 'job_runner_test.cpp', 'judge_test.cpp',
  'npy_test.cpp', 'protocol_test.cpp', 'timing_test.cpp')
unit_test_deps += declare_dependency(link_with: [worker_lib, checks_lib], dependencies: dl_dep)
