if backends.has_key('cpu')
  pytest_files += {'programs': files('test_programs.py', 'test_commands.py')}
endif
