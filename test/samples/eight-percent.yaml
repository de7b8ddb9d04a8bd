summary: An async run that does 8% more work in one arm
script: eight-percent.mjs
define:
  more: { on: { flags: [--expose-gc] } }
