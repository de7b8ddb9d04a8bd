// dispatcher [--flush] ENGINE ARGS...
//
// Serves requests to tenants, one at a time over a Unix socket, and times each round trip.
// suites/tenant.js is the other side. The tenants are threads of one engine, or, where
// SPECTAX_PROCESS_EACH is true, an engine each. With --flush, Linux then clears the branch
// predictors whenever it switches to or from one.
//
// It obeys the runner as suites/harness.js does:
//
//   open       takes the `seed` of the tenants' order
//   setUp      starts one more tenant, and gives its process and the time that took
//   turn       gives the time of `iterations` requests, to one `tenant` or to all
//   timeCalls  gives the time of each
//
// It passes any other action on to the `tenant`, or else to the first.

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { kMostTenants = 1 << 16 };

static struct sockaddr_un address = {.sun_family = AF_UNIX};
static int listener, host = -1;
static bool flushes;
// The engine's command, with room for the socket and the role.
static char** engine;
static int engine_words;

static int tenants[kMostTenants], count;
static char reply[1 << 16];

static void fail(const char* what) {
  fprintf(stderr, "dispatcher: %s: %s\n", what, strerror(errno));
  // Half an answer may be in the buffer, and must stay there.
  _exit(1);
}

// The runner tells a crash from an error by this.
static void end_as_engine_did(int status) {
  _exit(WIFSIGNALED(status) ? 128 + WTERMSIG(status) : 1);
}

static void on_early_end(int signal) {
  (void)signal;
  int status;
  if (waitpid(-1, &status, WNOHANG) > 0) end_as_engine_did(status);
}

// An engine may tell of an error only as it ends.
static void end_engines(void) {
  signal(SIGCHLD, SIG_DFL);
  while (count > 0) close(tenants[--count]);
  close(host);
  for (int status; wait(&status) > 0;) {
    if (status != 0) end_as_engine_did(status);
  }
}

static double milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

// In JSON, no text can pass for a key, since its quotes are escaped.
static double number_in(const char* line, const char* key, double otherwise) {
  const char* at = strstr(line, key);
  return at ? atof(at + strlen(key)) : otherwise;
}

static void receive(int peer) {
  for (size_t size = 0; size == 0 || reply[size - 1] != '\n'; reply[size] = 0) {
    const ssize_t more = recv(peer, reply + size, sizeof reply - 1 - size, 0);
    if (more > 0) {
      size += more;
      continue;
    }
    // If its process is ending, that says more.
    sleep(1);
    fputs("a tenant ended\n", stderr);
    _exit(1);
  }
}

static void ask(int peer, const char* line) {
  // If that fails, so does the next.
  send(peer, line, strlen(line), MSG_NOSIGNAL);
  receive(peer);
}

static int await_peer(void) {
  const int peer = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
  if (peer < 0) fail("accepting a tenant");
  receive(peer);
  return peer;
}

static void start_engine(char* role, bool is_flushed) {
  const pid_t child = fork();
  if (child < 0) fail("starting an engine");
  if (child > 0) return;
  if (dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), 0) < 0) fail("/dev/null");
  if (is_flushed && prctl(PR_SET_SPECULATION_CTRL, PR_SPEC_INDIRECT_BRANCH, PR_SPEC_DISABLE, 0, 0))
    fail("--flush");
  engine[engine_words] = address.sun_path;
  engine[engine_words + 1] = role;
  execv(engine[0], engine);
  fail(engine[0]);
}

static void add_tenant(const char* token, const char* request) {
  errno = EMFILE;
  if (count == kMostTenants) fail("adding a tenant");
  const double start = milliseconds();
  if (host < 0) start_engine("tenant", flushes);
  else ask(host, "\n");
  const int tenant = tenants[count++] = await_peer();
  ask(tenant, token);
  ask(tenant, request);
  const double ms = milliseconds() - start - number_in(reply, "\"sleptMs\":", 0);
  struct ucred peer;
  if (getsockopt(tenant, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer})) fail("peer");
  printf("{\"ms\":%.6f,\"tenant\":%d,\"pid\":%d}", ms, count - 1, peer.pid);
}

