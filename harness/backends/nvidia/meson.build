nvcc = find_program('nvcc', dirs: '/usr/local/cuda/bin', required: get_option('nvidia'))
if not nvcc.found()
  subdir_done()
endif

present = []
nvidia_smi = find_program('nvidia-smi', required: false)
if nvidia_smi.found()
  query = run_command(nvidia_smi, '--query-gpu=compute_cap', '--format=csv,noheader', check: false)
  foreach capability : query.returncode() == 0 ? query.stdout().split() : []
    arch = 'sm_' + capability.replace('.', '')
    present += arch in present ? [] : [arch]
  endforeach
endif
if present == [] and get_option('nvidia').auto()
  subdir_done()
endif

nvidia_archs = get_option('nvidia_archs')
if nvidia_archs == []
  nvidia_archs = present == [] ? ['sm_90'] : present
endif

compile = [nvcc.full_path(), '-x', 'cu', '-std=c++20', '-O3', '--expt-relaxed-constexpr',
  '-Xcompiler=-fPIC', '-DKSTUDY_BACKEND_NVIDIA']
foreach arch : nvidia_archs
  virtual = arch.replace('sm_', 'compute_')
  compile += [f'-gencode=arch=@virtual@,code=@arch@', f'-gencode=arch=@virtual@,code=@virtual@']
endforeach

# The nvcc on the PATH may be a link or a wrapper script, so ask it where it links from.
folders = []
steps = run_command(nvcc, '--dryrun', '-x', 'cu', '-E', '/dev/null', check: true).stderr()
foreach word : steps.split('"')
  folders += word.startswith('-L') and not word.endswith('/stubs') ? [word.substring(2)] : []
endforeach
release = run_command(nvcc, '--version', check: true).stdout().split(', V').get(-1).split()[0]

backends += {'nvidia': {
  'compiler': 'nvcc ' + release,
  'compile': compile,
  # One runtime for the worker and what it loads, so that errors and launches are seen.
  'shared': ['-shared', '-cudart=shared', '-Xlinker=-Bsymbolic', '-Xcompiler=-fno-gnu-unique'],
  # `nvcc -E` leaves out the host's #if branches, so ccache must go by the dependency file.
  'launcher': ['env', 'CCACHE_DEPEND=1', ccache],
  'warnings': ['-Xcompiler=' + ','.join(warnings)] +
    (get_option('werror') ? ['-Werror=all-warnings'] : []),
  'sources': gpu_sources + 'nvidia/vendor',
  'dependency': declare_dependency(dependencies: [
    cxx.find_library('cudart', dirs: folders), cxx.find_library('cublas', dirs: folders)]),
  'rpath': ':'.join(folders),
}}
