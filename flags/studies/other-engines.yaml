version: 1
summary: The mitigations that SpiderMonkey and V8 8.4 shipped, on Octane, to check ours against
suite: octane
parts:
  - engine: spidermonkey
    mitigations: [index-masking, pointer-poisoning, string-poisoning, value-masking, call-fence]
    design: ladder
  - { engine: node, mitigations: [untrusted-code] }
blocks: 10
