/* Part of assay_probe.h: encoding values and wrapping expressions in C. */
#ifndef ASSAY_C_H
#define ASSAY_C_H

#define ASSAY_TRY(...) \
  { __VA_ARGS__ }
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

/* Encodes up to 32 arguments, and passes the array to `make`. More do not compile. */
#define ASSAY_EIGHT(a, b, c, d, e, f, g, h, ...)                                       \
  assay_encode(a), assay_encode(b), assay_encode(c), assay_encode(d), assay_encode(e), \
      assay_encode(f), assay_encode(g), assay_encode(h)
#define ASSAY_AFTER_EIGHT(a, b, c, d, e, f, g, h, ...) __VA_ARGS__
#define ASSAY_HEAD(a, ...) a
#define ASSAY_PASS(macro, ...) macro(__VA_ARGS__)
#define ASSAY_SKIP(...) ASSAY_AFTER_EIGHT(__VA_ARGS__)
#define ASSAY_SKIP_16(...) ASSAY_SKIP(ASSAY_SKIP(__VA_ARGS__))
#define ASSAY_PADDED(make, count, ...)                                                  \
  make((assay_json[]){ASSAY_PASS(ASSAY_EIGHT, __VA_ARGS__),                             \
                      ASSAY_PASS(ASSAY_EIGHT, ASSAY_SKIP(__VA_ARGS__)),                 \
                      ASSAY_PASS(ASSAY_EIGHT, ASSAY_SKIP_16(__VA_ARGS__)),              \
                      ASSAY_PASS(ASSAY_EIGHT, ASSAY_SKIP(ASSAY_SKIP_16(__VA_ARGS__)))}, \
       count + 0 * sizeof(char[count <= 32 ? 1 : -1]))
#define ASSAY_COUNT(...)                                                                          \
  ASSAY_PASS(ASSAY_HEAD, ASSAY_SKIP_16(ASSAY_SKIP_16(ASSAY_SKIP_16(                               \
                             __VA_ARGS__, 48, 47, 46, 45, 44, 43, 42, 41, 40, 39, 38, 37, 36, 35, \
                             34, 33, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18,  \
                             17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0))))
#define ASSAY_ENCODE_ALL(make, ...)                                                                \
  ASSAY_PADDED(make, ASSAY_COUNT(__VA_ARGS__), __VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, \
               0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
#define assay_record(...) ASSAY_ENCODE_ALL(assay_object, __VA_ARGS__)
#define assay_tuple(...) ASSAY_ENCODE_ALL(assay_sequence, __VA_ARGS__)

#endif
