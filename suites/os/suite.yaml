summary: The kernel's basic operations, each small and large, in nanoseconds an operation
program: os.c
secondsPerTest: { paired: 0.3, official: 0.2 }
operations: 1

tests:
  null-call: { parts: { null-call: &work { warmupMs: 20, windowMs: 100 } } }
  context-switch-small: { parts: { context-switch-small: *work } }
  context-switch-large: { parts: { context-switch-large: *work } }
  fork-small: { parts: { fork-small: *work } }
  fork-large: { parts: { fork-large: *work } }
  thread-small: { parts: { thread-small: *work } }
  thread-large: { parts: { thread-large: *work } }
  read-small: { parts: { read-small: *work } }
  read-large: { parts: { read-large: *work } }
  write-small: { parts: { write-small: *work } }
  write-large: { parts: { write-large: *work } }
  mmap-small: { parts: { mmap-small: *work } }
  mmap-large: { parts: { mmap-large: *work } }
  munmap-small: { parts: { munmap-small: *work } }
  munmap-large: { parts: { munmap-large: *work } }
  page-fault-small: { parts: { page-fault-small: *work } }
  page-fault-large: { parts: { page-fault-large: *work } }
  send-small: { parts: { send-small: *work } }
  send-large: { parts: { send-large: *work } }
  recv-small: { parts: { recv-small: *work } }
  recv-large: { parts: { recv-large: *work } }
  select-small: { parts: { select-small: *work } }
  select-large: { parts: { select-large: *work } }
  poll-small: { parts: { poll-small: *work } }
  poll-large: { parts: { poll-large: *work } }
  epoll-small: { parts: { epoll-small: *work } }
  epoll-large: { parts: { epoll-large: *work } }
