/* Assay's probes and pauses for C and C++ on Linux, with GCC or Clang.
 *
 * Probed files include this header before all else, so it includes nothing: a system header here
 * would fix the feature macros too early. Its definitions are weak, so a program has one of each.
 */
#ifndef ASSAY_PROBE_H
#define ASSAY_PROBE_H
#pragma GCC system_header

/* Probes share their line with the probed code, and declare variables where it stands. */
#pragma GCC diagnostic ignored "-Wmisleading-indentation"
#ifdef __cplusplus
extern "C" {
#else
#pragma GCC diagnostic ignored "-Wdeclaration-after-statement"
#endif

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

/* ---- Names ---- */

/* These two need `names_lock`. The newest entry for an address is the one that counts. */
ASSAY_SHARED const char* assay_add_name(const volatile void* object, const char* name) {
  assay_named named = {object, name ? __builtin_strdup(name) : 0, assay_process.names};
  assay_process.names = (assay_named*)__builtin_malloc(sizeof named);
  *assay_process.names = named;
  return named.name;
}

ASSAY_SHARED const char* assay_add_fresh_name(const volatile void* object, const char* prefix) {
  char name[128];
  long long highest = 0;
  assay_size length = __builtin_strlen(prefix);
  for (assay_named* named = assay_process.names; named; named = named->next) {
    if (!named->name || __builtin_strncmp(named->name, prefix, length)) continue;
    long long number = assay_c_atoll(named->name + length);
    if (number > highest) highest = number;
  }
  __builtin_snprintf(name, sizeof name, "%.100s%lld", prefix, highest + 1);
  return assay_add_name(object, name);
}

/* Names the object at an address. A null name forgets it, for memory that is used again. */
ASSAY_SHARED void assay_name(const volatile void* object, const char* name) {
  assay_c_pthread_mutex_lock(&assay_process.names_lock);
  assay_add_name(object, name);
  assay_c_pthread_mutex_unlock(&assay_process.names_lock);
}

/* The object's name. One that has none gets the next of prefix1, prefix2 and so on. */
ASSAY_SHARED const char* assay_name_of(const volatile void* object, const char* prefix) {
  if (!object) return "Nil";
  assay_c_pthread_mutex_lock(&assay_process.names_lock);
  assay_named* named = assay_process.names;
  while (named && named->object != object) named = named->next;
  const char* name = named ? named->name : 0;
  if (!name && prefix) name = assay_add_fresh_name(object, prefix);
  assay_c_pthread_mutex_unlock(&assay_process.names_lock);
  return name;
}

/* Names the running thread. */
ASSAY_SHARED void assay_name_thread(const char* name) {
  assay_c_pthread_mutex_lock(&assay_process.names_lock);
  assay_self.name = assay_add_name(0, name);
  assay_c_pthread_mutex_unlock(&assay_process.names_lock);
}

/* Sets the prefix, at first "t", from which threads that have no name get one. */
ASSAY_SHARED void assay_name_threads(const char* prefix) {
  assay_c_pthread_mutex_lock(&assay_process.names_lock);
  assay_process.thread_prefix = assay_add_name(0, prefix);
  assay_c_pthread_mutex_unlock(&assay_process.names_lock);
}

/* The name of the running thread. */
ASSAY_SHARED const char* assay_thread(void) {
  if (assay_self.name) return assay_self.name;
  assay_c_pthread_mutex_lock(&assay_process.names_lock);
  const char* prefix = assay_process.thread_prefix;
  assay_self.name = assay_add_fresh_name(0, prefix ? prefix : "t");
  assay_c_pthread_mutex_unlock(&assay_process.names_lock);
  return assay_self.name;
}

/* ---- Values ---- */

ASSAY_SHARED assay_json assay_verbatim(const char* text) {
  assay_json value = {text};
  return value;
}

ASSAY_SHARED assay_json assay_fault(const char* cause) {
  if (!assay_self.fault) assay_self.fault = cause;
  return assay_verbatim("null");
}

ASSAY_SHARED assay_json assay_boolean(int truth) { return assay_verbatim(truth ? "true" : "false"); }

ASSAY_SHARED assay_json assay_signed(long long number) {
  assay_text text = {0, 0, 0};
  assay_append_number(&text, "", number);
  return assay_verbatim(text.data);
}

ASSAY_SHARED assay_json assay_unsigned(unsigned long long number) {
  return number >> 63 ? assay_fault("an integer does not fit in 64 signed bits")
                      : assay_signed((long long)number);
}

ASSAY_SHARED assay_json assay_floating(long double number) {
  (void)number;
  return assay_fault("a floating-point number cannot be logged; cast it to an integer");
}

/* The length of the UTF-8 sequence of two or more bytes at `bytes`, or 0. */
ASSAY_SHARED assay_size assay_sequence_length(const unsigned char* bytes, assay_size left) {
  assay_size length = *bytes > 0xf4 ? 0 : *bytes >= 0xf0 ? 4 : *bytes >= 0xe0 ? 3 : 2;
  if (*bytes < 0xc2 || length > left) return 0;
  for (assay_size i = 1; i < length; ++i)
    if ((bytes[i] & 0xc0) != 0x80) return 0;
  return length;
}

ASSAY_SHARED assay_json assay_characters(const char* characters, assay_size count) {
  const unsigned char* bytes = (const unsigned char*)characters;
  assay_text text = {0, 0, 0};
  assay_append(&text, "\"");
  for (assay_size i = 0, length; i < count; i += length) {
    char escape[8];
    length = bytes[i] < 0x80 ? 1 : assay_sequence_length(bytes + i, count - i);
    if (!length) return assay_fault("a string is not UTF-8");
    if (bytes[i] < ' ' || bytes[i] == '"' || bytes[i] == '\\') {
      __builtin_snprintf(escape, sizeof escape, "\\u%04x", bytes[i]);
      assay_append(&text, escape);
    } else {
      assay_append_bytes(&text, characters + i, length);
    }
  }
  assay_append(&text, "\"");
  return assay_verbatim(text.data);
}

ASSAY_SHARED assay_json assay_string(const char* text) {
  return text ? assay_characters(text, __builtin_strlen(text)) : assay_verbatim("\"Nil\"");
}

ASSAY_SHARED assay_json assay_pointer(const volatile void* object) {
  return assay_string(assay_name_of(object, "o"));
}

ASSAY_SHARED assay_json assay_same(assay_json value) { return value; }

ASSAY_SHARED void assay_add_item(assay_text* items, assay_json item) {
  if (items->size) assay_append(items, ",");
  assay_append(items, item.text);
}

ASSAY_SHARED assay_json assay_enclose(const char* brackets, assay_text items) {
  assay_text text = {0, 0, 0};
  assay_append_bytes(&text, brackets, 1);
  if (items.size) assay_append(&text, items.data);
  assay_append(&text, brackets + 1);
  return assay_verbatim(text.data);
}

/* Appends a key without its quotes; in a path, with the escapes of a JSON Pointer. */
ASSAY_SHARED void assay_append_key(assay_text* text, assay_json key, int in_path) {
  if (*key.text == '[' || *key.text == '{') assay_fault("a key must be an integer or a name");
  for (const char* at = key.text; *at; ++at) {
    if (in_path && (*at == '~' || *at == '/'))
      assay_append(text, *at == '~' ? "~0" : "~1");
    else if (*at != '"')
      assay_append_bytes(text, at, 1);
  }
}

ASSAY_SHARED void assay_add_field(assay_text* fields, assay_json key, assay_json value) {
  assay_append(fields, fields->size ? ",\"" : "\"");
  assay_append_key(fields, key, 0);
  assay_append(fields, "\":");
  assay_append(fields, value.text);
}

/* An object from `count` keys and values in turn. */
ASSAY_SHARED assay_json assay_object(const assay_json* parts, assay_size count) {
  assay_text fields = {0, 0, 0};
  if (count % 2) return assay_fault("assay_record takes keys and values in turn");
  for (assay_size i = 0; i < count; i += 2) assay_add_field(&fields, parts[i], parts[i + 1]);
  return assay_enclose("{}", fields);
}

ASSAY_SHARED assay_json assay_sequence(const assay_json* parts, assay_size count) {
  assay_text items = {0, 0, 0};
  for (assay_size i = 0; i < count; ++i) assay_add_item(&items, parts[i]);
  return assay_enclose("[]", items);
}

#define assay_bool(...) assay_boolean((__VA_ARGS__) ? 1 : 0)
#define assay_has(...) assay_record("$has", (__VA_ARGS__))
#define assay_added(...) assay_record("$added", (__VA_ARGS__))
#define assay_removed(...) assay_record("$removed", (__VA_ARGS__))
/* An array of `item` for each round of a loop: assay_collect(n->id, for (n = a; n; n = n->next)) */
#define assay_collect(item, ...)                                  \
  (__extension__({                                                \
    assay_text assay_items = {0, 0, 0};                           \
    __VA_ARGS__ assay_add_item(&assay_items, assay_encode(item)); \
    assay_enclose("[]", assay_items);                             \
  }))
#define assay_array(items, count) \
  assay_collect((items)[assay_i], for (long assay_i = 0; assay_i < (long)(count); ++assay_i))

/* ---- Events ---- */

/* The `args`, `pre` and `post` of an event so far, and the path of the next field. */
typedef struct {
  assay_text args, pre, post, path;
} assay_fields;

ASSAY_SHARED void assay_observed(assay_fields* fields, assay_text* part, assay_json value) {
  assay_append(part, part->size ? ",\"" : "\"");
  if (fields->path.size) assay_append(part, fields->path.data);
  assay_append(part, "\":");
  assay_append(part, value.text);
  fields->path.size = 0;
}

ASSAY_SHARED void assay_append_part(assay_text* line, const char* key, const char* fields) {
  if (!fields || !*fields) return;
  assay_append(line, key);
  assay_append(line, fields);
  assay_append(line, "}");
}

ASSAY_SHARED void assay_write_event(const char* action, const char* site, const assay_event* event,
                                    const assay_fields* fields) {
  assay_text line = {0, 0, 0};
  const char* fault = event->fault ? event->fault : assay_self.fault;
  if (fault) {
    assay_text message = {0, 0, 0};
    assay_append(&message, site);
    assay_append(&message, ": ");
    assay_append(&message, fault);
    assay_add_field(&line, assay_verbatim("probe_error"), assay_string(message.data));
  } else {
    assay_add_field(&line, assay_verbatim("action"), assay_string(action));
    assay_append_part(&line, ",\"args\":{", fields->args.data);
    assay_append_part(&line, ",\"pre\":{", event->pre);
    assay_append_part(&line, ",\"post\":{", fields->post.data);
    assay_add_field(&line, assay_verbatim("site"), assay_string(site));
    assay_append_number(&line, ",\"thread\":\"", assay_c_getpid());
    assay_append_number(&line, ".", assay_self.number);
    assay_append_number(&line, "\",\"start\":", event->start);
    assay_append_number(&line, ",\"end\":", assay_now());
  }
  assay_text whole = {0, 0, 0};
  assay_append(&whole, assay_enclose("{}", line).text);
  assay_write_line(assay_process.trace, &whole);
}

/* Enters the runtime if there is a trace to write. */
ASSAY_SHARED int assay_enter_trace(void) {
  if (!assay_enter()) return 0;
  if (assay_process.trace >= 0) return 1;
  assay_leave();
  return 0;
}

ASSAY_SHARED void assay_append_record(assay_text* fields, assay_json record) {
  if (!record.text) return;
  if (*record.text != '{')
    assay_fault("assay_log takes an action and up to two assay_record(...)");
  else
    assay_append_bytes(fields, record.text + 1, __builtin_strlen(record.text) - 2);
}

#define ASSAY_OBSERVE(...)                                               \
  assay_fields assay_seen = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}}; \
  ASSAY_TRY(__VA_ARGS__)
