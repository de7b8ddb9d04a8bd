// launcher [--cpu=N] [--ssbd=on|off] [--stibp=on|off] -- PROGRAM ARGS...
//
// Sets what Node cannot, then becomes PROGRAM. The settings belong to a thread,
// and threads inherit them, so they must be made before the engine starts any.

#define _GNU_SOURCE
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { kLauncherFailed = 125, kMaxCpus = 8192 };

static void fail(const char* what) {
  fprintf(stderr, "launcher: %s: %s\n", what, strerror(errno));
  exit(kLauncherFailed);
}

static void die_with_parent(void) {
  const pid_t parent = getppid();
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0) fail("parent-death signal");
  if (getppid() != parent) exit(kLauncherFailed);
}

static int pin(int cpu) {
  cpu_set_t set[kMaxCpus / CPU_SETSIZE] = {0};
  CPU_SET_S(cpu, sizeof set, set);
  return sched_setaffinity(0, sizeof set, set);
}

// The kernel names the speculation, so disabling it turns the mitigation on.
static int mitigate(unsigned long speculation, bool on) {
  const unsigned long state = on ? PR_SPEC_DISABLE : PR_SPEC_ENABLE;
  return prctl(PR_SET_SPECULATION_CTRL, speculation, state, 0, 0);
}

static int apply(const char* option) {
  int cpu;
  if (sscanf(option, "--cpu=%d", &cpu) == 1) return pin(cpu);
  if (!strcmp(option, "--ssbd=on")) return mitigate(PR_SPEC_STORE_BYPASS, true);
  if (!strcmp(option, "--ssbd=off")) return mitigate(PR_SPEC_STORE_BYPASS, false);
  if (!strcmp(option, "--stibp=on")) return mitigate(PR_SPEC_INDIRECT_BRANCH, true);
  if (!strcmp(option, "--stibp=off")) return mitigate(PR_SPEC_INDIRECT_BRANCH, false);
  errno = EINVAL;
  return -1;
}

int main(int argc, char** argv) {
  die_with_parent();
  int i = 1;
  for (; i < argc && strcmp(argv[i], "--") != 0; i++) {
    if (apply(argv[i]) != 0) fail(argv[i]);
  }
  if (i + 1 >= argc) {
    errno = EINVAL;
    fail("no program after --");
  }
  execv(argv[i + 1], argv + i + 1);
  fail(argv[i + 1]);
}
