summary: Octane 2, from the npm package benchmark-octane
source: { package: benchmark-octane, folder: lib/octane }
common: [base.js]
secondsPerTest: { paired: 1.1, official: 2.2 }
pairedNote: The paired figure leaves out Octane's two latency scores; --scoring official has them.

# A subtest is one of Octane's Benchmark objects. Its warm-up and timed window are counts of
# iterations, because tiering and garbage collection follow work done, not time.
# Noisier subtests have longer windows.
tests:
  Richards:
    files: [richards.js]
    subtests: { Richards: { warmup: 800, window: 2500 } }
  DeltaBlue:
    files: [deltablue.js]
    subtests: { DeltaBlue: { warmup: 1500, window: 3000 } }
  Crypto:
    files: [crypto.js]
    subtests:
      Encrypt: { warmup: 800, window: 1600 }
      Decrypt: { warmup: 35, window: 60 }
  RayTrace:
    files: [raytrace.js]
    subtests: { RayTrace: { warmup: 150, window: 400 } }
  EarleyBoyer:
    files: [earley-boyer.js]
    subtests:
      Earley: { warmup: 800, window: 1000 }
      Boyer: { warmup: 45, window: 60 }
  RegExp:
    files: [regexp.js]
    subtests: { RegExp: { warmup: 15, window: 36 } }
  Splay:
    files: [splay.js]
    # A shorter window depends on where the major collections fall.
    subtests: { Splay: { warmup: 300, window: 2000 } }
    latency: SplayLatency
  NavierStokes:
    files: [navier-stokes.js]
    # It checks its result in iteration 15.
    subtests: { NavierStokes: { warmup: 25, window: 60 } }
  PdfJS:
    files: [pdfjs.js]
    # Keeps each iteration's output until TearDown checks it.
    subtests: { PdfJS: { warmup: 22, window: 24 } }
  Mandreel:
    files: [mandreel.js]
    subtests: { Mandreel: { warmup: 8, window: 16 } }
    latency: MandreelLatency
  Gameboy:
    files: [gbemu-part1.js, gbemu-part2.js]
    subtests: { Gameboy: { warmup: 18, window: 18 } }
  CodeLoad:
    files: [code-load.js]
    # Its heap grows with each iteration.
    subtests:
      CodeLoadClosure: { warmup: 250, window: 500 }
      CodeLoadJQuery: { warmup: 20, window: 40 }
  Box2D:
    files: [box2d.js]
    subtests: { Box2D: { warmup: 50, window: 55 } }
  zlib:
    files: [zlib.js, zlib-data.js]
    subtests: { zlib: { warmup: 1, window: 5 } }
  Typescript:
    files: [typescript.js, typescript-input.js, typescript-compiler.js]
    subtests: { Typescript: { warmup: 2, window: 4 } }