#define ASSAY_TEXT(escaped) assay_append(&assay_seen.path, escaped);
#define ASSAY_KEY(...) assay_append_key(&assay_seen.path, assay_encode(__VA_ARGS__), 1);
#define ASSAY_FIELD(part, ...) \
  assay_observed(&assay_seen, &assay_seen.part, assay_encode(__VA_ARGS__));

#define ASSAY_BEGIN(event, ...)                                              \
  {                                                                          \
    event.start = 0, event.pre = 0, event.fault = 0;                         \
    if (assay_enter_trace()) {                                               \
      event.start = assay_now();                                             \
      ASSAY_OBSERVE(__VA_ARGS__)                                             \
      event.fault = assay_self.fault;                                        \
      if (assay_seen.pre.size) event.pre = __builtin_strdup(assay_seen.pre.data); \
      assay_leave();                                                         \
    }                                                                        \
  }
#define ASSAY_END(event, action, site, when, ...)                       \
  {                                                                     \
    if (assay_enter_trace()) {                                          \
      int assay_wanted = 1;                                             \
      ASSAY_OBSERVE(if (when){__VA_ARGS__} else assay_wanted = 0;)      \
      if (assay_wanted) assay_write_event(action, site, &event, &assay_seen); \
      __builtin_free(event.pre);                                        \
      event.pre = 0;                                                    \
      assay_leave();                                                    \
    }                                                                   \
  }

