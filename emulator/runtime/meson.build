# These need include/kstudy/backends/cpu on the include path.
runtime_sources = files('errors.cpp', 'hooks.cpp', 'kernels.cpp', 'memory.cpp', 'modules.cpp',
  'properties.cpp', 'runtime.cpp', 'streams.cpp', 'transfers.cpp')
