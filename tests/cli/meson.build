pytest_files += {
  'arguments': files('test_arguments.py'),
  'arrays': files('test_arrays.py'),
  'build': files('test_build.py'),
  'npy': files('test_npy.py'),
  'setup': files('test_setup.py'),
  'studies': files('test_studies.py'),
  'tune': files('test_tune.py'),
  'with': files('test_with.py'),
}
