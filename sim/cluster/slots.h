/* slots.h: sets and ordered lists of one partition's replicas.
 * Every broker that ever holds the partition has a slot for the whole trial, so a set is a mask and a list is a word.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { FL_SLOTS_MAX = 15, FL_NO_SLOT = -1 };

typedef uint16_t fl_slot_set;

/* Slot + 1 in each four bits, the first lowest; zero ends the list. */
typedef uint64_t fl_slot_list;

/* FL_NO_SLOT gives the empty set. */
static inline fl_slot_set fl_slot_bit(int slot) {
    return (fl_slot_set)(1U << (slot & 31));
}

static inline bool fl_set_has(fl_slot_set set, int slot) {
    return (unsigned)set >> (slot & 31) & 1;
}

static inline int fl_set_size(fl_slot_set set) {
#define FL_SIZES_2(n) (n), (n) + 1, (n) + 1, (n) + 2
#define FL_SIZES_4(n) FL_SIZES_2(n), FL_SIZES_2((n) + 1), FL_SIZES_2((n) + 1), FL_SIZES_2((n) + 2)
#define FL_SIZES_6(n) FL_SIZES_4(n), FL_SIZES_4((n) + 1), FL_SIZES_4((n) + 1), FL_SIZES_4((n) + 2)
    /* Plain x86-64 has no instruction for this. */
    static const uint8_t of_byte[256] = {FL_SIZES_6(0), FL_SIZES_6(1), FL_SIZES_6(1), FL_SIZES_6(2)};
    return of_byte[set & 255] + of_byte[set >> 8];
}

static inline int fl_pair_count(int slots) {
    return slots * (slots - 1) / 2;
}

#define FL_EACH_SLOT(slot, set)                    \
    for (unsigned slot##_rest = (set), (slot) = 0; \
         slot##_rest && ((slot) = (unsigned)__builtin_ctz(slot##_rest), true); slot##_rest &= slot##_rest - 1)

/* FL_NO_SLOT for the empty list. */
static inline int fl_list_first(fl_slot_list list) {
    return (int)(list & 15) - 1;
}

static inline fl_slot_list fl_list_rest(fl_slot_list list) {
    return list >> 4;
}

static inline int fl_list_size(fl_slot_list list) {
    return list ? (67 - __builtin_clzll(list)) / 4 : 0;
}

static inline fl_slot_list fl_list_append(fl_slot_list list, int slot) {
    return list | (fl_slot_list)(slot + 1) << (4 * fl_list_size(list));
}

/* Slots 0 to count - 1, in that order. */
static inline fl_slot_list fl_list_of_first(int count) {
    return UINT64_C(0x0FEDCBA987654321) & ((UINT64_C(1) << (4 * count)) - 1);
}

static inline fl_slot_set fl_list_set(fl_slot_list list) {
    fl_slot_set set = 0;
    for (; list; list = fl_list_rest(list)) {
        set |= fl_slot_bit(fl_list_first(list));
    }
    return set;
}

/* `slot` must be in the list. */
static inline fl_slot_list fl_list_remove(fl_slot_list list, int slot) {
    const uint64_t ones = UINT64_C(0x1111111111111111);
    uint64_t differences = list ^ ones * (unsigned)(slot + 1);
    uint64_t matches = (differences - ones) & ~differences & ones << 3; /* The lowest marks the first zero. */
    uint64_t before = ((matches & -matches) >> 3) - 1;
    return (list & before) | (list >> 4 & ~before);
}

/* Takes a list of the set `from` to one of `to`: those that stay keep their order, and new ones go last. */
static inline fl_slot_list fl_list_update(fl_slot_list list, fl_slot_set from, fl_slot_set to) {
    FL_EACH_SLOT(slot, from & ~to) {
        list = fl_list_remove(list, (int)slot);
    }
    FL_EACH_SLOT(slot, to & ~from) {
        list = fl_list_append(list, (int)slot);
    }
    return list;
}

/* The members of `keep`, in the list's order. */
static inline fl_slot_list fl_list_filter(fl_slot_list list, fl_slot_set keep) {
    fl_slot_set members = fl_list_set(list);
    return fl_list_update(list, members, members & keep);
}

/* The first member of `among` in the list's order, or FL_NO_SLOT. */
static inline int fl_list_find(fl_slot_list list, fl_slot_set among) {
    while (list && !fl_set_has(among, fl_list_first(list))) {
        list = fl_list_rest(list);
    }
    return fl_list_first(list);
}
