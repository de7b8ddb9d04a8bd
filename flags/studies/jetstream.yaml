version: 1
summary: The default study's ladder on JetStream 2
suite: jetstream2
mitigations: [index-masking, pointer-poisoning, call-fence, ssbd]
design: ladder
blocks: 10
