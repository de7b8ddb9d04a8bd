version: 1
summary: Firefox's own mitigations, each on top of the last, beside a 2022 thesis's figures
engine: firefox
suite: octane
mitigations: [index-masking, pointer-poisoning, string-poisoning, value-masking, call-fence, ssbd]
design: ladder
blocks: 10
