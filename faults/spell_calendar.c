#include "faults/spell_calendar.h"

#include <stdlib.h>

int64_t fl_occurrence_count(const fl_fault *fault, fl_time duration) {
    if (!fault->enabled || fault->random || fault->at >= duration) {
        return 0;
    }
    return fault->every ? (duration - 1 - fault->at) / fault->every + 1 : 1;
}

static int by_start(const void *a, const void *b) {
    const fl_window *first = a;
    const fl_window *second = b;
    return first->start != second->start ? (first->start > second->start ? 1 : -1) : first->fault - second->fault;
}

static void merge_windows(fl_calendar *calendar) {
    fl_window *windows = calendar->windows.items;
    qsort(windows, calendar->windows.count, sizeof *windows, by_start);
    size_t kept = 0;
    for (size_t i = 0; i < calendar->windows.count; i++) {
        fl_window *last = kept ? &windows[kept - 1] : NULL;
        if (last && windows[i].start <= last->end) {
            last->end = fl_max(last->end, windows[i].end);
        } else {
            windows[i].open_before = last ? last->open_before + windows[i].start - last->end : windows[i].start;
            *FL_PUSH(calendar->openings[windows[i].fault]) = windows[i].start;
            windows[kept++] = windows[i];
        }
    }
    calendar->windows.count = kept;
}

fl_calendar fl_calendar_new(const fl_fault *faults, const fl_spell_plan *plan) {
    fl_calendar calendar = {.openings = fl_allocate((size_t)plan->fault_count, sizeof(fl_times)),
                            .fault_count = plan->fault_count};
    for (int32_t fault = 0; fault < plan->fault_count; fault++) {
        fl_time length = fl_max(fl_from_us(plan->longest_us[fault]), 1);
        for (int64_t nth = 0; nth < fl_occurrence_count(&faults[fault], plan->duration); nth++) {
            fl_time start = faults[fault].at + nth * faults[fault].every;
            *FL_PUSH(calendar.windows) =
                (fl_window){.start = start, .end = fl_min(start + length, plan->duration), .fault = fault};
        }
    }
    if (calendar.windows.count) {
        merge_windows(&calendar);
    }
    return calendar;
}

void fl_calendar_free(fl_calendar *calendar) {
    for (int32_t fault = 0; fault < calendar->fault_count; fault++) {
        free(calendar->openings[fault].items);
    }
    free(calendar->openings);
    free(calendar->windows.items);
}

size_t fl_windows_by(const fl_calendar *calendar, fl_time time) {
    size_t low = 0;
    size_t high = calendar->windows.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (calendar->windows.items[middle].start <= time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static fl_window last_window(const fl_calendar *calendar, fl_time time) {
    size_t count = fl_windows_by(calendar, time);
    return count ? calendar->windows.items[count - 1] : (fl_window){0};
}

fl_time fl_next_open(const fl_calendar *calendar, fl_time time) {
    return fl_max(time, last_window(calendar, time).end);
}

static fl_time open_before(const fl_calendar *calendar, fl_time time) {
    fl_window last = last_window(calendar, time);
    return last.open_before + fl_max(time - last.end, 0);
}

fl_time fl_open_time(const fl_calendar *calendar, fl_time from, fl_time until) {
    return fl_max(open_before(calendar, until) - open_before(calendar, from), 0);
}
