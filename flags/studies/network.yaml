version: 1
summary: What site isolation adds to a page load, against the round-trip time
engine: chromium
suite: pageload
mitigations: [site-isolation]
parts:
  - { network: 0ms }
  - { network: 20ms }
  - { network: 100ms }
blocks: 10
