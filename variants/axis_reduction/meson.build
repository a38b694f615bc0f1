studies += {'axis_reduction': ['naive', 'shuffle', 'tuned', 'vendor']}
