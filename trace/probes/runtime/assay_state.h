/* Part of assay_probe.h: the C library, the shared state and the clock. */
#ifndef ASSAY_STATE_H
#define ASSAY_STATE_H

#define ASSAY_SHARED __attribute__((weak, visibility("default")))
#define ASSAY_LIBC(result, name, parameters) extern result assay_c_##name parameters __asm__(#name)

typedef __SIZE_TYPE__ assay_size;
typedef struct {
  long seconds, nanoseconds;
} assay_timespec;
/* Room for a mutex or a condition variable. All zeros is the initial state of both. */
typedef struct {
  long long room[16];
} assay_sync;

ASSAY_LIBC(int*, __errno_location, (void));
ASSAY_LIBC(char*, getenv, (const char*));
ASSAY_LIBC(long long, atoll, (const char*));
ASSAY_LIBC(void*, fopen, (const char*, const char*));
ASSAY_LIBC(int, fclose, (void*));
ASSAY_LIBC(int, fileno, (void*));
ASSAY_LIBC(char*, fgets, (char*, int, void*));
ASSAY_LIBC(long, write, (int, const void*, assay_size));
ASSAY_LIBC(int, getpid, (void));
ASSAY_LIBC(int, clock_gettime, (int, assay_timespec*));
ASSAY_LIBC(int, usleep, (unsigned));
ASSAY_LIBC(int, sched_yield, (void));
ASSAY_LIBC(int, pthread_once, (int*, void (*)(void)));
ASSAY_LIBC(int, pthread_setcancelstate, (int, int*));
ASSAY_LIBC(int, pthread_mutex_lock, (assay_sync*));
ASSAY_LIBC(int, pthread_mutex_unlock, (assay_sync*));
ASSAY_LIBC(int, pthread_cond_broadcast, (assay_sync*));
ASSAY_LIBC(int, pthread_cond_clockwait, (assay_sync*, assay_sync*, int, const assay_timespec*));
enum { assay_monotonic = 1, assay_cancel_disable = 1, assay_billion = 1000000000 };

/* ---- State ---- */

/* An encoded value. It lasts until the end of the observation or the `assay_log` that made it. */
typedef struct {
  const char* text;
} assay_json;
typedef struct {
  char* data;
  assay_size size, capacity;
} assay_text;
typedef struct assay_named {
  const volatile void* object;
  const char* name;
  struct assay_named* next;
} assay_named;
typedef struct assay_turn {
  const char *action, *thread;
  int number, claimed;
  struct assay_turn* next;
} assay_turn;
/* What a site knows before its code runs. */
typedef struct {
  long long start;
  char* pre;
  const char* fault;
} assay_event;

struct assay_process_state {
  int once, trace, pause_log, jitter, threads;
  long long clock;
  assay_sync names_lock;
  assay_named* names;
  const char* thread_prefix;
  assay_sync turns_lock, turn_done;
  assay_turn* turns;
  int turn_count, done, waiting, released;
  long long stall, quiet_since;
};
struct assay_thread_state {
  int number, busy, saved_errno, saved_cancel, holds_turn;
  unsigned long long random;
  const char *name, *fault;
  void *scratch, *open_expression;
};
ASSAY_SHARED struct assay_process_state assay_process;
ASSAY_SHARED __thread struct assay_thread_state assay_self;

/* ---- Text, in memory that is freed when the thread leaves the runtime ---- */

ASSAY_SHARED void assay_append_bytes(assay_text* text, const char* bytes, assay_size count) {
  if (text->size + count >= text->capacity) {
    text->capacity = 2 * (text->size + count) + 64;
    void** block = (void**)__builtin_malloc(sizeof(void*) + text->capacity);
    *block = assay_self.scratch;
    assay_self.scratch = block;
    if (text->size) __builtin_memcpy(block + 1, text->data, text->size);
    text->data = (char*)(block + 1);
  }
  __builtin_memcpy(text->data + text->size, bytes, count);
  text->size += count;
  text->data[text->size] = 0;
}

ASSAY_SHARED void assay_append(assay_text* text, const char* more) {
  assay_append_bytes(text, more, __builtin_strlen(more));
}

ASSAY_SHARED void assay_append_number(assay_text* text, const char* before, long long number) {
  char digits[24];
  __builtin_snprintf(digits, sizeof digits, "%lld", number);
  assay_append(text, before);
  assay_append(text, digits);
}

