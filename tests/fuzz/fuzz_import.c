/* Any file is refused with a message, or gives a scenario that loads and can be checked. */
#include <glib.h>

#include "tests/fuzz/fuzz.h"
#include "tests/support/import.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_free(fl_import_bytes(data, size));
    return 0;
}