/* Logs an action of the environment: assay_log(action), then optionally its args and its post. */
#define assay_log(action, ...)                                              \
  do {                                                                      \
    assay_event assay_logged;                                               \
    ASSAY_BEGIN(assay_logged, )                                             \
    ASSAY_END(assay_logged, action, "harness", 1,                           \
              assay_json assay_records[3] = {{0}, __VA_ARGS__};             \
              assay_append_record(&assay_seen.args, assay_records[1]);      \
              assay_append_record(&assay_seen.post, assay_records[2]);)     \
  } while (0)

/* ---- Pauses ---- */

ASSAY_SHARED void assay_jitter(void) {
  if (!assay_enter()) return;
  if (assay_process.jitter) {
    if (!assay_self.random)
      assay_self.random = ((unsigned long long)assay_seed() * 1009 + (unsigned)assay_self.number) *
                          0x9e3779b97f4a7c15ULL;
    assay_self.random = assay_self.random * 6364136223846793005ULL + 1442695040888963407ULL;
    unsigned draw = (unsigned)(assay_self.random >> 40);
    if (draw % 4 == 0) assay_c_sched_yield();
    if (draw % 4 == 1) assay_c_usleep(draw / 4 % 100);
  }
  assay_leave();
}

/* A line of the pause log, with the number of the current turn if `numbered`. */
ASSAY_SHARED void assay_report(const char* what, int numbered) {
  assay_text line = {0, 0, 0};
  assay_append(&line, what);
  if (numbered) assay_append_number(&line, " ", assay_process.done);
  assay_write_line(assay_process.pause_log, &line);
}

