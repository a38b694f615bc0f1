unit_test_sources = files('unit_main.cpp')
# Debian's doctest describes itself only to CMake, but the header is all that it takes.
doctest_dep = dependency('doctest', include_type: 'system', required: false)
cxx.has_header('doctest/doctest.h', dependencies: doctest_dep, required: true)
unit_test_deps = [doctest_dep, harness_dep]
pytest_files = {'docs': files('test_docs.py'), 'layout': files('test_layout.py')}
pytest_needs = [kstudy]

foreach folder : ['harness', 'reports', 'emulator', 'cli', 'variants', 'faulty', 'portable', 'assembly',
  'programs', 'amd']
  subdir(folder)
endforeach

unit_tests = executable('unit-tests', unit_test_sources,
  dependencies: unit_test_deps, override_options: ['optimization=0'])
test('unit', unit_tests, suite: 'unit', timeout: 300)

foreach backend : backends.keys()
  foreach study : studies.keys()
    foreach memory : backend == 'cpu' ? ['device'] : ['device', 'pinned']
      # A GPU takes one test at a time, and the emulator uses every core by itself.
      test(f'check @study@ on @backend@, @memory@ memory', find_program('check_suite.sh'),
        args: [kstudy, backend, study, '--memory', memory],
        suite: 'check', is_parallel: false, timeout: 1800)
    endforeach
  endforeach
endforeach

# The first python3 on the PATH is often not the one that the system's packages are for.
foreach candidate : ['/usr/bin/python3', 'python3']
  python = import('python').find_installation(candidate,
    modules: ['pytest', 'numpy', 'jsonschema'], required: candidate == 'python3' and get_option('tests').enabled())
  if python.found()
    break
  endif
endforeach
if not python.found()
  warning('The end-to-end tests need a python3 with pytest, numpy and jsonschema.')
  python = find_program('python3')
endif

foreach name, sources : pytest_files
  test(name, python,
    args: ['-m', 'pytest', '-q', '--junitxml', meson.current_build_dir() / name + '.xml', sources],
    env: {'KSTUDY_BUILD': meson.project_build_root(), 'PYTHONDONTWRITEBYTECODE': '1'},
    depends: pytest_needs, suite: 'end-to-end', timeout: 2400)
endforeach
