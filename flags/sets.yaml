# Mitigations that are used together, as in a browser's engine. Each set is measured as one.

shared-process:
  summary: Sites share a process, so the engine defends them from each other
  holds: [index-masking, pointer-poisoning, coarse-timer, no-shared-memory, ssbd]

shared-process-without-ssbd:
  summary: The engine's own part of that, for a host that cannot toggle SSBD
  holds: [index-masking, pointer-poisoning, coarse-timer, no-shared-memory]

site-isolated:
  summary: Each site has its process, and a page gets no fine clock
  holds: [coarse-timer, no-shared-memory]

cross-origin-isolated:
  summary: The page has opted in to isolation, and gets shared memory and a clock of 5 us
  holds: [coarse-timer]
  engines:
    d8: { on: [--spectre-timer-resolution=5] }

hardened-firefox:
  summary: All five of SpiderMonkey's switches, as Firefox has them where sites share a process
  holds: [index-masking, pointer-poisoning, string-poisoning, value-masking, call-fence]

masking-and-poisoning:
  summary: The defences of bounds checks and type guards, to which cage-confinement is an alternative
  holds: [index-masking, pointer-poisoning]

hardened-d8:
  summary: Nearly all of optimised code's checks hold under speculation, and calls into C++ are fenced
  holds: [index-masking, pointer-poisoning, call-fence]
