# Needs KSTUDY_CLANG, the path of clang++ as a string.
driver_sources = files('cache.cpp', 'clang.cpp', 'compiler.cpp', 'folders.cpp', 'host_code.cpp',
  'instrument.cpp', 'joining.cpp', 'leniency.cpp', 'main.cpp', 'options.cpp')
