# The catalogue. For each mitigation:
#   engines  its flags, on and off, in each engine that has it
#   process  its launcher options instead, which apply to any engine
#   proof    the observer in runner/prove/ that tells on from off; without one it is "unverified"

index-masking:
  summary: Each index is made data-dependent on its bounds check
  engines:
    d8:
      on: [--spectre-index-masking]
      off: [--no-spectre-index-masking]
  proof: masked-accesses

ssbd:
  summary: Linux disables speculative store bypass for the process
  process:
    on: [--ssbd=on]
    off: [--ssbd=off]
  proof: store-bypass
