version: 1
summary: What the engine pays in each position that a browser can put it in, on Octane
suite: octane
mitigations: [shared-process, site-isolated, cross-origin-isolated]
design: apart
blocks: 10
