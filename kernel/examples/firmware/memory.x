/* Change these to your chip's. */
MEMORY {
  FLASH : ORIGIN = 0x00000000, LENGTH = 128K
  RAM : ORIGIN = 0x20000000, LENGTH = 64K
}
