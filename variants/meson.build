# Each folder adds {study: [variant, ...]}. It holds study.cpp and one NAME.hip a variant.
studies = {}

subdir('transpose')
subdir('reduction')
subdir('permute')
subdir('axis_reduction')
subdir('saxpy')
subdir('vector_add')
subdir('device_globals')
subdir('streams')
