version: 1
summary: A process each, or one hardened process? For a --script's tenants on d8, or else for Firefox
engine: firefox
mitigations: [site-isolation, hardened-firefox]
design: full
parts:
  - { suite: pageload, network: 20ms }
  - { suite: speedometer3 }
blocks: 10
