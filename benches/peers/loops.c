/* Stencils and norms as plain loops. REACH, ODD and WEIGHTS describe a central stencil. */
#include <math.h>
#include <stddef.h>

#define REPEAT for (int repeat = 0; repeat < repeats; repeat++, ({ asm volatile("" ::: "memory"); }))

#ifdef WEIGHTS
static const double weights[] = {WEIGHTS};

#define POINT(at)                                                                              \
    ({                                                                                         \
        double sum = ODD ? 0 : weights[0] * at(0);                                             \
        for (int k = 1; k <= REACH; k++) sum += weights[k] * (ODD ? at(k) - at(-k) : at(k) + at(-k)); \
        sum;                                                                                   \
    })
#define WRAP(i) ((i) < 0 ? (i) + len : (i) >= len ? (i) - len : (i))
#define INSIDE(k) u[i + (k) * inner]
#define AROUND(k) u[WRAP(row + (k)) * inner + i]

static inline void block(const double *restrict u, double *restrict out, long len, long inner) {
    for (long i = REACH * inner; i < (len - REACH) * inner; i++) out[i] = POINT(INSIDE);
    for (long end = 0; end < 2 * REACH; end++) {
        long row = end < REACH ? end : len - 2 * REACH + end;
        for (long i = 0; i < inner; i++) out[row * inner + i] = POINT(AROUND);
    }
}

void stencil(const double *u, double *out, int outer, int len, int inner, int repeats) {
    REPEAT for (size_t at = 0; at < (size_t)outer * len * inner; at += len * inner) {
        if (inner == 1) block(u + at, out + at, len, 1);
        else block(u + at, out + at, len, inner);
    }
}
#else
#define NORM(name, step, finish)                                       \
    void name(const double *u, double *out, int len, int repeats) {    \
        REPEAT {                                                       \
            double sum = 0;                                            \
            for (int i = 0; i < len; i++) sum = step;                  \
            *out = finish;                                             \
        }                                                              \
    }
NORM(l1, sum + fabs(u[i]), sum)
NORM(l2, sum + u[i] * u[i], sqrt(sum))
NORM(max, fmax(sum, fabs(u[i])), sum)
#endif
