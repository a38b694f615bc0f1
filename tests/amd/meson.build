if backends.has_key('amd')
  configure_file(output: 'targets.txt', command: ['echo', built_archs['amd']], capture: true)
  pytest_needs += shared_module('fake-runtime', 'fake_runtime.cpp',
    cpp_args: rocm == '/usr' ? [] : ['-isystem', rocm / 'include'])
  pytest_files += {
    'amd': files('test_code_objects.py', 'test_host_side.py'),
    'newer AMD targets': files('test_newer_targets.py'),
  }
endif
