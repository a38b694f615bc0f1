# Meson has no HIP language, so each back end states its compiler and the rules are made here:
#   compile     the compiler and its flags, as strings; `kstudy run --with` uses them too
#   waves       the emulator compiles each variant once for each of these wave sizes
#   launcher    a program that runs `compile`, if any
#   warnings    flags for the project's own files
#   sources     the .hip files of its Device
#   dependency  what its worker links
#   rpath       where that lies
backends = {}
gpu_sources = ['gpu/ceiling', 'gpu/device', 'gpu/kernels', 'gpu/launch_log', 'gpu/timer']
warnings = ['-Wall', '-Wextra', '-Wno-missing-field-initializers']
warnings += get_option('werror') ? ['-Werror'] : []

# Meson puts ccache before the host compiler where it is installed; the GPU compilers follow suit.
# Paths count from the source folder, so that a second checkout shares the results.
ccache = []
if fs.name(cxx.cmd_array()[0]) == 'ccache'
  ccache = ['env', 'CCACHE_BASEDIR=' + meson.project_source_root(), cxx.cmd_array()[0]]
endif

# A toolkit is a GPU back end that is yet to be tried; its `targets` has the flags of each target.
toolkits = {}
subdir('nvidia')
subdir('amd')
subdir('gpu')
subdir('cpu')

assert(backends.keys().length() > 0,
  'no back end can be built: there is no GPU, and the emulator needs clang and LLVM 19, and cereal')

backend_objects = {}
foreach name, backend : backends
  sources = {}
  foreach source : backend['sources']
    sources += {source.replace('/', '_'): meson.current_source_dir() / source + '.hip'}
  endforeach
  foreach study, variants : studies
    foreach variant : variants
      path = meson.project_source_root() / 'variants' / study / variant + '.hip'
      sources += {study + '-' + variant: path}
    endforeach
  endforeach

  objects = {}
  foreach wave : backend.get('waves', [''])
    wave_objects = []
    foreach label, source : sources
      target = f'@name@@wave@-@label@'
      wave_objects += custom_target(target, output: target + '.o',
        depfile: target + '.d', depend_files: source,
        command: [backend['launcher'], backend['compile'], backend['warnings'],
          wave == '' ? ['-I' + public_include_dir / 'kstudy/backends' / name] : ['--wave', wave],
          '-I' + public_include_dir, '-I' + meson.project_source_root(),
          '-c', source, '-o', '@OUTPUT@', '-MD', '-MF', '@DEPFILE@'])
    endforeach
    objects += {wave: wave_objects}
  endforeach
  backend_objects += {name: objects}
endforeach
