version: 1
summary: A hardened engine in a shared process, beside a process for each site
parts:
  # Its two dearest members still have a figure on a host that cannot toggle the set's SSBD.
  - engine: d8
    suite: octane
    mitigations: [shared-process, index-masking, pointer-poisoning]
    design: apart
  - { engine: chromium, suite: pageload, mitigations: [site-isolation] }
blocks: 10
