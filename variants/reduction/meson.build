studies += {'reduction': [
  'naive', 'static_shared', 'dynamic_shared', 'shuffle', 'shuffle_2d', 'atomic',
  'unroll', 'inline_asm', 'vectorized', 'single_pass', 'tuned', 'vendor']}
