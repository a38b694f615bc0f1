studies += {'transpose': ['naive', 'static_shared', 'dynamic_shared', 'shuffle', 'shuffle_2d', 'unroll', 'inline_asm', 'tuned', 'vendor']}
