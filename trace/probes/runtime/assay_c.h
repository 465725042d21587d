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

/* Encodes up to 12 arguments, and passes the array to `make`. */
#define ASSAY_TWELVE(make, count, a, b, c, d, e, f, g, h, i, j, k, l, ...)                 \
  make((assay_json[]){assay_encode(a), assay_encode(b), assay_encode(c), assay_encode(d),  \
                      assay_encode(e), assay_encode(f), assay_encode(g), assay_encode(h),  \
                      assay_encode(i), assay_encode(j), assay_encode(k), assay_encode(l)}, \
       count + 0 * sizeof(char[count <= 12 ? 1 : -1]))
#define ASSAY_17TH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, ...) q
#define ASSAY_ENCODE_ALL(make, ...)                                                              \
  ASSAY_TWELVE(make,                                                                             \
               ASSAY_17TH(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, ), \
               __VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
#define assay_record(...) ASSAY_ENCODE_ALL(assay_object, __VA_ARGS__)
#define assay_tuple(...) ASSAY_ENCODE_ALL(assay_sequence, __VA_ARGS__)

#endif
