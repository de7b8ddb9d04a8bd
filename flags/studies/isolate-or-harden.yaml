version: 1
summary: A hardened engine in a shared process, beside a process for each site
parts:
  - engine: d8
    suite: octane
    mitigations: [shared-process, shared-process-without-ssbd]
    design: apart
  - { engine: chromium, suite: pageload, mitigations: [site-isolation] }
blocks: 10
