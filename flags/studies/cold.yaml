version: 1
summary: Masking, poisoning and call fences together, on Octane's cold code and its warm code
suite: octane
mitigations: [hardened-d8]
metrics: [start]
blocks: 10