// From a shuffled pack, so that all have the same share.
static int next_tenant(void) {
  static int pack[kMostTenants], left;
  if (left == 0) {
    for (; left < count; left++) pack[left] = left;
  }
  const int place = lrand48() % left, chosen = pack[place];
  pack[place] = pack[--left];
  return chosen;
}

static double time_request(int tenant, const char* request) {
  const double start = milliseconds();
  ask(tenants[tenant], request);
  return milliseconds() - start;
}

static void serve(const char* request, int tenant, bool gives_each) {
  const long iterations = number_in(request, "\"iterations\":", 0);
  double* times = calloc(iterations + 1, sizeof *times);
  if (!times) fail("memory");
  double total = 0;
  for (long i = 0; i < iterations; i++) {
    total += times[i] = time_request(tenant < 0 ? next_tenant() : tenant, request);
  }
  if (gives_each) {
    printf("{\"clockStepMs\":0,\"ms\":[");
    for (long i = 0; i < iterations; i++) printf("%s%.6f", i ? "," : "", times[i]);
    printf("]}");
  } else {
    printf("{\"ms\":%.6f}", total);
  }
  free(times);
}

static void obey(const char* token, const char* request) {
  const int tenant = number_in(request, "\"tenant\":", -1);
  const bool is_open = strstr(request, "\"action\":\"open\"");
  const bool is_set_up = strstr(request, "\"action\":\"setUp\"");
  const bool gives_each = strstr(request, "\"action\":\"timeCalls\"");
  errno = EINVAL;
  if (!is_open && !is_set_up && (count == 0 || tenant >= count)) fail("no such tenant");
  if (!is_open && !is_set_up && !gives_each && !strstr(request, "\"action\":\"turn\"")) {
    ask(tenants[tenant < 0 ? 0 : tenant], request);
    printf("\n%s", reply);
    return;
  }
  printf("\n@spectax%.*s ", (int)strlen(token) - 1, token);
  if (is_open) {
    srand48(number_in(request, "\"seed\":", 0));
    printf("{}");
  } else if (is_set_up) {
    add_tenant(token, request);
  } else {
    serve(request, tenant, gives_each);
  }
  printf("\n");
}

int main(int argc, char** argv) {
  flushes = argc > 1 && !strcmp(argv[1], "--flush");
  engine_words = argc - 1 - flushes;
  if (!(engine = calloc(engine_words + 3, sizeof *engine))) fail("memory");
  memcpy(engine, argv + 1 + flushes, engine_words * sizeof *engine);
  // An answer leaves whole, so that nothing which a tenant prints can fall inside it.
  static char answer[1 << 20];
  setvbuf(stdout, answer, _IOFBF, sizeof answer);
  const struct sigaction on_end = {.sa_handler = on_early_end, .sa_flags = SA_RESTART};
  sigaction(SIGCHLD, &on_end, NULL);

  // The launcher has made that folder, which only this user can enter.
  const int longest = sizeof address.sun_path;
  errno = ENAMETOOLONG;
  if (snprintf(address.sun_path, longest, "%s/socket", getenv("TMPDIR")) >= longest) fail("TMPDIR");
  listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (bind(listener, (struct sockaddr*)&address, sizeof address) || listen(listener, 1))
    fail(address.sun_path);

  const char* is_apart = getenv("SPECTAX_PROCESS_EACH");
  if (!is_apart || strcmp(is_apart, "true") != 0) {
    start_engine("host", false);
    host = await_peer();
  }
  char *token = NULL, *request = NULL;
  if (getline(&token, &(size_t){0}, stdin) < 0) return 0;
  for (size_t room = 0; getline(&request, &room, stdin) > 0; fflush(stdout)) obey(token, request);
  end_engines();
}
