/* import.h: what must hold of importing any bytes at all. */
#pragma once

#include <stddef.h>

/* Imports the bytes and checks the cluster. Returns the scenario, or "refused: " and the message; for g_free.
 * What follows a form feed is an overlay.
 * Ends the program on an error that is not one of input, or on a scenario that does not hold what was read. */
char *fl_import_bytes(const void *bytes, size_t size);
