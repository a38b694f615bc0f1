# The headers, and the ways to find them. This is all that -Dharness=false installs.
install_subdir('kstudy', install_dir: get_option('includedir'))

kstudy_dep = declare_dependency(include_directories: '.')
meson.override_dependency('kstudy', kstudy_dep)

import('pkgconfig').generate(name: 'kstudy', extra_cflags: '-std=c++20',
  description: 'The kernel library, and headers for kstudy variants and studies',
  variables: get_option('harness') ? ['kstudy=${prefix}/' + get_option('bindir') / 'kstudy'] : [])

cmake_dir = get_option('prefix') / get_option('datadir') / 'cmake/kstudy'
include_from_cmake = run_command(relative, cmake_dir, get_option('prefix') / get_option('includedir'),
  check: true).stdout().strip()
foreach name : ['kstudyConfig.cmake', 'kstudyConfigVersion.cmake']
  configure_file(input: name + '.in', output: name, install_dir: cmake_dir,
    configuration: {'include': include_from_cmake, 'version': meson.project_version()})
endforeach
