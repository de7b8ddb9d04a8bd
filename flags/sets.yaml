# Mitigations that are used together, as in a browser's engine. Each set is measured as one.

shared-process:
  summary: What an engine needs where sites share a process
  holds: [index-masking, pointer-poisoning, coarse-timer, no-shared-memory, ssbd]

shared-process-without-ssbd:
  summary: The same as shared-process, for a host that cannot toggle SSBD
  holds: [index-masking, pointer-poisoning, coarse-timer, no-shared-memory]

site-isolated:
  summary: What an engine still needs where each site has a process
  holds: [coarse-timer, no-shared-memory]

cross-origin-isolated:
  summary: What an engine needs once a page opts in to isolation. The clocks are rounded to 5 µs
  holds: [coarse-timer]
  engines:
    d8: { on: [--spectre-timer-resolution=5] }

hardened-firefox:
  summary: All five of SpiderMonkey's switches, as Firefox has them where sites share a process
  holds: [index-masking, pointer-poisoning, string-poisoning, value-masking, call-fence]

masking-and-poisoning:
  summary: Index masking and pointer poisoning together
  holds: [index-masking, pointer-poisoning]

hardened-d8:
  summary: Index masking, pointer poisoning and call fences together
  holds: [index-masking, pointer-poisoning, call-fence]
