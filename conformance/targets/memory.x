/* Every Cortex-M board that QEMU is asked for. */
MEMORY {
  FLASH : ORIGIN = 0x00000000, LENGTH = 1M
  RAM : ORIGIN = 0x20000000, LENGTH = 1M
}
