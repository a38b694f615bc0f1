nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('nvidia'))
if not nvcc.found()
  subdir_done()
endif

present = []
nvidia_smi = find_program('nvidia-smi', required: false)
if nvidia_smi.found()
  query = run_command(nvidia_smi, '--query-gpu=compute_cap', '--format=csv,noheader', check: false)
  foreach capability : query.returncode() == 0 ? query.stdout().split() : []
    present += 'sm_' + capability.replace('.', '')
  endforeach
endif
if present == [] and get_option('nvidia').auto()
  subdir_done()
endif

# The nvcc on the PATH may be a link or a wrapper script, so ask it where it links from.
folders = []
steps = run_command(nvcc, '--dryrun', '-x', 'cu', '-E', '/dev/null', check: false).stderr()
foreach word : steps.split('"')
  folders += word.startswith('-L') and not word.endswith('/stubs') ? [word.substring(2)] : []
endforeach
libraries = []
foreach library : ['cudart', 'cublas']
  libraries += cxx.find_library(library, dirs: folders, required: get_option('nvidia'))
  if not libraries[-1].found()
    warning(f'The nvidia back end is left out: the toolkit has no lib@library@.')
    subdir_done()
  endif
endforeach

archs = get_option('nvidia_archs') == [] ? present : get_option('nvidia_archs')
targets = {}
foreach arch : archs == [] ? ['sm_90'] : archs
  virtual = arch.replace('sm_', 'compute_')
  targets += {arch: [
    f'-gencode=arch=@virtual@,code=@arch@', f'-gencode=arch=@virtual@,code=@virtual@']}
endforeach
about = run_command(nvcc, '--version', check: false).stdout()

toolkits += {'nvidia': {
  'compiler': 'nvcc ' + about.split(', V')[-1].split('\n')[0],
  'compile': [nvcc.full_path(), '-x', 'cu', '-std=c++20', '-O3', '--expt-relaxed-constexpr',
    '-Xcompiler=-fPIC', '-DKSTUDY_BACKEND_NVIDIA'],
  'targets': targets,
  # `nvcc -E` leaves out the host's #if branches, so ccache must go by the dependency file.
  'launcher': ['env', 'CCACHE_DEPEND=1', ccache],
  'warnings': ['-Xcompiler=' + ','.join(warnings)] +
    (get_option('werror') ? ['-Werror=all-warnings'] : []),
  'sources': gpu_sources + 'nvidia/vendor',
  'dependency': declare_dependency(dependencies: libraries),
  'rpath': ':'.join(folders),
}}
