unit_test_sources += files('reduction_reference_test.cpp')

pytest_files += {
  'variants': files(
    'test_axis_reduction.py',
    'test_elementwise.py',
    'test_host_memory.py',
    'test_permute.py',
    'test_rare_paths.py',
    'test_reduction.py',
    'test_softmax_example.py',
    'test_transpose.py',
    'test_tuned.py',
  ),
}
