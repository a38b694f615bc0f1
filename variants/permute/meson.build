studies += {'permute': ['naive', 'tiled', 'tuned']}
