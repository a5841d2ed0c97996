version: "2"
run:
  tests: true
  timeout: 8m
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - revive
    - rowserrcheck
    - testifylint
    - unconvert
    - unparam
    - usetesting
  settings:
    testifylint:
      disable:
        - require-error # an assert on an error lets the test go on to show what else is wrong
  exclusions:
    presets:
      - std-error-handling
