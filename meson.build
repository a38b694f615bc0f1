project('kstudy', 'cpp',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['cpp_std=c++20', 'optimization=2', 'debug=false', 'warning_level=2',
    'pkgconfig.relocatable=true'],
)

# Installed files find each other by relative paths, so that an installation can be moved.
relative = [find_program('realpath'), '--canonicalize-missing', '--relative-to']

subdir('include')
if not get_option('harness')
  subdir_done()
endif

fs = import('fs')
cxx = meson.get_compiler('cpp')
host_compiler = cxx.get_id() + ' ' + cxx.version()
includes = include_directories('.', 'include')
public_include_dir = meson.current_source_dir() / 'include'

# The standard is a flag too, since a parent project's cpp_std overrides a subproject's. Tables of
# cases name only the fields that differ from their defaults.
add_project_arguments('-Wno-missing-field-initializers', language: 'cpp')
if meson.is_subproject()
  add_project_arguments('-std=c++20', language: 'cpp')
endif

# <fmt/core.h> compiles fastest, but newer releases declare fmt::format there only on request.
fmt_dep = declare_dependency(dependencies: dependency('fmt', include_type: 'system'),
  compile_args: '-DFMT_DEPRECATED_HEAVY_CORE')
json_dep = dependency('nlohmann_json', include_type: 'system')
cli11_dep = dependency('CLI11', include_type: 'system')
threads_dep = dependency('threads')
# Headers alone: dependency('boost') fails where none of Boost's libraries is installed.
cxx.has_header('boost/mp11.hpp', required: true)

bin_dir = get_option('prefix') / get_option('bindir')
private_lib_dir = get_option('prefix') / get_option('libdir') / 'kstudy'
data_dir = get_option('prefix') / get_option('datadir') / 'kstudy'
toolchains = configuration_data()
foreach name, ends : {
  'source_from_build': [meson.current_build_dir(), meson.current_source_dir()],
  'include_from_bin': [bin_dir, get_option('prefix') / get_option('includedir')],
  'data_from_bin': [bin_dir, data_dir],
  'private_lib_from_bin': [bin_dir, private_lib_dir],
}
  toolchains.set(name, run_command(relative, ends, check: true).stdout().strip())
endforeach
private_lib_from_bin = toolchains.get('private_lib_from_bin')

subdir('base')
subdir('emulator')
subdir('reports')
subdir('variants')
subdir('harness')

workers = []
backend_entries = []
foreach name, backend : backends
  objects = backend_objects[name].get('', [])
  libraries = []
  link_args = []
  foreach wave : backend.get('waves', [])
    # Inline functions must not mix with the worker's own, nor with those of the other wave size.
    libraries += shared_library('kstudy-variants-cpu' + wave, backend_objects[name][wave],
      link_args: '-Wl,-Bsymbolic', link_language: 'cpp', override_options: ['b_lundef=false'],
      install: true, install_dir: private_lib_dir)
    # The variants register themselves, so the linker sees no need for their library.
    link_args += ['-Wl,--no-as-needed', libraries[-1].full_path()]
  endforeach
  workers += executable('kstudy-worker-' + name, objects,
    dependencies: [worker_dep, backend['dependency']], link_with: libraries,
    export_dynamic: true, link_args: link_args,
    install: true, install_rpath: backend['rpath'])
  backend_entries += '{"@0@", "@1@", {"@2@"}}'.format(
    name, backend['compiler'], '", "'.join(backend['compile']))
endforeach

toolchains.set('version', meson.project_version())
toolchains.set('source', meson.current_source_dir())
toolchains.set('backends', ', '.join(backend_entries))
toolchains.set('host', '{"host", "@0@", {"@1@", "-std=c++20", "-O2", "-fPIC"}}'.format(
  host_compiler, cxx.cmd_array().get(-1)))
kstudy = executable('kstudy', cli_sources,
  configure_file(input: 'harness/cli/toolchains.hpp.in', output: 'toolchains.hpp',
    configuration: toolchains),
  objects: report_objects,
  dependencies: harness_dep, link_depends: [workers, program_runtime],
  override_options: ['optimization=0'],
  install: true)

install_subdir('variants', install_dir: data_dir)
meson.override_find_program('kstudy', kstudy)
if not meson.is_subproject()
  meson.add_dist_script('sh', '-c',
    'git -C "$MESON_PROJECT_SOURCE_ROOT" rev-parse HEAD > "$MESON_PROJECT_DIST_ROOT/COMMIT"')
endif

if get_option('tests').disable_auto_if(meson.is_subproject()).allowed()
  subdir('tests')
endif

summary('Back ends', backends.keys(), list_sep: ', ')
