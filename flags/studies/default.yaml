version: 1
summary: Masking, poisoning, call fences and SSBD, each on top of the last, on Octane
suite: octane
mitigations: [index-masking, pointer-poisoning, call-fence, ssbd]
design: ladder
blocks: 10
