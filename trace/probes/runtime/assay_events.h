/* Part of assay_probe.h: the lines of a trace. */
#ifndef ASSAY_EVENTS_H
#define ASSAY_EVENTS_H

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

#define ASSAY_OBSERVE(...)                                                \
  assay_fields assay_seen = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}}; \
  ASSAY_TRY(__VA_ARGS__)
#define ASSAY_TEXT(escaped) assay_append(&assay_seen.path, escaped);
#define ASSAY_KEY(...) assay_append_key(&assay_seen.path, assay_encode(__VA_ARGS__), 1);
#define ASSAY_FIELD(part, ...) \
  assay_observed(&assay_seen, &assay_seen.part, assay_encode(__VA_ARGS__));

#define ASSAY_BEGIN(event, ...)                                                   \
  {                                                                               \
    event.start = 0, event.pre = 0, event.fault = 0;                              \
    if (assay_enter_trace()) {                                                    \
      event.start = assay_now();                                                  \
      ASSAY_OBSERVE(__VA_ARGS__)                                                  \
      event.fault = assay_self.fault;                                             \
      if (assay_seen.pre.size) event.pre = __builtin_strdup(assay_seen.pre.data); \
      assay_leave();                                                              \
    }                                                                             \
  }
#define ASSAY_END(event, action, site, when, ...)                             \
  {                                                                           \
    if (assay_enter_trace()) {                                                \
      int assay_wanted = 1;                                                   \
      ASSAY_OBSERVE(if (when) { __VA_ARGS__ } else assay_wanted = 0;)         \
      if (assay_wanted) assay_write_event(action, site, &event, &assay_seen); \
      __builtin_free(event.pre);                                              \
      event.pre = 0;                                                          \
      assay_leave();                                                          \
    }                                                                         \
  }

/* Logs an action of the environment: assay_log(action), then optionally its args and its post. */
#define assay_log(action, ...)                                          \
  do {                                                                  \
    assay_event assay_logged;                                           \
    ASSAY_BEGIN(assay_logged, )                                         \
    ASSAY_END(assay_logged, action, "harness", 1,                       \
              assay_json assay_records[3] = {{0}, __VA_ARGS__};         \
              assay_append_record(&assay_seen.args, assay_records[1]);  \
              assay_append_record(&assay_seen.post, assay_records[2]);) \
  } while (0)

#endif
