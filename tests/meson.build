unit_test_sources = files('unit_main.cpp')
unit_test_deps = [dependency('doctest', include_type: 'system'), reports_dep]
pytest_files = {}

foreach folder : ['harness', 'reports', 'emulator', 'cli', 'variants', 'faulty', 'portable', 'amd']
  subdir(folder)
endforeach

test('unit', executable('unit-tests', unit_test_sources,
  dependencies: unit_test_deps, override_options: ['optimization=0']))
