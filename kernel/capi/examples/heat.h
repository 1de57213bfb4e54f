// Written by liegauge compile: u_t = u_xx
// Axes, in order: t, x
// Fields, in order: u

#pragma once
#include <stdint.h>

static const uint64_t heat[9] = {
    0x4c4750524f470001, 0x0000000200000005, 0x0002000000020000, 0x0002000001000000,
    0x0000000100010000, 0x0000000100000000, 0x0000000800010000, 0x0000000a00000000,
    0x0000000a00020000,
};
