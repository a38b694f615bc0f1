pytest_files += {
  'arguments': files('test_arguments.py'),
  'npy': files('test_npy.py'),
  'setup': files('test_setup.py'),
  'with': files('test_with.py'),
}
