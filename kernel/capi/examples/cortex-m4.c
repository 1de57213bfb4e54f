// The least start-up code for a Cortex-M4F under QEMU. On a real board, use the vendor's.

#include <stdint.h>

void _start(void); // newlib's: it asks the emulator for the memory, and calls main.

static void reset(void) {
    *(volatile uint32_t *)0xe000ed88 |= 0xf << 20; // Turns the floating-point registers on.
    __asm__ volatile("dsb; isb");
    _start();
}

__attribute__((section(".vectors"))) void (*const vectors[])(void) = {
    (void (*)(void))0x20400000, // The first stack.
    reset,
};
