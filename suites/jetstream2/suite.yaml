summary: JetStream 2.2, cloned on first use
source:
  git: https://github.com/WebKit/JetStream.git
  commit: 332d8ee1e4d5c40d9492c56f6865e64a9525ee9f
# Each test gets a new global object, which in Node slows every access to a global.
engines: [d8, spidermonkey, chromium, firefox]
# Its own driver knows its tests.
lister: list.js
loaders: [../jetstream-scores.js]
secondsPerTest: { paired: 2, official: 2 }
pairedNote: >-
  The paired figure leaves out JetStream's first and worst iterations; --scoring official has them.
  WSL and the WebAssembly tests have no iteration, and are timed whole, with their compilation.
