# What `kstudy check` and `kstudy cc` link a program with. It keeps to its own copies of inline
# functions, and stays loaded for the sake of its handler at exit.
program_runtime = not emulator_found ? [] : shared_library('kstudy-runtime',
  'launch_watch.cpp', 'repeats.cpp', 'supervisor.cpp',
  dependencies: [emulator_dep, reports_dep], link_with: [protocol_lib, arrays_lib],
  link_args: ['-Wl,-Bsymbolic', '-Wl,-z,nodelete'], override_options: ['optimization=0'],
  install: true, install_dir: private_lib_dir)
