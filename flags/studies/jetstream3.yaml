version: 1
summary: The default study's ladder on JetStream 3, for as many blocks as fit in 29 minutes
suite: jetstream3
mitigations: [index-masking, pointer-poisoning, call-fence, ssbd]
design: ladder
budget: 29m
