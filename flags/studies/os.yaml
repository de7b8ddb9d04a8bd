version: 1
summary: The kernel's own operations, to run once in each boot that is to be compared
suite: os
mitigations: [none]
blocks: 3
per-boot: true