ASSAY_SHARED int assay_lists(const char* actions, const char* action) {
  for (assay_size length; *actions; actions += length + (actions[length] == ' ')) {
    length = __builtin_strcspn(actions, " ");
    if (!__builtin_strncmp(actions, action, length) && !action[length]) return 1;
  }
  return 0;
}

/* These two need `turns_lock`. A thread with no turn left gets the number after the last. */
ASSAY_SHARED int assay_claim(const char* actions) {
  for (assay_turn* turn = assay_process.turns; turn; turn = turn->next) {
    if (turn->claimed || !assay_lists(actions, turn->action)) continue;
    if (*turn->thread && __builtin_strcmp(turn->thread, assay_thread())) continue;
    turn->claimed = assay_self.holds_turn = 1;
    return turn->number;
  }
  return assay_process.turn_count;
}

ASSAY_SHARED void assay_wait_for(int turn) {
  struct assay_process_state* all = &assay_process;
  if (all->done >= turn) return;
  if (!all->waiting++) all->quiet_since = assay_now();
  assay_report("waiting", 0);
  while (all->done < turn && !all->released) {
    long long limit = all->quiet_since + all->stall;
    assay_timespec until = {(long)(limit / assay_billion), (long)(limit % assay_billion)};
    if (assay_now() < limit) {
      assay_c_pthread_cond_clockwait(&all->turn_done, &all->turns_lock, assay_monotonic, &until);
    } else {
      all->released = 1;
      assay_report("stalled", 1);
      assay_c_pthread_cond_broadcast(&all->turn_done);
    }
  }
  --all->waiting;
  assay_report("resumed", 0);
}

/* The pause point of these actions, which spaces separate. */
ASSAY_SHARED void assay_pause(const char* actions) {
  if (!assay_enter()) return;
  if (assay_process.turn_count && !assay_self.holds_turn) {
    assay_c_pthread_mutex_lock(&assay_process.turns_lock);
    if (!assay_process.released) assay_wait_for(assay_claim(actions));
    assay_c_pthread_mutex_unlock(&assay_process.turns_lock);
  }
  assay_leave();
}

