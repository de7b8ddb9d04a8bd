version: 1
summary: What each mitigation adds to one operation, to explain a suite's figure
suite: micro
design: apart
# In two parts, because the slow arms would use up the others' time.
parts:
  - mitigations:
      - index-masking
      - pointer-poisoning
      - call-fence
      - return-fence
      - retpoline
      - pointer-xor
      - coarse-timer
      - no-shared-memory
      - wasm-bounds-checks
      - ssbd
  - mitigations: [branch-fence, load-fence, no-optimizer, jitless]
blocks: 10
