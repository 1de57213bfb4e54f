// The work of rows_interfaces.py through the C library. Rows have len points.

#include <stdlib.h>

#include "liegauge.h"

#define CHECK(call) if (call) abort()
#define WORK(name) void name(const double *in, double *out, int size, int len, int repeats)

// Planned on the first call, which is not timed.
static uint64_t plan[1 << 16];
static const liegauge_policy_settings settings = {.tau = 1e-3};
static int planned;

WORK(stencil) {
    liegauge_axis axis = {len, 0, 1, true};
    if (!planned++) CHECK(liegauge_stencil_init(plan, LIEGAUGE_STENCIL_WORDS, &axis, 2, 4));
    while (repeats--) CHECK(liegauge_stencil_apply(plan, in, size, 1, out, size));
}

WORK(spectral) {
    liegauge_axis axis = {len, 0, 1, true};
    if (!planned++) CHECK(liegauge_spectral_derivative_init(plan, 1 << 16, &axis, 1));
    while (repeats--) CHECK(liegauge_spectral_apply(plan, in, size, 1, out, size));
}

WORK(norm) {
    while (repeats--) CHECK(liegauge_norm_of(LIEGAUGE_NORM_L2, in, size, out));
}

WORK(decide) {
    liegauge_decoded pair;
    if (!planned++) CHECK(liegauge_policy_init(plan, LIEGAUGE_POLICY_WORDS, &settings));
    while (repeats--) {
        for (int i = 0; i < size; i += 2) CHECK(liegauge_decide(plan, in[i], in[i + 1], false, &pair));
    }
}

WORK(decode) {
    size_t pairs = size / 2;
    liegauge_batch batch = {in, pairs, in + pairs, pairs, 1, 1};
    if (!planned++) CHECK(liegauge_policy_init(plan, LIEGAUGE_POLICY_WORDS, &settings));
    while (repeats--) {
        CHECK(liegauge_decode_batch(plan, &batch, NULL, out, pairs, (void *)(out + pairs), NULL, pairs));
    }
}
