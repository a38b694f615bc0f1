# The emulator is two parts: a library that runs wave code, and a compiler that makes it. Only the
# compiler needs LLVM. A GPU host can do without both.
emulator_found = false
wanted = get_option('cpu')
# Debian's plain llvm-config is often an older one.
# A conda environment's compiler cannot link the system's LLVM, so its own comes first.
conda = run_command('printenv', 'CONDA_PREFIX', check: false).stdout().strip()
llvm_names = (conda == '' ? [] : [conda / 'bin/llvm-config']) + ['llvm-config-19', 'llvm-config']
llvm_config = find_program(llvm_names, version: '>=19', required: wanted)
if not llvm_config.found() or not cxx.has_header('cereal/cereal.hpp', required: wanted)
  subdir_done()
endif
llvm = {}
foreach name : ['bindir', 'includedir', 'libdir', 'libs', 'version']
  llvm += {name: run_command(llvm_config, '--' + name, check: true).stdout().strip()}
endforeach
# The same release, since it writes the IR that the library reads.
clang = find_program(llvm['bindir'] / 'clang++', required: wanted)
if not clang.found()
  subdir_done()
endif
emulator_found = true

subdir('compile/vendor')
subdir('driver')
subdir('runtime')

emulator_includes = include_directories('../include/kstudy/backends/cpu', is_system: true)
# Each part is built as one translation unit: file by file, most time goes on the same headers.
as_one = ['unity=on', 'unity_size=100']

code_lib = static_library('emulator-code', 'code/math_functions.cpp', 'code/module.cpp',
  include_directories: emulator_includes, dependencies: base_dep)

machine_parts = {
  'checks': files('checks/findings.cpp', 'checks/memory.cpp', 'checks/ordering.cpp',
    'checks/race_messages.cpp', 'checks/races.cpp',
    'checks/shadow.cpp', 'checks/streams.cpp', 'checks/undefined.cpp'),
  'counters': files('counters/accesses.cpp', 'counters/atomics.cpp', 'counters/caches.cpp',
    'counters/contention.cpp', 'counters/cost_model.cpp', 'counters/instruction_counts.cpp',
    'counters/kernel_tally.cpp', 'counters/requests.cpp', 'counters/reuse.cpp',
    'counters/sweeps.cpp', 'counters/tally.cpp'),
  'machine': files('machine/access.cpp', 'machine/atomic_values.cpp', 'machine/block_sample.cpp',
    'machine/calls.cpp', 'machine/collectives.cpp', 'machine/control.cpp', 'machine/device.cpp',
    'machine/hangs.cpp', 'machine/library.cpp', 'machine/overflow.cpp', 'machine/rounding.cpp',
    'machine/sampling.cpp', 'machine/scheduler.cpp', 'machine/survey.cpp', 'machine/targets.cpp',
    'machine/undefined_bits.cpp', 'machine/wave.cpp'),
  'runtime': runtime_sources,
}
emulator_libs = [code_lib]
foreach name, sources : machine_parts
  emulator_libs += static_library('emulator-' + name, sources,
    include_directories: emulator_includes, dependencies: base_dep,
    cpp_args: '-fno-semantic-interposition',
    override_options: name == 'runtime' ? ['optimization=1'] : as_one)
endforeach
# Only the kernel's own source may fuse a multiplication and an addition.
emulator_libs += static_library('emulator-arithmetic', 'machine/arithmetic.cpp',
  include_directories: emulator_includes, dependencies: base_dep,
  cpp_args: ['-O3', '-ffp-contract=off', '-fno-math-errno', '-fno-trapping-math',
    '-fno-tree-slp-vectorize'])
# Whole, because only the variants call most of it.
emulator_dep = declare_dependency(link_whole: emulator_libs, include_directories: emulator_includes,
  dependencies: [base_dep, threads_dep])

llvm_dep = declare_dependency(compile_args: ['-isystem', llvm['includedir']],
  link_args: ['-L' + llvm['libdir'], llvm['libs'].split()])
compiler_parts = {
  'lowering': files('compile/accesses.cpp', 'compile/arithmetic.cpp', 'compile/block_copies.cpp',
    'compile/builder.cpp', 'compile/builtins.cpp', 'compile/conditions.cpp',
    'compile/flags.cpp', 'compile/flow.cpp',
    'compile/functions.cpp', 'compile/large_cases.cpp',
    'compile/locals.cpp', 'compile/lower.cpp', 'compile/markers.cpp',
    'compile/prepare.cpp', 'compile/primitives.cpp', 'compile/registers.cpp',
    'compile/source_facts.cpp', 'compile/values.cpp', 'compile/variables.cpp',
    'compile/unrolling.cpp', 'compile/wide_integers.cpp'),
  'vendor': vendor_sources,
  'driver': driver_sources,
}
compiler_libs = []
foreach name, sources : compiler_parts
  compiler_libs += static_library('emulator-' + name, sources,
    include_directories: emulator_includes, dependencies: [base_dep, llvm_dep],
    cpp_args: '-DKSTUDY_CLANG="@0@"'.format(clang.full_path()),
    override_options: as_one + (name == 'lowering' ? 'optimization=1' : 'optimization=0'))
endforeach
emulator_cc = executable('kstudy-emulator-cc', link_whole: compiler_libs, link_with: code_lib,
  dependencies: [base_dep, llvm_dep, threads_dep], install: true, install_rpath: llvm['libdir'])
