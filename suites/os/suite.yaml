summary: The kernel's basic operations, each small and large, in nanoseconds an operation
timesKernel: true
program: os.c
secondsPerTest: { paired: 0.3, official: 0.2 }
operations: 1

tests:
  null-call: { subtests: { null-call: &work { warmupMs: 20, windowMs: 100 } } }
  context-switch-small: { subtests: { context-switch-small: *work } }
  context-switch-large: { subtests: { context-switch-large: *work } }
  fork-small: { subtests: { fork-small: *work } }
  fork-large: { subtests: { fork-large: *work } }
  thread-small: { subtests: { thread-small: *work } }
  thread-large: { subtests: { thread-large: *work } }
  read-small: { subtests: { read-small: *work } }
  read-large: { subtests: { read-large: *work } }
  write-small: { subtests: { write-small: *work } }
  write-large: { subtests: { write-large: *work } }
  mmap-small: { subtests: { mmap-small: *work } }
  mmap-large: { subtests: { mmap-large: *work } }
  munmap-small: { subtests: { munmap-small: *work } }
  munmap-large: { subtests: { munmap-large: *work } }
  page-fault-small: { subtests: { page-fault-small: *work } }
  page-fault-large: { subtests: { page-fault-large: *work } }
  send-small: { subtests: { send-small: *work } }
  send-large: { subtests: { send-large: *work } }
  recv-small: { subtests: { recv-small: *work } }
  recv-large: { subtests: { recv-large: *work } }
  select-small: { subtests: { select-small: *work } }
  select-large: { subtests: { select-large: *work } }
  poll-small: { subtests: { poll-small: *work } }
  poll-large: { subtests: { poll-large: *work } }
  epoll-small: { subtests: { epoll-small: *work } }
  epoll-large: { subtests: { epoll-large: *work } }
