- id: ufer-lint
  name: ufer lint
  description: Find source strings whose sense a translator cannot decide.
  entry: ufer --quiet lint
  language: python
  files: \.pot$
  require_serial: true

- id: ufer-check
  name: ufer check
  description: Check the translations that ufer.toml or the hook's args name.
  entry: ufer --quiet check
  language: python
  pass_filenames: false
