version: 1
summary: Splits the costs of masking and poisoning into instructions and data dependency
suite: octane
mitigations: [index-masking-detached, index-masking, pointer-poisoning-detached, pointer-poisoning]
design: apart
blocks: 10