ASSAY_SHARED void assay_write_line(int file, assay_text* line) {
  assay_append(line, "\n");
  if (file >= 0) assay_c_write(file, line->data, line->size);
}

/* ---- Entering and leaving ---- */

ASSAY_SHARED const char* assay_setting(const char* name) {
  const char* value = assay_c_getenv(name);
  return value && *value ? value : 0;
}

/* The seed of this run, or 0. */
ASSAY_SHARED long long assay_seed(void) {
  return assay_setting("ASSAY_SEED") ? assay_c_atoll(assay_setting("ASSAY_SEED")) : 0;
}

ASSAY_SHARED void assay_complain(const char* setting, const char* problem) {
  assay_text line = {0, 0, 0};
  assay_append(&line, "assay_probe: ");
  assay_append(&line, assay_setting(setting));
  assay_append(&line, problem);
  assay_write_line(2, &line);
}

ASSAY_SHARED int assay_open_log(const char* setting) {
  if (!assay_setting(setting)) return -1;
  void* file = assay_c_fopen(assay_setting(setting), "ae");
  if (!file) assay_complain(setting, ": cannot be written");
  return file ? assay_c_fileno(file) : -1;
}

ASSAY_SHARED void assay_read_schedule(void) {
  char line[1024];
  void* file = assay_c_fopen(assay_setting("ASSAY_SCHEDULE"), "re");
  int known = 0;
  assay_turn** last = &assay_process.turns;
  while (file && assay_c_fgets(line, sizeof line, file)) {
    line[__builtin_strcspn(line, "\r\n")] = 0;
    if (!known) {
      known = !__builtin_strcmp(line, "assay-schedule 1");
      if (!known) break;
    } else if (*line) {
      char* action = __builtin_strdup(line);
      char* thread = action + __builtin_strcspn(action, " ");
      if (*thread) *thread++ = 0;
      assay_turn turn = {action, thread, assay_process.turn_count++, 0, 0};
      *last = (assay_turn*)__builtin_malloc(sizeof turn);
      **last = turn;
      last = &(*last)->next;
    }
  }
  if (file) assay_c_fclose(file);
  if (!known) assay_complain("ASSAY_SCHEDULE", ": not a schedule of version 1");
}

ASSAY_SHARED void assay_configure(void) {
  const char* stall = assay_setting("ASSAY_STALL_MS");
  assay_process.trace = assay_open_log("ASSAY_TRACE");
  assay_process.pause_log = assay_open_log("ASSAY_PAUSE_LOG");
  assay_process.jitter = assay_setting("ASSAY_JITTER") != 0;
  assay_process.stall = (stall ? assay_c_atoll(stall) : 250) * 1000000;
  if (assay_setting("ASSAY_SCHEDULE")) assay_read_schedule();
}

/* False for a thread that is inside already: sites that an observation reaches do nothing. */
ASSAY_SHARED int assay_enter(void) {
  if (assay_self.busy) return 0;
  assay_self.busy = 1;
  assay_self.fault = 0;
  assay_self.saved_errno = *assay_c___errno_location();
  assay_c_pthread_setcancelstate(assay_cancel_disable, &assay_self.saved_cancel);
  assay_c_pthread_once(&assay_process.once, assay_configure);
  if (!assay_self.number)
    assay_self.number = __atomic_add_fetch(&assay_process.threads, 1, __ATOMIC_RELAXED);
  *assay_c___errno_location() = assay_self.saved_errno;
  return 1;
}

ASSAY_SHARED void assay_leave(void) {
  while (assay_self.scratch) {
    void* block = assay_self.scratch;
    assay_self.scratch = *(void**)block;
    __builtin_free(block);
  }
  assay_c_pthread_setcancelstate(assay_self.saved_cancel, &assay_self.saved_cancel);
  *assay_c___errno_location() = assay_self.saved_errno;
  assay_self.busy = 0;
}

/* Nanoseconds. No two calls in a process give the same time. */
ASSAY_SHARED long long assay_now(void) {
  assay_timespec time;
  assay_c_clock_gettime(assay_monotonic, &time);
  long long now = (long long)time.seconds * assay_billion + time.nanoseconds;
  long long last = __atomic_load_n(&assay_process.clock, __ATOMIC_SEQ_CST);
  do {
    if (now <= last) now = last + 1;
  } while (!__atomic_compare_exchange_n(&assay_process.clock, &last, now, 0, __ATOMIC_SEQ_CST,
                                        __ATOMIC_SEQ_CST));
  return now;
}

#endif
