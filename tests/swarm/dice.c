#include "tests/swarm/dice.h"

#include <math.h>

fl_dice fl_dice_new(uint32_t seed) {
    return (fl_dice){g_rand_new_with_seed(seed), g_string_new(NULL)};
}

char *fl_dice_finish(fl_dice dice) {
    g_rand_free(dice.random);
    return g_string_free(dice.text, FALSE);
}

int fl_roll(fl_dice dice, int low, int high) {
    return g_rand_int_range(dice.random, low, high + 1);
}

bool fl_chance(fl_dice dice, int percent) {
    return fl_roll(dice, 1, 100) <= percent;
}

int fl_roll_scale(fl_dice dice, int low, int high) {
    return (int)(low * pow((high + 1.0) / low, g_rand_double(dice.random)));
}

const char *fl_roll_word(fl_dice dice, const char *const *words) {
    return words[fl_roll(dice, 0, (int)g_strv_length((char **)words) - 1)];
}

fl_broker_list fl_roll_brokers(fl_dice dice, int brokers, int count) {
    fl_broker_list list = {.count = count};
    for (int i = 0; i < brokers; i++) {
        int place = fl_roll(dice, 0, i);
        list.ids[i] = list.ids[place];
        list.ids[place] = i + 1;
    }
    return list;
}

void fl_put(fl_dice dice, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(dice.text, format, arguments);
    va_end(arguments);
}

void fl_put_brokers(fl_dice dice, fl_broker_list list) {
    fl_put(dice, "[");
    for (int i = 0; i < list.count; i++) {
        fl_put(dice, "%s%d", i ? ", " : "", list.ids[i]);
    }
    fl_put(dice, "]");
}
