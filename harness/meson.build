subdir('backends/cpu')
