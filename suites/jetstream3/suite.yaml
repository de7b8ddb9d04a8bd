summary: JetStream 3.0, cloned on first use
source:
  git: https://github.com/WebKit/JetStream.git
  commit: 06785cf861ac44855f168cbbe829278c2802e6de
# Its tests need a global object each, WebAssembly's newest features, and import() from files.
engines: [d8]
loaders: [../jetstream-scores.js, load.js]
lister: list.js
secondsPerTest: { paired: 1.5, official: 4 }
pairedNote: >-
  The paired figure times a few of each test's iterations after its first, and leaves out JetStream's
  scores for the first and the worst; --scoring official has them. WSL has no iteration, and is timed whole.
