# Makes a back end of each toolkit, for the targets on which a trial compile succeeds.
built_archs = {}
foreach name, toolkit : toolkits
  archs = []
  compile = toolkit['compile']
  trial_object = meson.current_build_dir() / name + '-trial.o'
  foreach arch, flags : toolkit['targets']
    trial = run_command(toolkit['launcher'], toolkit['compile'], flags,
      '-I' + public_include_dir / 'kstudy/backends' / name, '-I' + public_include_dir,
      '-c', files('trial.hip'), '-o', trial_object, '-MD', '-MF', trial_object + '.d', check: false)
    if trial.returncode() == 0
      archs += arch
      compile += flags
    else
      why = '@0@ cannot compile for @1@:\n@2@'.format(toolkit['compiler'], arch, trial.stderr())
      assert(get_option(name).auto() or arch not in get_option(name + '_archs'), why)
      warning(f'@arch@ is left out, since @why@')
    endif
  endforeach

  if archs != []
    backends += {name: toolkit + {'compile': compile}}
    built_archs += {name: archs}
  else
    assert(get_option(name).auto(), f'the @name@ back end has no target left; see docs/install.md')
    warning(f'The @name@ back end is left out; see docs/install.md.')
  endif
endforeach
summary(built_archs, section: 'Targets', list_sep: ', ')
