version: 1
summary: Firefox isolated, hardened, both and neither, on the same pages and on Speedometer
engine: firefox
mitigations: [site-isolation, hardened-firefox]
design: full
parts:
  - { suite: pageload, network: 20ms }
  - { suite: speedometer3 }
blocks: 10
