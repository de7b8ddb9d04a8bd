summary: One kernel for each thing that a mitigation taxes, in nanoseconds an operation
common: [kernels.js]
secondsPerTest: { paired: 0.4 }
pairedNote: The kernels explain a cost. Their mean describes no real program.
operations: 16384

tests:
  indexed-load:
    parts: { indexed-load: &work { warmupMs: 100, windowMs: 200 } }
  pointer-chase:
    parts: { pointer-chase: *work }
  shape-guard:
    parts: { shape-guard: *work }
  indirect-call:
    parts: { indirect-call: *work }
  cpp-call:
    parts: { cpp-call: *work }
  branch:
    parts: { branch: *work }
  store-forwarding:
    parts: { store-forwarding: *work }
