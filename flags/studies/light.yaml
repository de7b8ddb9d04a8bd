version: 1
summary: d8's lighter mitigations, each against the baseline, on Octane
suite: octane
mitigations:
  - call-fence
  - return-fence
  - retpoline
  - pointer-xor
  - coarse-timer
  - no-shared-memory
  - wasm-bounds-checks
  - ssbd
design: apart
blocks: 10
