version: 1
summary: Tenants with a process each, hardened in one process, both and neither
mitigations: [site-isolation, hardened-d8]
design: full
parts: [{ tenants: 1 }, { tenants: 16 }, { tenants: 256 }]
blocks: 4
