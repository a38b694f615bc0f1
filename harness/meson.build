# A source archive has no git history; `meson dist` writes the commit into it.
build_info = vcs_tag(input: 'cli/build_info.cpp.in', output: 'build_info.cpp',
  command: [find_program('git', 'false'), '-C', meson.project_source_root(), '--git-dir=.git',
    'describe', '--always', '--dirty', '--abbrev=40', '--exclude=*'],
  fallback: fs.exists('../COMMIT') ? fs.read('../COMMIT').strip() : 'unknown')

# Flags and messages are not hot, and CLI11 and the JSON library take long to optimise.
protocol_lib = static_library('protocol',
  'flags/command_line.cpp', 'flags/flag_values.cpp', 'flags/unknown_name.cpp',
  'programs/allowance.cpp', 'programs/diagnostic.cpp', 'protocol/messages.cpp',
  dependencies: [reports_dep, cli11_dep], override_options: ['optimization=0'])

# Static, so that a worker built here also runs on a GPU host that lacks it.
zip_dep = dependency('minizip', static: true, include_type: 'system', required: false)
if not zip_dep.found()
  warning('Without minizip (libminizip-dev), kstudy cannot read or write .npz files.')
  zip_dep = declare_dependency(compile_args: '-DKSTUDY_WITHOUT_MINIZIP')
endif

arrays_lib = static_library('arrays',
  'arrays/array.cpp', 'arrays/array_files.cpp', 'arrays/digest.cpp', 'arrays/elements.cpp',
  'arrays/npy.cpp', 'arrays/npy_header.cpp', 'arrays/npz.cpp', 'arrays/safetensors.cpp',
  'arrays/widen.cpp',
  dependencies: [reports_dep, threads_dep, zip_dep])

# Whole, since what a user's library calls must be there even if nothing built in does.
harness_dep = declare_dependency(link_with: protocol_lib, link_whole: arrays_lib,
  dependencies: [reports_dep, threads_dep])

checks_lib = static_library('checks',
  'check/blank_case.cpp', 'check/guarded_buffer.cpp', 'check/judge.cpp', 'check/names.cpp', 'check/scratch.cpp',
  'check/tolerance.cpp', 'check/workspace.cpp', 'timing/interleave.cpp', 'timing/samples.cpp',
  dependencies: reports_dep)

worker_lib = static_library('worker',
  'worker/cases.cpp', 'worker/file_problem.cpp', 'worker/input_file.cpp', 'worker/job_runner.cpp',
  'worker/limits.cpp', 'worker/plan.cpp', 'worker/registry.cpp', 'worker/trial.cpp',
  dependencies: reports_dep, override_options: ['optimization=0'])
worker_main_lib = static_library('worker-main', 'worker/main.cpp',
  dependencies: reports_dep, override_options: ['optimization=0'])

study_sources = []
foreach study, names : studies
  study_sources += files('../variants' / study / 'study.cpp')
endforeach
study_sources += files('../variants/arrays/study.cpp')  # it has no variants of its own
studies_lib = static_library('studies', study_sources, include_directories: includes)

dl_dep = dependency('dl')
worker_dep = declare_dependency(link_whole: [worker_main_lib, worker_lib, studies_lib],
  link_with: checks_lib, dependencies: [harness_dep, dl_dep])

cli_sources = [build_info] + files(
  'cli/backend_choice.cpp', 'cli/build_cache.cpp', 'cli/catalog_commands.cpp', 'cli/compile.cpp',
  'cli/emulate.cpp', 'cli/source_file.cpp', 'cli/starter.cpp', 'cli/tuning.cpp', 'cli/user_headers.cpp',
  'cli/installation.cpp', 'cli/main.cpp', 'cli/process.cpp', 'cli/repeat.cpp',
  'cli/report_commands.cpp', 'cli/run_command.cpp', 'cli/source_paths.cpp',
  'cli/supervisor.cpp', 'cli/worker_link.cpp', 'cli/check_command.cpp', 'programs/summary.cpp',
)

subdir('backends')
subdir('programs')
