wanted = get_option('amd')
hipcc = find_program('hipcc', '/opt/rocm/bin/hipcc', required: wanted)
# The hipcc on the PATH may be a link or a wrapper script, so its folder says nothing.
hipconfig = find_program('hipconfig', '/opt/rocm/bin/hipconfig', required: wanted)
if not hipcc.found() or not hipconfig.found()
  subdir_done()
endif
rocm = run_command(hipconfig, '--path', check: false).stdout().strip()

present = []
enumerator = find_program('rocm_agent_enumerator', rocm / 'bin/rocm_agent_enumerator',
  required: false)
foreach arch : enumerator.found() ? run_command(enumerator, check: false).stdout().split() : []
  present += arch == 'gfx000' ? [] : [arch]  # gfx000 is the CPU
endforeach
archs = get_option('amd_archs') == [] ? present : get_option('amd_archs')
if wanted.auto() and present == [] and not fs.exists('/dev/kfd')
  subdir_done()
elif wanted.auto() and archs == []
  warning('The amd back end is left out: rocm_agent_enumerator names no device. Give -Damd_archs.')
  subdir_done()
endif

runtime = cxx.find_library('amdhip64', dirs: rocm / 'lib', required: wanted)
if not runtime.found()
  warning(f'The amd back end is left out: @rocm@ has no libamdhip64.')
  subdir_done()
endif

targets = {}
foreach arch : archs == [] ? ['gfx90a'] : archs
  targets += {arch: ['--offload-arch=' + arch]}
endforeach
# Without a target hipcc looks for a device, even to print its version.
about = run_command(hipcc, '--offload-arch=gfx90a', '--version', check: false).stdout().split('\n')

toolkits += {'amd': {
  'compiler': 'hipcc (@0@; @1@)'.format(about[0], about.get(1, '')),
  'compile': [hipcc.full_path(), '-std=c++20', '-O3', '-fPIC', '-DKSTUDY_BACKEND_AMD'],
  'targets': targets,
  'launcher': ccache,
  'warnings': warnings,
  'sources': gpu_sources + 'amd/vendor',
  'dependency': declare_dependency(sources: files('last_error.cpp'), dependencies: runtime),
  'rpath': rocm == '/usr' ? '' : rocm / 'lib',
}}
