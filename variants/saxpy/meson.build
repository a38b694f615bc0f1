studies += {'saxpy': ['naive', 'grid_stride', 'tuned', 'vendor']}
