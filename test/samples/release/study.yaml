engine: node
script: work.js
mitigations: [jitless, eager]
define:
  eager: { on: { flags: [--no-lazy], env: { MODE: eager } } }
design: apart
blocks: 2
