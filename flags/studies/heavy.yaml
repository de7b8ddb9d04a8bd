version: 1
summary: d8's mitigations that multiply the time, each against the baseline, on Octane
suite: octane
mitigations: [branch-fence, load-fence, no-optimizer, jitless]
design: apart
# Their costs are so far above the noise.
blocks: 3
