if backends.has_key('cpu')
  pytest_files += {'gallery': files('test_gallery.py'), 'mutants': files('test_mutants.py')}
endif
