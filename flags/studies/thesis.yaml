version: 1
summary: The ladder of Behrens's thesis in Firefox, beside its published figures
engine: firefox
suite: octane
mitigations: [index-masking, pointer-poisoning, string-poisoning, value-masking, call-fence, ssbd]
design: ladder
blocks: 10
