hipcc = find_program('hipcc', dirs: '/opt/rocm/bin', required: get_option('amd'))
if not hipcc.found() or (get_option('amd').auto() and not fs.exists('/dev/kfd'))
  subdir_done()
endif

# The hipcc on the PATH may be a link or a wrapper script, so its folder says nothing.
hipconfig = find_program('hipconfig', dirs: '/opt/rocm/bin')
toolkit = run_command(hipconfig, '--path', check: true).stdout().strip()
amd_archs = get_option('amd_archs')
if amd_archs == [] and fs.exists('/dev/kfd')
  enumerator = find_program('rocm_agent_enumerator', dirs: toolkit / 'bin')
  foreach arch : run_command(enumerator, check: true).stdout().split()
    amd_archs += arch == 'gfx000' or arch in amd_archs ? [] : [arch]  # gfx000 is the CPU
  endforeach
endif
if amd_archs == []
  amd_archs = ['gfx90a']
endif

targets = []
foreach arch : amd_archs
  targets += '--offload-arch=' + arch
endforeach
# Without a target hipcc looks for a device, even to print its version.
about = run_command(hipcc, targets, '--version', check: false).stdout().split('\n')

backends += {'amd': {
  'compiler': 'hipcc (@0@; @1@)'.format(about[0], about.get(1, '')),
  'compile': [hipcc.full_path(), '-std=c++20', '-O3', '-fPIC', '-DKSTUDY_BACKEND_AMD'] + targets,
  'shared': ['-shared', '-Wl,-Bsymbolic'],
  'launcher': ccache,
  'warnings': warnings,
  'sources': gpu_sources + 'amd/vendor',
  'dependency': cxx.find_library('amdhip64', dirs: toolkit / 'lib'),
  'rpath': toolkit == '/usr' ? '' : toolkit / 'lib',
}}
