summary: Octane 2, from the npm package benchmark-octane
source: { package: benchmark-octane, folder: lib/octane }
common: [base.js]
pairedNote: The paired figure leaves out Octane's two latency scores; --scoring official has them.

# A part is one of Octane's Benchmark objects. Its warm-up and timed window are counts of
# iterations, because tiering and garbage collection follow work done, not time.
tests:
  Richards:
    files: [richards.js]
    parts: { Richards: { warmup: 2000, window: 4500 } }
  DeltaBlue:
    files: [deltablue.js]
    parts: { DeltaBlue: { warmup: 2000, window: 5000 } }
  Crypto:
    files: [crypto.js]
    parts:
      Encrypt: { warmup: 1000, window: 2000 }
      Decrypt: { warmup: 50, window: 100 }
  RayTrace:
    files: [raytrace.js]
    parts: { RayTrace: { warmup: 250, window: 600 } }
  EarleyBoyer:
    files: [earley-boyer.js]
    parts:
      Earley: { warmup: 1000, window: 2000 }
      Boyer: { warmup: 60, window: 120 }
  RegExp:
    files: [regexp.js]
    parts: { RegExp: { warmup: 15, window: 30 } }
  Splay:
    files: [splay.js]
    # A shorter window depends on where the major collections fall.
    parts: { Splay: { warmup: 300, window: 2000 } }
    latency: SplayLatency
  NavierStokes:
    files: [navier-stokes.js]
    # It checks its result in iteration 15.
    parts: { NavierStokes: { warmup: 40, window: 120 } }
  PdfJS:
    files: [pdfjs.js]
    # Keeps each iteration's output until TearDown checks it.
    parts: { PdfJS: { warmup: 25, window: 35 } }
  Mandreel:
    files: [mandreel.js]
    parts: { Mandreel: { warmup: 10, window: 15 } }
    latency: MandreelLatency
  Gameboy:
    files: [gbemu-part1.js, gbemu-part2.js]
    parts: { Gameboy: { warmup: 20, window: 25 } }
  CodeLoad:
    files: [code-load.js]
    # Its heap grows with each iteration.
    parts:
      CodeLoadClosure: { warmup: 400, window: 1000 }
      CodeLoadJQuery: { warmup: 30, window: 80 }
  Box2D:
    files: [box2d.js]
    parts: { Box2D: { warmup: 60, window: 80 } }
  zlib:
    files: [zlib.js, zlib-data.js]
    parts: { zlib: { warmup: 2, window: 3 } }
  Typescript:
    files: [typescript.js, typescript-input.js, typescript-compiler.js]
    parts: { Typescript: { warmup: 4, window: 4 } }
