// Decodes pairs under a policy, and watches five sensors for the heat equation. No heap.

#include <stdio.h>
#include <stdlib.h>

#include "heat.h" // liegauge compile --pde "u_t = u_xx" --lang c --name heat -o heat.h
#include "liegauge.h"

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

static void check(liegauge_status status) {
    if (status != LIEGAUGE_STATUS_OK) {
        fprintf(stderr, "liegauge: %s\n", liegauge_status_message(status));
        exit(EXIT_FAILURE);
    }
}

static void decode_pairs(void) {
    uint64_t policy[LIEGAUGE_POLICY_WORDS];
    check(liegauge_policy_init(policy, COUNT(policy), &(liegauge_policy_settings){.tau = 1e-6}));

    const double pairs[][2] = {{3, -4}, {3, 1e-9}, {3, 0}};
    for (size_t i = 0; i < COUNT(pairs); i++) {
        double p = pairs[i][0], q = pairs[i][1];
        liegauge_decoded pair;
        check(liegauge_decide(policy, p, q, false, &pair));
        if (pair.accepted) {
            printf("%g / %g: %g\n", p, q, pair.core);
        } else {
            printf("%g / %g: rejected, outcome %d\n", p, q, pair.outcome);
        }
    }
}

static void watch_sensors(void) {
    // A row twice a second, from five sensors one unit apart.
    const liegauge_axis axes[] = {{.len = 1, .step = 0.5}, {.len = 5, .step = 1}};
    const size_t fields = 1, accuracy = 2;
    static uint64_t monitor[1024]; // liegauge_monitor_words gives the exact need.
    check(liegauge_monitor_init(monitor, COUNT(monitor), heat, COUNT(heat), axes, COUNT(axes),
                                fields, accuracy));

    for (int row = 0; row < 5; row++) {
        double samples[5];
        for (int x = 0; x < 5; x++) samples[x] = x * x + row; // x^2 + 2t solves the equation.
        if (row == 4) samples[2] += 3;                        // A sensor jumps.
        liegauge_reading reading;
        check(liegauge_monitor_push(monitor, samples, COUNT(samples), &reading));
        if (reading.residual) printf("row %d: residual %.3f\n", (int)reading.row, reading.latest);
    }
}

int main(void) {
    check(liegauge_self_test());
    decode_pairs();
    watch_sensors();
}
