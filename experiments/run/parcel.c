#include "experiments/run/parcel.h"

/* Events follow a header; or else an outcome does, and then its groups, topics, incidents and losses; and then the same
 * for what it counts for, if that is given. */
typedef struct {
    size_t event_count, group_count, topic_count, consumer_count, has_counted;
} header;

G_STATIC_ASSERT((sizeof(header) | sizeof(fl_event) | sizeof(fl_outcome) | sizeof(fl_counted) | sizeof(fl_month_part) |
                 sizeof(fl_incident) | sizeof(fl_loss)) %
                    8 ==
                0);

static void put(GString *parcel, const void *bytes, size_t size) {
    if (size > 0) {
        g_string_append_len(parcel, bytes, (gssize)size);
    }
}

static const void *take(const char **next, size_t size) {
    *next += size;
    return *next - size;
}

void fl_parcel_add_events(GString *parcel, const fl_event *events, size_t count) {
    if (count > 0) {
        put(parcel, &(header){.event_count = count}, sizeof(header));
        put(parcel, events, count * sizeof *events);
    }
}

/* An episode's topics and consumers are those that it counts for, so they travel once. */
static void put_arrays(GString *parcel, const fl_outcome *outcome, const header *head, gboolean whole) {
    put(parcel, outcome->groups, head->group_count * sizeof(fl_metrics));
    put(parcel, outcome->topics, whole ? head->topic_count * sizeof(fl_metrics) : 0);
    put(parcel, outcome->consumers, whole ? head->consumer_count * sizeof(fl_consumer_metrics) : 0);
    put(parcel, outcome->impacts, outcome->impact_count * sizeof(fl_consumer_impact));
    put(parcel, outcome->incidents, outcome->incident_count * sizeof(fl_incident));
    put(parcel, outcome->losses, outcome->loss_count * sizeof(fl_loss));
}

static void take_arrays(const char **next, fl_outcome *outcome, const header *head, const fl_outcome *same) {
    outcome->groups = take(next, head->group_count * sizeof(fl_metrics));
    outcome->topics = same ? same->topics : take(next, head->topic_count * sizeof(fl_metrics));
    outcome->consumers = same ? same->consumers : take(next, head->consumer_count * sizeof(fl_consumer_metrics));
    outcome->impacts = take(next, outcome->impact_count * sizeof(fl_consumer_impact));
    outcome->incidents = take(next, outcome->incident_count * sizeof(fl_incident));
    outcome->losses = take(next, outcome->loss_count * sizeof(fl_loss));
}

static size_t padding_after(size_t size) {
    return -size % sizeof(double);
}

void fl_parcel_add_outcome(GString *parcel, const fl_outcome *outcome, const fl_counted *counted,
                           const fl_cluster *cluster) {
    const header head = {0, cluster->group_count, cluster->topic_count, cluster->consumer_count, counted != NULL};
    put(parcel, &head, sizeof head);
    put(parcel, outcome, sizeof *outcome);
    put_arrays(parcel, outcome, &head, TRUE);
    if (counted) {
        put(parcel, counted, sizeof *counted);
        put_arrays(parcel, &counted->part, &head, counted->stratum == 0);
        put(parcel, counted->months, counted->month_count * sizeof(fl_month_part));
        put(parcel, counted->consumer_months, counted->consumer_month_size * sizeof(float));
        put(parcel, counted->firsts, head.group_count + 1);
        put(parcel, &(double){0}, padding_after(head.group_count + 1));
    }
}

gboolean fl_parcel_read(const GString *parcel, size_t *offset, const fl_consumer *consumer) {
    const char *next = parcel->str + *offset;
    const header *head = take(&next, sizeof *head);
    if (head->event_count > 0) {
        consumer->events(consumer->context, take(&next, head->event_count * sizeof(fl_event)), head->event_count);
    } else {
        fl_outcome outcome = *(const fl_outcome *)take(&next, sizeof outcome);
        take_arrays(&next, &outcome, head, NULL);
        fl_counted counted;
        if (head->has_counted) {
            counted = *(const fl_counted *)take(&next, sizeof counted);
            take_arrays(&next, &counted.part, head, counted.stratum == 0 ? NULL : &outcome);
            counted.months = take(&next, counted.month_count * sizeof(fl_month_part));
            counted.consumer_months = take(&next, counted.consumer_month_size * sizeof(float));
            counted.firsts = take(&next, head->group_count + 1 + padding_after(head->group_count + 1));
        }
        consumer->outcome(consumer->context, &outcome, head->has_counted ? &counted : NULL);
    }
    *offset = next - parcel->str;
    return head->event_count == 0;
}
