# The catalogue. For each mitigation:
#   summary       a line that explains it, in reports and in the manual
#   engines       its flags, on and off, in each engine that has it. Also, for that engine: other
#                 `binaries`; a `variable` that is set to true or false; a `proof` of its own;
#                 `alwaysStated`, which turns it off in a study that does not name it;
#                 `needsTenants`; or why it is `unavailable`
#   process       its launcher options instead, which apply to any engine
#   proof         the observer in runner/prove/ that tells on from off; without one it is "unverified"
#   implies       other mitigations that it brings into force
#   detachedFrom  the mitigation that it is the control variant of
#   insteadOf     the mitigation that it is an alternative to, and cannot share an arm with
#   needs         the one scoring that can measure it, and why
#   needsOwnCage  it protects no tenant from another in the same process
#   isUnranked    a low figure does not make it a cheap defence, for the reason in its note
#   note          a line for every report of it

index-masking:
  summary: Forces an index to zero if it is out of bounds, even while the CPU is guessing that it is not
  engines:
    d8: { on: [--spectre-index-masking], off: [--no-spectre-index-masking] }
    spidermonkey:
      { variable: JIT_OPTION_spectreIndexMasking, alwaysStated: true, proof: stock-bounds }
    firefox:
      on: [--javascript.options.spectre.index_masking=true]
      off: [--javascript.options.spectre.index_masking=false]
      alwaysStated: true
      proof: stock-bounds
  proof: masked-accesses

pointer-poisoning:
  summary: Makes a pointer null if its object fails a type check, even while the CPU is guessing that it passed
  engines:
    d8: { on: [--spectre-pointer-poisoning], off: [--no-spectre-pointer-poisoning] }
    spidermonkey:
      { variable: JIT_OPTION_spectreObjectMitigations, alwaysStated: true, proof: stock-shape }
    firefox:
      on: [--javascript.options.spectre.object_mitigations=true]
      off: [--javascript.options.spectre.object_mitigations=false]
      alwaysStated: true
      proof: stock-shape
  proof: poisoned-accesses

load-poisoning:
  summary: After a failed type check, zeroes the value that was read, and not the pointer
  engines:
    d8: { on: [--spectre-load-poisoning], off: [--no-spectre-load-poisoning] }
  proof: poisoned-loads
  insteadOf: pointer-poisoning
  note: load-poisoning lets a mispredicted load run, and hides its value. pointer-poisoning stops it.

cage-confinement:
  summary: Lets mispredicted code read V8's heap, which is called the cage, and keeps it from most of what is outside. It includes index masking
  engines:
    d8: { on: [--spectre-cage-confinement], off: [--no-spectre-cage-confinement] }
  proof: confined-accesses
  implies: [index-masking]
  insteadOf: pointer-poisoning
  needsOwnCage: true
  note: cage-confinement includes index-masking. It leaves the objects and strings in the cage exposed.

string-poisoning:
  summary: Makes a pointer null if its string is not of the kind that was checked for
  engines:
    spidermonkey:
      { variable: JIT_OPTION_spectreStringMitigations, alwaysStated: true, proof: stock-string }
    firefox:
      on: [--javascript.options.spectre.string_mitigations=true]
      off: [--javascript.options.spectre.string_mitigations=false]
      alwaysStated: true
      proof: stock-string

value-masking:
  summary: Clamps each floating-point number as it is stored, so that it cannot pass for a pointer
  engines:
    spidermonkey:
      { variable: JIT_OPTION_spectreValueMasking, alwaysStated: true, proof: stock-boxing }
    firefox:
      on: [--javascript.options.spectre.value_masking=true]
      off: [--javascript.options.spectre.value_masking=false]
      alwaysStated: true
      proof: stock-boxing

pointer-xor:
  summary: Stores the pointers to buffers XORed with a key
  engines:
    d8: { on: [--spectre-pointer-xor], off: [--no-spectre-pointer-xor] }
  proof: pointer-xor
  isUnranked: true
  note: pointer-xor models a cost. Its one key is no secret, and stops no type confusion.

call-fence:
  summary: Stops the CPU from running ahead after each call into the engine's C++
  engines:
    d8: { on: [--spectre-call-fence], off: [--no-spectre-call-fence] }
    spidermonkey:
      { variable: JIT_OPTION_spectreJitToCxxCalls, alwaysStated: true, proof: stock-call }
    firefox:
      on: [--javascript.options.spectre.jit_to_cxx_calls=true]
      off: [--javascript.options.spectre.jit_to_cxx_calls=false]
      alwaysStated: true
      proof: stock-call
  proof: call-fence

branch-fence:
  summary: Stops the CPU from running ahead at each conditional branch
  engines:
    d8: { on: [--spectre-branch-fence], off: [--no-spectre-branch-fence] }
  proof: branch-fence

load-fence:
  summary: Stops the CPU from running ahead after each load from memory
  engines:
    d8: { on: [--spectre-load-fence], off: [--no-spectre-load-fence] }
  proof: load-fence

return-fence:
  summary: Reads each return address, and waits for it, before returning
  engines:
    d8: { on: [--spectre-return-fence], off: [--no-spectre-return-fence] }
  proof: return-fence

