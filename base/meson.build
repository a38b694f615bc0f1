base_lib = static_library('base', 'files.cpp', 'finding.cpp', 'input.cpp',
  include_directories: includes, dependencies: fmt_dep)
base_dep = declare_dependency(link_with: base_lib, include_directories: includes,
  dependencies: fmt_dep)
