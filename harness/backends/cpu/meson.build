# A GPU host can do without the emulator, and so without what it needs.
wanted = get_option('cpu').require(cxx.get_id() == 'gcc' and cxx.version().version_compare('>=12'),
  error_message: 'the emulator needs g++ 12 or newer')
# Static, so that a worker built here also runs on a GPU host that lacks them.
fibers_dep = dependency('boost', modules: ['context'], static: true, include_type: 'system',
  required: wanted)
backtrace_dep = cxx.find_library('backtrace', static: true, has_headers: ['backtrace.h'],
  required: wanted)
if not fibers_dep.found() or not backtrace_dep.found()
  subdir_done()
endif

translator = static_library('kstudy-translator',
  'compiler/declarations.cpp',
  'compiler/indices.cpp',
  'compiler/latches.cpp',
  'compiler/local_addresses.cpp',
  'compiler/outline.cpp',
  'compiler/prune.cpp',
  'compiler/tokens.cpp',
  'compiler/translate.cpp',
  include_directories: includes, dependencies: fmt_dep)
translator_dep = declare_dependency(link_with: translator, dependencies: fmt_dep)

emulator_cc = executable('kstudy-emulator-cc', 'compiler/main.cpp',
  include_directories: includes, dependencies: translator_dep, install: true)

emulator_libraries = [fibers_dep, backtrace_dep, fmt_dep]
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
  'check/windows.cpp',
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

backends += {'cpu': {
  'compiler': host_compiler,
  'compile': [cxx.cmd_array().get(-1), '-DKSTUDY_BACKEND_CPU'],
  'shared': ['-shared'],
  'launcher': [emulator_cc],
  'warnings': warnings + ['-Wno-unknown-pragmas'],
  'sources': [],
  'dependency': emulator_dep,
  'rpath': '$ORIGIN' / private_lib_from_bin,
}}
