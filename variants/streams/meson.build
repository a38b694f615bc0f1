studies += {'streams': ['one_stream', 'two_streams', 'pipelined', 'zero_copy']}
