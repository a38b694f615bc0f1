studies += {'vector_add': ['naive', 'grid_stride', 'tuned']}
