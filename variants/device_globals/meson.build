studies += {'device_globals': ['symbol_address', 'memcpy_to_symbol', 'constant', 'kernel_argument']}
