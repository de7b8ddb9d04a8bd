script: known-effects.mjs
metrics: [start, tail]
define:
  twice-at-load: { on: { flags: [--expose-gc] } }
  slow-one-in-fifty: { on: { flags: [--expose-externalize-string] } }
design: apart
