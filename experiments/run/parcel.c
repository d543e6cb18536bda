#include "experiments/run/parcel.h"

/* Events follow a header; or else an outcome does, and then its groups, topics, incidents and losses. */
typedef struct {
    size_t event_count, group_count, topic_count;
} header;

G_STATIC_ASSERT((sizeof(header) | sizeof(fl_event) | sizeof(fl_outcome) | sizeof(fl_incident) | sizeof(fl_loss)) % 8 ==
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

void fl_parcel_add_outcome(GString *parcel, const fl_outcome *outcome, const fl_cluster *cluster) {
    put(parcel, &(header){.group_count = cluster->group_count, .topic_count = cluster->topic_count}, sizeof(header));
    put(parcel, outcome, sizeof *outcome);
    put(parcel, outcome->groups, cluster->group_count * sizeof(fl_metrics));
    put(parcel, outcome->topics, cluster->topic_count * sizeof(fl_metrics));
    put(parcel, outcome->incidents, outcome->incident_count * sizeof(fl_incident));
    put(parcel, outcome->losses, outcome->loss_count * sizeof(fl_loss));
}

gboolean fl_parcel_read(const GString *parcel, size_t *offset, const fl_consumer *consumer) {
    const char *next = parcel->str + *offset;
    const header *head = take(&next, sizeof *head);
    if (head->event_count > 0) {
        consumer->events(consumer->context, take(&next, head->event_count * sizeof(fl_event)), head->event_count);
    } else {
        fl_outcome outcome = *(const fl_outcome *)take(&next, sizeof outcome);
        outcome.groups = take(&next, head->group_count * sizeof(fl_metrics));
        outcome.topics = take(&next, head->topic_count * sizeof(fl_metrics));
        outcome.incidents = take(&next, outcome.incident_count * sizeof(fl_incident));
        outcome.losses = take(&next, outcome.loss_count * sizeof(fl_loss));
        consumer->outcome(consumer->context, &outcome);
    }
    *offset = next - parcel->str;
    return head->event_count == 0;
}
