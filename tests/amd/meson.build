if backends.has_key('amd')
  configure_file(output: 'targets.txt', command: ['echo', amd_archs], capture: true)
  pytest_files += {'amd': files('test_code_objects.py')}
endif
