// os paired TEST | os official TEST...
//
// Times the kernel's basic operations. With "paired" it takes turns, as
// suites/harness.js does; with "official" it gives each test's rate.

#define _GNU_SOURCE
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { kKiB = 1024, kMiB = 1024 * kKiB, kCacheLine = 64, kMostFiles = 500 };

// A call that fails is quick, and must not pass for a fast kernel.
#define REQUIRE(condition)                                        \
  do {                                                            \
    if (!(condition)) {                                           \
      fprintf(stderr, "%s: %s\n", #condition, strerror(errno));   \
      exit(1);                                                    \
    }                                                             \
  } while (0)

static long size;  // In bytes, or for select, poll and epoll in files.
static char *buffer, *mapping;
static int file, ends[2];
static struct pollfd files[kMostFiles];
static char token[64];

static void touch(volatile char* memory, long stride) {
  for (long at = 0; at < size; at += stride) memory[at] = 1;
}

static char* map_small_pages(long bytes) {
  char* memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  REQUIRE(memory != MAP_FAILED);
  // Hosts differ in when they use huge pages. One that has none refuses this.
  madvise(memory, bytes, MADV_NOHUGEPAGE);
  return memory;
}

static void null_call(void) { syscall(SYS_getppid); }

static void open_sockets(void) { REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0); }

static void start_partner(void) {
  open_sockets();
  const pid_t partner = fork();
  REQUIRE(partner >= 0);
  if (partner > 0) return;
  close(ends[0]);
  for (char byte; read(ends[1], &byte, 1) == 1;) {
    touch(buffer, kCacheLine);
    REQUIRE(write(ends[1], &byte, 1) == 1);
  }
  _exit(0);
}

static void switch_there_and_back(void) {
  char byte = 0;
  REQUIRE(write(ends[0], &byte, 1) == 1 && read(ends[0], &byte, 1) == 1);
  touch(buffer, kCacheLine);
}

static void fork_and_wait(void) {
  const pid_t child = fork();
  if (child == 0) _exit(0);
  REQUIRE(child > 0 && waitpid(child, NULL, 0) == child);
}

static void* use_stack(void* unused) {
  char stack[size];
  touch(stack, getpagesize());
  return unused;
}

static void create_and_join(void) {
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, size + 256 * kKiB);
  REQUIRE((errno = pthread_create(&thread, &attributes, use_stack, NULL)) == 0);
  pthread_join(thread, NULL);
  pthread_attr_destroy(&attributes);
}

static void read_file(void) { REQUIRE(pread(file, buffer, size, 0) == size); }
static void write_file(void) { REQUIRE(pwrite(file, buffer, size, 0) == size); }

// In memory, so that no host's file system or disk is measured.
static void make_file(void) {
  REQUIRE((file = syscall(SYS_memfd_create, "os", 0)) >= 0);
  write_file();
}

static void map_file(void) {
  mapping = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0);
  REQUIRE(mapping != MAP_FAILED);
}

static void unmap(void) { REQUIRE(munmap(mapping, size) == 0); }
static void map_untouched(void) { mapping = map_small_pages(size); }
static void fault_in(void) { touch(mapping, getpagesize()); }
static void send_all(void) { REQUIRE(send(ends[0], buffer, size, MSG_DONTWAIT) == size); }
static void receive_all(void) { REQUIRE(recv(ends[1], buffer, size, MSG_WAITALL) == size); }

static void open_ready_files(void) {
  for (int i = 0; i < size; i++) {
    files[i] = (struct pollfd){.fd = eventfd(1, 0), .events = POLLIN};
    REQUIRE(files[i].fd >= 0 && files[i].fd < FD_SETSIZE);
  }
}

static void select_files(void) {
  fd_set set;
  FD_ZERO(&set);
  for (int i = 0; i < size; i++) FD_SET(files[i].fd, &set);
  REQUIRE(select(files[size - 1].fd + 1, &set, NULL, NULL, NULL) == size);
}

static void poll_files(void) { REQUIRE(poll(files, size, -1) == size); }

