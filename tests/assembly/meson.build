if backends.has_key('cpu')
  pytest_files += {'assembly': files('test_assembly.py')}
endif
