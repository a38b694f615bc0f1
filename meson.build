project('kstudy', 'cpp',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['cpp_std=c++20', 'optimization=2', 'debug=false', 'warning_level=2'],
)

cxx = meson.get_compiler('cpp')
includes = include_directories('.', 'include')
public_include_dir = meson.current_source_dir() / 'include'

# Tables of cases name only the fields that differ from their defaults.
add_project_arguments('-Wno-missing-field-initializers', language: 'cpp')

fmt_dep = dependency('fmt', include_type: 'system')
json_dep = dependency('nlohmann_json', include_type: 'system')
cli11_dep = dependency('CLI11', include_type: 'system')
threads_dep = dependency('threads')

subdir('reports')
subdir('variants')
subdir('harness')

if get_option('tests').disable_auto_if(meson.is_subproject()).allowed()
  subdir('tests')
endif
