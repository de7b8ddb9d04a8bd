version: 1
summary: Index masking and SSBD, each alone, on Octane
engine: d8
suite: octane
mitigations: [index-masking, ssbd]
blocks: 10