/* The logging position of a site, which ends the thread's turn. */
ASSAY_SHARED void assay_passed(void) {
  if (!assay_self.holds_turn || !assay_enter()) return;
  assay_self.holds_turn = 0;
  assay_c_pthread_mutex_lock(&assay_process.turns_lock);
  if (!assay_process.released) {
    assay_report("done", 1);
    ++assay_process.done;
    assay_process.quiet_since = assay_now();
    assay_c_pthread_cond_broadcast(&assay_process.turn_done);
  }
  assay_c_pthread_mutex_unlock(&assay_process.turns_lock);
  assay_leave();
}

/* ---- What differs between the languages ----
 *
 * ASSAY_FIRST(statements) runs them as an expression of type void.
 * ASSAY_BIND(expression) declares `assay_value`.
 * ASSAY_AROUND(use, events, (before), (after), value, expression) runs statements on both sides of
 * the expression, where they see the array `assay_at` of that many events. `use` is Read where only
 * the expression's value matters, else Keep. `value` is ASSAY_VALUE(expression) if `after` reads
 * `assay_value`, else ASSAY_NO_VALUE.
 */
#define ASSAY_SPREAD(...) __VA_ARGS__

#ifndef __cplusplus

#define ASSAY_TRY(...) {__VA_ARGS__}
#define ASSAY_FIRST(...) (__extension__({ __VA_ARGS__(void) 0; }))
#define ASSAY_BIND(...) __extension__ __auto_type assay_value = (__VA_ARGS__);
#define ASSAY_IS_VOID(...) __builtin_types_compatible_p(__typeof__((void)0, __VA_ARGS__), void)
#define ASSAY_AROUND(use, events, before, after, value, ...)                                    \
  (__extension__({                                                                              \
    assay_event assay_at[events] __attribute__((unused));                                       \
    ASSAY_SPREAD before __auto_type assay_value = __builtin_choose_expr(                        \
        ASSAY_IS_VOID(__VA_ARGS__), ((void)(__VA_ARGS__), 0), ((void)0, __VA_ARGS__));          \
    ASSAY_SPREAD after __builtin_choose_expr(ASSAY_IS_VOID(__VA_ARGS__), (void)0, assay_value); \
  }))

/* clang-format off */
enum { assay_pointer_class = 5 };
#define assay_encode(...) (__extension__ _Generic((__VA_ARGS__),                            \
    assay_json: assay_same, _Bool: assay_boolean,                                           \
    char*: assay_string, const char*: assay_string,                                         \
    unsigned long: assay_unsigned, unsigned long long: assay_unsigned,                      \
    float: assay_floating, double: assay_floating, long double: assay_floating,             \
    default: __builtin_choose_expr(__builtin_classify_type(__VA_ARGS__) == assay_pointer_class, \
                                   assay_pointer, assay_signed))(__VA_ARGS__))
/* clang-format on */

/* Encodes up to 12 arguments, and passes the array to `make`. */
#define ASSAY_TWELVE(make, count, a, b, c, d, e, f, g, h, i, j, k, l, ...)                     \
  make((assay_json[]){assay_encode(a), assay_encode(b), assay_encode(c), assay_encode(d),      \
                      assay_encode(e), assay_encode(f), assay_encode(g), assay_encode(h),      \
                      assay_encode(i), assay_encode(j), assay_encode(k), assay_encode(l)},     \
       count + 0 * sizeof(char[count <= 12 ? 1 : -1]))
#define ASSAY_17TH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, ...) q
#define ASSAY_ENCODE_ALL(make, ...)                                                            \
  ASSAY_TWELVE(make,                                                                           \
               ASSAY_17TH(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, ), \
               __VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
#define assay_record(...) ASSAY_ENCODE_ALL(assay_object, __VA_ARGS__)
#define assay_tuple(...) ASSAY_ENCODE_ALL(assay_sequence, __VA_ARGS__)

#else
}

#define assay_encode(...) ::assay_probe::encode((__VA_ARGS__))

