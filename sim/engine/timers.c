#include "sim/engine/timers.h"

#include <stdlib.h>

/* By due time and then by order, with no branch for the processor to guess. */
static bool earlier(const fl_queued_timer *a, const fl_queued_timer *b) {
    return a->due < b->due + (a->order < b->order);
}

static void put(fl_timers *timers, size_t position, fl_queued_timer entry) {
    timers->heap.items[position] = entry;
    timers->slots.items[entry.timer].position = (int32_t)position;
}

/* Puts `entry` in the hole at `position`, or wherever up or down the heap it belongs. */
static void sift(fl_timers *timers, size_t position, fl_queued_timer entry) {
    const fl_queued_timer *heap = timers->heap.items;
    while (position > 0 && earlier(&entry, &heap[(position - 1) / 2])) {
        put(timers, position, heap[(position - 1) / 2]);
        position = (position - 1) / 2;
    }
    for (size_t child = 2 * position + 1; child < timers->heap.count; child = 2 * position + 1) {
        child += child + 1 < timers->heap.count && earlier(&heap[child + 1], &heap[child]);
        if (!earlier(&heap[child], &entry)) {
            break;
        }
        put(timers, position, heap[child]);
        position = child;
    }
    put(timers, position, entry);
}

int32_t fl_timers_add(fl_timers *timers) {
    *FL_PUSH(timers->slots) = (fl_timer_slot){.due = FL_NEVER};
    return (int32_t)timers->slots.count - 1;
}

void fl_timers_cancel_all(fl_timers *timers) {
    for (size_t i = 0; i < timers->heap.count; i++) {
        timers->slots.items[timers->heap.items[i].timer].due = FL_NEVER;
    }
    timers->heap.count = 0;
}

void fl_timers_free(fl_timers *timers) {
    free(timers->heap.items);
    free(timers->slots.items);
}

void fl_timers_set(fl_timers *timers, int32_t timer, fl_time due) {
    fl_timer_slot *slot = &timers->slots.items[timer];
    bool queued = slot->due < FL_NEVER;
    slot->due = fl_min(due, FL_NEVER);
    if (due < FL_NEVER) {
        size_t position = queued ? (size_t)slot->position : timers->heap.count;
        if (!queued) {
            (void)FL_PUSH(timers->heap);
        }
        sift(timers, position, (fl_queued_timer){due, timers->next_order++, timer});
    } else if (queued && (size_t)slot->position < --timers->heap.count) {
        sift(timers, (size_t)slot->position, timers->heap.items[timers->heap.count]);
    }
}

int32_t fl_timers_pop(fl_timers *timers) {
    int32_t timer = timers->heap.items[0].timer;
    fl_timers_set(timers, timer, FL_NEVER);
    return timer;
}
