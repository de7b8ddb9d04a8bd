version: 1
summary: Our allocator and lazy compilation, with SSBD
engine: d8=out/my d8
script: données/load.js
mitigations: [ssbd, eager]
define:
  eager:
    summary: Compiles every function at once
    on:
      flags: [--no-lazy]
      env: { Perturb_: 010 }
      binary: out/other
    off:
      flags: [--lazy]
design: leave-one-out
precision: 1%
budget: 10m
max-overhead: 2.5%
seed: 7
timeout: 60