extern "C++" {
namespace assay_probe {

template <bool, class T = assay_json>
struct If {};
template <class T>
struct If<true, T> {
  typedef T type;
};
/* Of two overloads that both fit, the one with the higher rank is taken. */
template <int N>
struct Rank : Rank<N - 1> {};
template <>
struct Rank<0> {};
template <class T>
T& some();

/* Library types are known by their members, since their headers are not included. */
#define ASSAY_ENCODER(rank, ...) \
  template <class T>             \
  static auto of(const T& value, Rank<rank>)->decltype((void)(__VA_ARGS__), assay_json())

template <int>
void get();
template <class T>
assay_json encode(const T& value);

template <int Index, int Count>
struct Elements {
  template <class T>
  static void add(assay_text* items, const T& tuple) {
    assay_add_item(items, encode(get<Index>(tuple)));
    Elements<Index + 1, Count>::add(items, tuple);
  }
};
template <int Count>
struct Elements<Count, Count> {
  template <class T>
  static void add(assay_text*, const T&) {}
};

template <class Adaptor>
struct Inside : Adaptor {
  static assay_json of(const Adaptor& adaptor) { return encode(adaptor.*&Inside::c); }
};

struct Encoder {
  typedef Rank<10> Best;
  static assay_json of(assay_json value, Best) { return value; }
  template <class T>
  static auto of(const T& value, Rank<9>) ->
      typename If<!__is_class(T) && !__is_union(T), decltype(assay_string(value))>::type {
    return assay_string(value);
  }
  template <class T, assay_size N>
  static assay_json of(const T (&items)[N], Rank<8>) {
    return assay_array(items, N);
  }
  template <class T>
  static assay_json of(T* const& pointer, Rank<7>) {
    return assay_pointer((const volatile void*)pointer);
  }
  template <class T>
  static typename If<!__is_class(T) && !__is_union(T)>::type of(const T& value, Rank<6>) {
    return scalar(value);
  }
  ASSAY_ENCODER(6, value.is_lock_free(), value.load()) { return encode(value.load()); }
  ASSAY_ENCODER(5, some<typename T::traits_type>(), assay_characters(value.data(), value.size())) {
    return assay_characters(value.data(), value.size());
  }
  ASSAY_ENCODER(5, value.has_value(), *value) {
    return value.has_value() ? encode(*value) : assay_string(0);
  }
  ASSAY_ENCODER(5, (typename T::element_type*)0, assay_pointer(value.get())) {
    return assay_pointer(value.get());
  }
  ASSAY_ENCODER(4, some<typename T::mapped_type>(), value.begin()) {
    assay_text fields = {0, 0, 0};
    for (const auto& entry : value)
      assay_add_field(&fields, encode(entry.first), encode(entry.second));
    return assay_enclose("{}", fields);
  }
  ASSAY_ENCODER(3, value.begin() != value.end()) {
    return assay_collect(item, for (const auto& item : value));
  }
  ASSAY_ENCODER(2, some<typename T::container_type>()) { return Inside<T>::of(value); }
  template <template <class...> class Tuple, class... T>
  static auto of(const Tuple<T...>& tuple, Rank<1>) -> decltype((void)get<0>(tuple), assay_json()) {
    assay_text items = {0, 0, 0};
    Elements<0, sizeof...(T)>::add(&items, tuple);
    return assay_enclose("[]", items);
  }
  template <class T>
  static assay_json of(const T& object, Rank<0>) {
    const char* name = assay_name_of(__builtin_addressof(object), 0);
    return name ? assay_string(name)
                : assay_fault("an object has no name; log its members, or assay_name_of(&it, prefix)");
  }

  static assay_json scalar(bool value) { return assay_boolean(value); }
  static assay_json scalar(unsigned long value) { return assay_unsigned(value); }
  static assay_json scalar(unsigned long long value) { return assay_unsigned(value); }
  static assay_json scalar(float value) { return assay_floating(value); }
  static assay_json scalar(double value) { return assay_floating(value); }
  static assay_json scalar(long double value) { return assay_floating(value); }
  template <class T>
  static assay_json scalar(T value) {
    return assay_signed(static_cast<long long>(value));
  }
};

template <class T>
assay_json encode(const T& value) {
  return Encoder::of(value, Encoder::Best());
}

/* The events of an expression that is being evaluated. A thread's open ones form a stack. */
struct Open {
  void* outer;
  assay_event* events;
};
template <int Count>
struct Opened : Open {
  assay_event storage[Count];
  template <class Before>
  explicit Opened(const Before& before) : storage() {
    before(storage);
    events = storage;
    outer = assay_self.open_expression;
    assay_self.open_expression = static_cast<Open*>(this);
  }
  ~Opened() {
    if (assay_self.open_expression == static_cast<Open*>(this)) assay_self.open_expression = outer;
    for (assay_event& event : storage) __builtin_free(event.pre);
  }
};

inline assay_event* close_expression() {
  Open* open = static_cast<Open*>(assay_self.open_expression);
  assay_self.open_expression = open->outer;
  return open->events;
}

/* `(expression, Keep())` is a `Kept`, or for a void expression, by the built-in comma, a `Keep`. */
struct Keep {
  template <class After>
  void then(const After& after) const {
    after(close_expression(), 0);
  }
};
struct Read : Keep {};
template <class Stored, class Result>
struct Kept {
  Stored value;
  template <class After>
  Result then(const After& after) {
    after(close_expression(), value);
    return static_cast<Stored&&>(value);
  }
};

/* An atomic is loaded here, so that the event covers the load and sees the value that is used. */
template <class T>
auto keep(T& atomic, Rank<1>)
    -> decltype((void)atomic.is_lock_free(),
                Kept<decltype(atomic.load()), decltype(atomic.load())>()) {
  return {atomic.load()};
}
template <class T>
Kept<T&&, T> keep(T&& value, Rank<0>) {
  return {static_cast<T&&>(value)};
}
template <class T>
struct Plain {
  typedef T type;
};
template <class T>
struct Plain<T&> : Plain<T> {};
template <class T>
struct Plain<T&&> : Plain<T> {};
template <class T, class Use>
struct Copied {
  enum { value = __is_same(Use, Read) && !__is_class(T) && !__is_union(T) };
};

template <class T, class Use>
auto operator,(T&& value, Use) ->
    typename If<__is_base_of(Keep, Use) && !Copied<typename Plain<T>::type, Use>::value,
                decltype(keep(static_cast<T&&>(value), Rank<1>()))>::type {
  return keep(static_cast<T&&>(value), Rank<1>());
}
template <class T>
typename If<Copied<T, Read>::value, Kept<T, T> >::type operator,(T value, Read) {
  return {value};
}

struct Ignored {
  template <class T>
  Ignored(const T&) {}
};

}  // namespace assay_probe

template <class... T>
assay_json assay_record(const T&... keys_and_values) {
  const assay_json parts[] = {assay_probe::encode(keys_and_values)..., {0}};
  return assay_object(parts, sizeof...(T));
}

template <class... T>
assay_json assay_tuple(const T&... items) {
  const assay_json parts[] = {assay_probe::encode(items)..., {0}};
  return assay_sequence(parts, sizeof...(T));
}

/* An array of what `function` gives for each item of `container`. */
template <class Container, class Function>
assay_json assay_map(const Container& container, Function function) {
  return assay_collect(assay_probe::encode(function(item)), for (const auto& item : container));
}
}

#ifdef __cpp_exceptions
#define ASSAY_TRY(...)                                \
  try {                                               \
    __VA_ARGS__                                       \
  } catch (...) {                                     \
    assay_fault("an observation threw an exception"); \
  }
#else
#define ASSAY_TRY(...) {__VA_ARGS__}
#endif

#if __cplusplus >= 201402L
#define ASSAY_VALUE(...) const auto& assay_value
#else
#define ASSAY_VALUE(...) \
  const decltype(((__VA_ARGS__), ::assay_probe::Read()).value)& assay_value
#endif
#define ASSAY_NO_VALUE ::assay_probe::Ignored
#define ASSAY_FIRST(...) [&] { __VA_ARGS__ }()
#define ASSAY_BIND(...) const auto& assay_value = (__VA_ARGS__);
#define ASSAY_EVENTS assay_event* assay_at __attribute__((unused))
#define ASSAY_AROUND(use, events, before, after, value, ...)                        \
  (((void)::assay_probe::Opened<events>([&](ASSAY_EVENTS) { ASSAY_SPREAD before }), \
    (__VA_ARGS__)),                                                                 \
   ::assay_probe::use())                                                            \
      .then([&](ASSAY_EVENTS, value) { ASSAY_SPREAD after })

#endif
#endif