static void open_epoll(void) {
  open_ready_files();
  REQUIRE((file = epoll_create1(0)) >= 0);
  struct epoll_event event = {.events = EPOLLIN};
  for (int i = 0; i < size; i++) REQUIRE(epoll_ctl(file, EPOLL_CTL_ADD, files[i].fd, &event) == 0);
}

static void wait_on_epoll(void) {
  static struct epoll_event events[kMostFiles];
  REQUIRE(epoll_wait(file, events, size, -1) == size);
}

// `before` and `after` surround each operation, and are not timed.
typedef struct {
  const char* name;
  long small, large;
  void (*set_up)(void), (*before)(void), (*operation)(void), (*after)(void);
} Test;

static const Test tests[] = {
    {"null-call", 1, 1, NULL, NULL, null_call, NULL},
    {"context-switch", 1, 64 * kKiB, start_partner, NULL, switch_there_and_back, NULL},
    {"fork", 1, 48 * kMiB, NULL, NULL, fork_and_wait, NULL},
    {"thread", 1, kMiB, NULL, NULL, create_and_join, NULL},
    {"read", 4 * kKiB, kMiB, make_file, NULL, read_file, NULL},
    {"write", 4 * kKiB, kMiB, make_file, NULL, write_file, NULL},
    {"mmap", 4 * kKiB, 4 * kMiB, make_file, NULL, map_file, unmap},
    {"munmap", 4 * kKiB, 4 * kMiB, make_file, map_file, unmap, NULL},
    {"page-fault", 4 * kKiB, 4 * kMiB, NULL, map_untouched, fault_in, unmap},
    {"send", 1, 64 * kKiB, open_sockets, NULL, send_all, receive_all},
    {"recv", 1, 64 * kKiB, open_sockets, send_all, receive_all, NULL},
    {"select", 10, kMostFiles, open_ready_files, NULL, select_files, NULL},
    {"poll", 10, kMostFiles, open_ready_files, NULL, poll_files, NULL},
    {"epoll", 10, kMostFiles, open_epoll, NULL, wait_on_epoll, NULL},
};

static const Test* set_up(const char* name) {
  for (const Test* test = tests; test < tests + sizeof tests / sizeof *tests; test++) {
    if (strncmp(name, test->name, strlen(test->name)) != 0) continue;
    size = strstr(name, "-large") ? test->large : test->small;
    touch(buffer = map_small_pages(size), getpagesize());
    if (test->set_up) test->set_up();
    return test;
  }
  fprintf(stderr, "there is no test named %s\n", name);
  exit(1);
}

static double milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static double time_of(const Test* test, long iterations) {
  const long batch = test->before || test->after ? 1 : iterations;
  double total = 0;
  for (long done = 0; done < iterations; done += batch) {
    if (test->before) test->before();
    const double start = milliseconds();
    for (long i = 0; i < batch; i++) test->operation();
    total += milliseconds() - start;
    if (test->after) test->after();
  }
  return total;
}

static void take_turns(const Test* test) {
  for (char request[256]; fgets(request, sizeof request, stdin);) {
    const char* count = strstr(request, "\"iterations\":");
    const double ms = count ? time_of(test, atol(strchr(count, ':') + 1)) : 0;
    dprintf(STDOUT_FILENO, "@spectax%s {\"ms\":%.6f}\n", token, ms);
  }
}

// In a process of its own, so that one test's memory does not slow another's fork.
static void give_rate(const char* name) {
  int status;
  if (fork() != 0) {
    REQUIRE(wait(&status) > 0 && status == 0);
    return;
  }
  const Test* test = set_up(name);
  long iterations = 1;
  while (time_of(test, iterations) < 10) iterations *= 2;
  const double rate = 5e3 * iterations / time_of(test, 5 * iterations);
  dprintf(STDOUT_FILENO, "@spectax%s {\"name\":\"%s\",\"score\":%f}\n", token, name, rate);
  _exit(0);
}

int main(int argc, char** argv) {
  REQUIRE(argc > 2);
  // With no input, it is being run only for its process's settings.
  if (!fgets(token, sizeof token, stdin)) return 0;
  token[strcspn(token, "\n")] = 0;
  if (!strcmp(argv[1], "paired")) {
    take_turns(set_up(argv[2]));
  } else {
    for (int i = 2; i < argc; i++) give_rate(argv[i]);
  }
  return 0;
}
