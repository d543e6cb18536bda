/* fuzz.h: the entry point that libFuzzer calls. tests/fuzz/run builds and runs a target. */
#pragma once

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