retpoline:
  summary: Replaces indirect calls and jumps with code whose target the CPU does not predict
  engines:
    d8: { on: [--spectre-retpoline], off: [--no-spectre-retpoline] }
  proof: retpoline

coarse-timer:
  summary: Rounds the clocks to 100 µs, with jitter, which makes it harder to time a cache
  engines:
    d8:
      on: [--spectre-coarse-timer, --spectre-exact-clock]
      off: [--no-spectre-coarse-timer, --spectre-exact-clock]
  proof: coarse-clock
  needs: { scoring: paired, because: a suite's own driver reads the clocks that it coarsens }

no-shared-memory:
  summary: Removes shared memory, from which a script could build a fine clock
  engines:
    d8: { on: [--spectre-no-shared-memory], off: [--no-spectre-no-shared-memory] }
  proof: no-shared-memory

ssbd:
  summary: Speculative Store Bypass Disable, a CPU setting. It makes each read from memory wait until the addresses of earlier writes are known
  process: { on: [--ssbd=on], off: [--ssbd=off] }
  proof: store-bypass

stibp:
  summary: Single Thread Indirect Branch Predictors, a CPU setting. It stops a core's two threads from sharing branch predictions
  process: { on: [--stibp=on], off: [--stibp=off] }
  engines:
    chromium: { unavailable: its sandbox forces this on in every renderer }
  proof: indirect-branch
  needs:
    scoring: official
    because: it also flushes predictors at each process switch, which in lockstep taxes every arm

# V8's own switches have no "off": stating one would contradict what another implies.
jitless:
  summary: Makes V8 interpret everything. It generates no machine code, and has no WebAssembly
  engines:
    d8: { on: [--jitless] }
    node: { on: [--jitless], proof: any-v8-no-compilers }
    chromium: { on: [--js-flags=--jitless], proof: any-v8-no-compilers }
  proof: no-compilers
  implies: [no-optimizer]

no-optimizer:
  summary: Turns off V8's optimising compilers
  engines:
    d8: { on: [--disable-optimizing-compilers] }
    node: { on: [--disable-optimizing-compilers], proof: any-v8-no-optimisers }
    chromium: { on: [--js-flags=--disable-optimizing-compilers], proof: any-v8-no-optimisers }
  proof: no-optimisers

wasm-bounds-checks:
  summary: Makes WebAssembly check each memory access, in place of relying on unmapped pages
  engines:
    d8: { on: [--wasm-enforce-bounds-checks] }
    node: { on: [--wasm-enforce-bounds-checks], proof: stock-wasm-check }
  proof: checked-wasm-memory
  isUnranked: true
  note: wasm-bounds-checks touches WebAssembly alone, of which Octane has none.

v8-sandbox:
  summary: Keeps raw pointers out of V8's heap, which holds offsets and indices instead
  engines:
    d8: { on: [], binaries: { off: { build: no-sandbox } } }
  proof: sandboxed-pointers
  note: v8-sandbox compares two builds. Every arm that does not name it runs without the sandbox.

untrusted-code:
  summary: The masking and poisoning that V8 itself shipped until version 9.5
  engines:
    node: { on: [--untrusted-code-mitigations], off: [--no-untrusted-code-mitigations] }
  proof: stock-bounds
  note: untrusted-code does not reach the builtins, which were compiled without it.

site-isolation:
  summary: Gives each site, or each tenant, a process of its own
  engines:
    d8: { variable: SPECTAX_PROCESS_EACH, needsTenants: true, proof: tenants-apart }
    node: { variable: SPECTAX_PROCESS_EACH, needsTenants: true, proof: tenants-apart }
    chromium: { on: [--site-per-process], off: [--disable-site-isolation-trials] }
    firefox: { on: [--fission.autostart=true], off: [--fission.autostart=false] }
  proof: sites-apart

origin-isolation:
  summary: Gives each origin a process of its own
  engines:
    chromium:
      on: [--enable-features=StrictOriginIsolation]
      off: [--disable-features=StrictOriginIsolation]
  proof: origins-apart
  implies: [site-isolation]

cross-origin-isolation:
  summary: Serves every page with the headers by which it opts in to isolation (COOP and COEP)
  engines:
    chromium: { on: [--spectax-isolate-pages] }
  proof: isolated-page

renderer-sandbox:
  summary: Runs Chromium's renderers in namespaces, with few system calls allowed
  engines:
    chromium: { off: [--no-sandbox] }
  proof: filtered-renderer
  note: Every arm that does not name renderer-sandbox runs without the sandbox.

index-masking-detached:
  summary: Runs masking's instructions and ignores their result. It protects nothing
  engines:
    d8: { on: [--spectre-index-masking-detached], off: [--no-spectre-index-masking-detached] }
  proof: detached-masks
  detachedFrom: index-masking
  isUnranked: true
  note: index-masking-detached protects nothing. It is the cost of the instructions alone.

pointer-poisoning-detached:
  summary: Runs poisoning's instructions and ignores their result. It protects nothing
  engines:
    d8:
      { on: [--spectre-pointer-poisoning-detached], off: [--no-spectre-pointer-poisoning-detached] }
  proof: detached-poison
  detachedFrom: pointer-poisoning
  isUnranked: true
  note: pointer-poisoning-detached protects nothing. It is the cost of the instructions alone.
