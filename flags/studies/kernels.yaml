version: 1
summary: What each mitigation adds to one operation, to explain a suite's figure
suite: micro
mitigations:
  - index-masking
  - pointer-poisoning
  - call-fence
  - branch-fence
  - load-fence
  - return-fence
  - retpoline
  - ssbd
design: apart
blocks: 10
