version: 1
summary: A first result in two minutes, on the Node that runs spectax, with no build
engine: node
suite: octane:richards,raytrace,regexp
mitigations: [ssbd, no-optimizer]
design: apart
blocks: 10
budget: 100s
