assert(cxx.get_id() == 'gcc' and cxx.version().version_compare('>=12'),
  'the emulator needs g++ 12 or newer; set CXX to one, or pass -Dcpu=disabled')

translator = static_library('kstudy-translator',
  'compiler/declarations.cpp', 'compiler/prune.cpp', 'compiler/tokens.cpp', 'compiler/translate.cpp',
  include_directories: includes, dependencies: fmt_dep)
translator_dep = declare_dependency(link_with: translator, dependencies: fmt_dep)

emulator_cc = executable('kstudy-emulator-cc', 'compiler/main.cpp',
  include_directories: includes, dependencies: translator_dep, install: true)

# Static, so that a worker built here also runs on a GPU host that lacks them.
emulator_libraries = [
  dependency('boost', modules: ['context'], static: true, include_type: 'system'),
  cxx.find_library('backtrace', static: true, has_headers: ['backtrace.h']),
  fmt_dep,
]
emulator_includes = include_directories('../../../include/kstudy/backends/cpu')

emulator = static_library('kstudy-emulator',
  'api/errors.cpp',
  'api/memory.cpp',
  'api/properties.cpp',
  'api/streams_and_events.cpp',
  'api/symbols.cpp',
  'api/transfers.cpp',
  'check/access.cpp',
  'check/allocations.cpp',
  'check/atomics.cpp',
  'check/findings.cpp',
  'check/hooks.cpp',
  'check/ordering.cpp',
  'check/regions.cpp',
  'check/shadow.cpp',
  'check/sites.cpp',
  'check/source_lines.cpp',
  'check/streams.cpp',
  'count/cost_model.cpp',
  'count/counters.cpp',
  'count/requests.cpp',
  'device.cpp',
  'run/collectives.cpp',
  'run/fibers.cpp',
  'run/kernel.cpp',
  'run/numbers.cpp',
  'run/replay.cpp',
  'run/scheduler.cpp',
  include_directories: [includes, emulator_includes],
  dependencies: emulator_libraries,
  # It is only ever part of a program, where its state is quicker to reach.
  pic: false,
  cpp_args: '-fPIE',
)

# Whole, because only the variants call most of it.
emulator_dep = declare_dependency(link_whole: emulator, dependencies: emulator_libraries)
