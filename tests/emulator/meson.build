if backends.has_key('cpu')
  unit_test_sources += files('half_test.cpp', 'prune_test.cpp', 'translate_test.cpp')
  unit_test_deps += [
    translator_dep,
    declare_dependency(link_with: emulator, include_directories: emulator_includes),
  ]
  pytest_files += {'emulator': files('test_counters.py', 'test_findings.py', 'test_model_check.py')}
endif
