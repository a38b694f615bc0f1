# Each folder adds {study: [variant, ...]}. It holds study.cpp and one NAME.hip a variant.
studies = {}
