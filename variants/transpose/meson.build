studies += {'transpose': [
  'naive', 'unpadded', 'static_shared', 'swizzled', 'dynamic_shared', 'shuffle', 'shuffle_2d',
  'unroll', 'inline_asm', 'vectorized', 'tuned', 'vendor']}
