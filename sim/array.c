#include "sim/array.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

static void *checked(void *memory) {
    if (!memory) {
        abort();
    }
    return memory;
}

void *fl_allocate(size_t count, size_t size) {
    size_t bytes = (count * size / CACHE_LINE + 1) * CACHE_LINE;
    return memset(checked(aligned_alloc(CACHE_LINE, bytes)), 0, bytes);
}

void *fl_grow(void *items, size_t *capacity, size_t size) {
    *capacity += *capacity / 2 + 4;
    return checked(realloc(items, *capacity * size));
}
