if not emulator_found
  subdir_done()
endif

adapter = static_library('emulated-device', 'device.cpp',
  include_directories: emulator_includes, dependencies: reports_dep)

backends += {'cpu': {
  'compiler': 'clang ' + llvm['version'],
  'compile': ['-std=c++20'],
  'launcher': [emulator_cc, '--headers', public_include_dir],
  'waves': ['32', '64'],
  'warnings': warnings,
  'sources': [],
  'dependency': declare_dependency(link_whole: adapter, dependencies: emulator_dep),
  'rpath': '$ORIGIN' / private_lib_from_bin,
}}
