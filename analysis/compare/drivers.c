#include "analysis/compare/drivers.h"

#include <math.h>

#include "analysis/compare/figure.h"

enum { NAMED_MAX = 3 };

/* The topics that drive a figure are the fewest that make this much of it. */
#define MOST 0.8

/* And those that drive the chance of loss lose this many times as often as the median topic. One that is far below
 * the likeliest is left out, unless it is as far above the median: the sentence is to say how safe the rest are. */
#define LIKELIER 2
#define FAR 10

typedef struct {
    const char *name;
    double amount;
} part;

static int largest_first(gconstpointer a, gconstpointer b) {
    const part *first = a, *second = b;
    return first->amount != second->amount ? (first->amount < second->amount) - (first->amount > second->amount)
                                           : strcmp(first->name, second->name);
}

/* Of the topics in which the double at `offset` of fl_share is above zero. */
static GArray *rank_by(const GArray *shares, size_t offset) {
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(part));
    for (guint i = 0; i < shares->len; i++) {
        const fl_share *share = &g_array_index(shares, fl_share, i);
        const part one = {share->name, G_STRUCT_MEMBER(double, share, offset)};
        if (one.amount > 0) {
            g_array_append_val(parts, one);
        }
    }
    g_array_sort(parts, largest_first);
    return parts;
}

static void append_names(GString *text, const GArray *parts, guint count) {
    guint named = count > NAMED_MAX ? NAMED_MAX - 1 : count;
    for (guint i = 0; i < named; i++) {
        g_string_append_printf(text, "%s'%s'",
                               i == 0           ? ""
                               : i + 1 == count ? " and "
                                                : ", ",
                               g_array_index(parts, part, i).name);
    }
    if (named < count) {
        g_string_append_printf(text, " and %s more", fl_say_whole(count - named).text);
    }
}

static void add_concentration(GStrvBuilder *sentences, const GArray *shares, size_t offset, const char *figure,
                              guint topic_count) {
    g_autoptr(GArray) parts = rank_by(shares, offset);
    guint count = 0;
    double sum = 0;
    while (count < parts->len && sum < MOST) {
        sum += g_array_index(parts, part, count++).amount;
    }
    if (count == 0) {
        return;
    }
    if (2 * count > topic_count) { /* no few drive it, so the largest is named */
        count = 1;
        sum = g_array_index(parts, part, 0).amount;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%.0f%% of %s is in ", count == parts->len ? 100 : fmin(100 * sum, 99), figure);
    append_names(text, parts, count);
    g_string_append_printf(text, " (%s of %s topics).", fl_say_whole(count).text, fl_say_whole(topic_count).text);
    g_strv_builder_add(sentences, text->str);
}

/* Chances do not add up, so the likeliest topics are set beside the ordinary one. */
static void add_chances(GStrvBuilder *sentences, const fl_comparison *comparison, const GArray *shares,
                        guint topic_count) {
    g_autoptr(GArray) parts = rank_by(shares, offsetof(fl_share, incidents));
    double median = topic_count / 2 < parts->len ? g_array_index(parts, part, topic_count / 2).amount : 0;
    double largest = parts->len ? g_array_index(parts, part, 0).amount : 0;
    double least = MAX(LIKELIER * median, median > 0 ? MIN(largest / FAR, FAR * median) : largest / FAR);
    guint count = 0;
    while (count < parts->len && g_array_index(parts, part, count).amount > least) {
        count++;
    }
    if (count == 0 || !fl_has_ranges(comparison)) {
        return;
    }
    double rest = count < parts->len ? g_array_index(parts, part, count).amount : 0;
    g_autoptr(GString) text = g_string_new("The chance of loss is driven by ");
    append_names(text, parts, count);
    if (rest > 0) { /* a topic's mean number of losses is at least its chance of any */
        double chance = fl_scale_measure(comparison, FL_MEASURE_P_LOSS, fmin(rest, 1));
        g_string_append_printf(text, "; for any other topic it is about %s%s at most.", fl_say_chance(chance).text,
                               fl_is_yearly(comparison) ? " a year" : "");
    } else {
        g_string_append(text, "; no other topic was seen to lose a record.");
    }
    g_strv_builder_add(sentences, text->str);
}

char **fl_say_drivers(const fl_shares *topics, int policy) {
    g_autoptr(GStrvBuilder) sentences = g_strv_builder_new();
    guint topic_count = g_strv_length(topics->names);
    if (topic_count > 1) {
        const GArray *shares = topics->policies[policy];
        add_concentration(sentences, shares, offsetof(fl_share, of_unwritable), "the unavailability", topic_count);
        add_concentration(sentences, shares, offsetof(fl_share, of_lost), "the loss", topic_count);
        add_chances(sentences, topics->comparison, shares, topic_count);
    }
    return g_strv_builder_end(sentences);
}
