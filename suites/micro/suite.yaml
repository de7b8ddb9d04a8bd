summary: One kernel for each thing that a mitigation taxes, in nanoseconds an operation
common: [kernels.js]
secondsPerTest: { paired: 0.4 }
pairedNote: The kernels explain a cost. Their mean describes no real program.
operations: 16384

tests:
  indexed-load:
    subtests: { indexed-load: &work { warmupMs: 100, windowMs: 200 } }
  pointer-chase:
    subtests: { pointer-chase: *work }
  shape-guard:
    subtests: { shape-guard: *work }
  indirect-call:
    subtests: { indirect-call: *work }
  cpp-call:
    subtests: { cpp-call: *work }
  branch:
    subtests: { branch: *work }
  store-forwarding:
    subtests: { store-forwarding: *work }
