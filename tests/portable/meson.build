if backends.has_key('cpu')
  pytest_files += {'portable': files('test_language.py', 'test_portable.py')}
endif

# The GPU compilers need no device, so they get the same files wherever their back end is built.
foreach name, backend : backends
  if name != 'cpu'
    test(f'portable HIP compiles for @name@', find_program('compile_each.sh'),
      args: [backend['launcher'], backend['compile'], backend['warnings'],
        '-I' + public_include_dir / 'kstudy/backends' / name, '-I' + public_include_dir],
      suite: 'compile', timeout: 1200)
  endif
endforeach
