version: 1
summary: The sets that an engine needs with site isolation and without it, on Octane
suite: octane
mitigations: [shared-process, site-isolated, cross-origin-isolated]
design: apart
blocks: 10
