if backends.has_key('cpu')
  pytest_files += {'emulator': files('test_counters.py', 'test_findings.py', 'test_model_check.py')}
  pytest_files += {'sampling': files('test_long_inputs.py', 'test_model.py', 'test_sampling.py')}
endif
