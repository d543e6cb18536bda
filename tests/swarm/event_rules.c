/* event_rules.c: events come in order, and each follows from an earlier one. */
#include "tests/swarm/watch.h"

static void check_order(fl_watch *watch, const fl_event *event) {
    int64_t seq = watch->events->len;
    const fl_event *earlier = (const fl_event *)watch->events->data;
    const char *kind = fl_event_kind_names[event->kind];
    FL_REQUIRE(event->time >= (seq ? earlier[seq - 1].time : 0) && event->time <= watch->duration, watch,
               event->partition, "event times never fall", "%s is at %" PRId64 " us", kind, event->time);
    if (event->cause < FL_NO_CAUSE || event->cause >= seq) {
        fl_watch_fail(watch, event->partition, "causes point backwards", "%s names %" PRId64, kind, event->cause);
    } else if (event->cause != FL_NO_CAUSE) {
        FL_REQUIRE(event->fault == earlier[event->cause].fault, watch, event->partition,
                   "an event and its cause share a fault", "%s, number %" PRId64, kind, seq);
    }
    bool counts = event->kind == FL_EVENT_LOSS || event->kind == FL_EVENT_EXPIRY;
    FL_REQUIRE(event->records >= counts, watch, event->partition, "events count real records", "%s of %" PRId64, kind,
               event->records);
}

static int slot_of(const fl_cluster *cluster, const fl_event *event) {
    for (int slot = 0; slot < cluster->partitions[event->partition].slot_count; slot++) {
        if (fl_slot_node(cluster, event->partition, slot) == event->node) {
            return slot;
        }
    }
    return FL_NO_SLOT;
}

static void check_change(fl_watch *watch, const fl_event *event) {
    fl_partition_watch *seen = &watch->partitions[event->partition];
    const fl_event *last = &seen->last_change;
    FL_REQUIRE(event->leader == FL_NO_SLOT || fl_set_has(fl_list_set(event->isr), event->leader), watch,
               event->partition, "the leader is in the ISR", "not in change %u", watch->events->len);
    FL_REQUIRE(event->leader_epoch >= last->leader_epoch + (event->leader != last->leader), watch, event->partition,
               "each leader has a new epoch", "%d follows %d", event->leader_epoch, last->leader_epoch);
    seen->news.replaced_after_join |= seen->news.joiners && event->leader != last->leader;
    int joiner = event->reason == FL_REASON_CAUGHT_UP ? slot_of(&watch->policy->cluster, event) : FL_NO_SLOT;
    if (joiner != FL_NO_SLOT) {
        seen->news.joiners = fl_list_append(seen->news.joiners, joiner);
        seen->news.joined = fl_list_append(seen->news.joined, last->leader);
    }
    if (event->kind == FL_EVENT_ELECTION) {
        FL_REQUIRE(fl_set_has(fl_list_set(last->isr) | last->elr | fl_slot_bit(joiner), event->leader), watch,
                   event->partition, "a clean leader comes from the ISR or ELR", "not in change %u",
                   watch->events->len);
    }
    for (int slot = 0; slot < FL_SLOTS_MAX; slot++) {
        if (event->leader_epoch != last->leader_epoch || !fl_set_has(fl_list_set(last->isr), slot)) {
            seen->lagging[slot].renewed = event->time;
        }
    }
    seen->news.lagged |= event->reason == FL_REASON_LAGGING ? fl_list_set(last->isr) & ~fl_list_set(event->isr) : 0;
    if (event->kind == FL_EVENT_ELECTION || event->kind == FL_EVENT_UNCLEAN_ELECTION) {
        seen->news.elected = event->reason;
        seen->news.left_isr = event->node != FL_NO_NODE;
    }
    seen->news.leaderships += event->leader != FL_NO_SLOT && event->leader_epoch != last->leader_epoch;
    seen->at_risk |= event->kind == FL_EVENT_UNCLEAN_ELECTION;
    seen->had_stray_elr |= (event->elr & ~fl_list_set(event->replicas)) != 0;
    seen->last_change = *event;
}

static void note_news(fl_watch *watch, const fl_event *event) {
    fl_partition_watch *seen = &watch->partitions[event->partition];
    if (event->kind == FL_EVENT_TRUNCATION) {
        fl_slot_set slot = fl_slot_bit(slot_of(&watch->policy->cluster, event));
        seen->news.skipped |= event->reason == FL_REASON_RETENTION ? slot : 0;
        seen->news.diverged |= event->reason == FL_REASON_DIVERGED ? slot : 0;
        seen->news.deleted |= event->reason == FL_REASON_REASSIGNED ? slot : 0;
        seen->news.damaged |= event->reason == FL_REASON_POWER_LOSS || event->reason == FL_REASON_DISK_LOSS ||
                                      event->reason == FL_REASON_METADATA_LOST
                                  ? slot
                                  : 0;
    } else if (event->kind == FL_EVENT_LOSS) {
        *(event->reason == FL_REASON_IN_TRANSIT ? &seen->lost_in_transit : &seen->news.lost) += event->records;
        seen->news.lost_in_transit += event->reason == FL_REASON_IN_TRANSIT ? event->records : 0;
    } else if (event->kind == FL_EVENT_EXPIRY && event->reason == FL_REASON_BUFFER_FULL) {
        seen->refused += event->records;
    } else if (event->kind == FL_EVENT_EXPIRY && event->reason == FL_REASON_STRANDED) {
        seen->stranded += event->records;
    } else if (event->kind == FL_EVENT_EXPIRY) {
        seen->news.expired += event->records;
    } else if (event->kind == FL_EVENT_OUTAGE) {
        seen->news.outage_ended = true;
    } else if (event->kind == FL_EVENT_HANGING_TRANSACTION) {
        seen->news.hung = true;
        watch->topics[watch->policy->cluster.partitions[event->partition].topic].hangs++;
    }
}

static void note_power_cut(fl_watch *watch, int32_t node) {
    FL_EACH_HELD(held, &watch->live->holdings, node) {
        watch->partitions[held->partition].news.unpowered |= fl_slot_bit(held->slot);
    }
}

static void check_joins_as_new(fl_watch *watch, int32_t node) {
    FL_EACH_HELD(held, &watch->live->holdings, node) {
        const fl_event *last = &watch->partitions[held->partition].last_change;
        FL_REQUIRE(!fl_set_has(fl_list_set(last->replicas) | last->elr, held->slot) &&
                       watch->before.partitions[held->partition].replicas[held->slot].end == 0,
                   watch, held->partition, "a new broker is empty, and in no partition's metadata", "slot %d is not",
                   held->slot);
    }
}

static void note_node_news(fl_watch *watch, const fl_event *event) {
    watch->controller.node_events |= event->kind != FL_EVENT_LAG;
    watch->controller.activated |= event->kind == FL_EVENT_CONTROLLER_ACTIVE;
    if (event->node == FL_NO_NODE) {
        if (event->kind == FL_EVENT_FAULT) {
            watch->controller.action = &watch->policy->faults[event->fault];
        }
        return;
    }
    fl_node_news *news = &watch->nodes[event->node].news;
    news->disk_grown |= event->kind == FL_EVENT_DISK_GROWN;
    news->missed_deadline |= event->kind == FL_EVENT_DEADLINE_MISSED;
    news->struck |= event->kind == FL_EVENT_FAULT || event->kind == FL_EVENT_RECOVERY ||
                    event->kind == FL_EVENT_JOINED || event->kind == FL_EVENT_RETIRED ||
                    event->kind == FL_EVENT_DISK_FULL || news->disk_grown || news->missed_deadline;
    FL_REQUIRE(event->kind != FL_EVENT_RECOVERY || watch->policy->faults[event->fault].never_back < 1 ||
                   fl_may_write_off(&watch->policy->faults[event->fault]),
               watch, FL_NO_PARTITION, "a node that is never back stays down", "it has recovered");
    news->committed |= event->kind >= FL_EVENT_REGISTER && event->kind <= FL_EVENT_DIR_OFFLINE;
    news->started |= event->kind == FL_EVENT_START;
    news->exited = event->kind == FL_EVENT_EXIT ? event->reason : news->exited;
    fl_fault_kind fault =
        event->kind == FL_EVENT_FAULT ? watch->policy->faults[event->fault].kind : FL_FAULT_KIND_COUNT;
    news->dir_failed |= fault == FL_FAULT_DIR_FAILURE || event->kind == FL_EVENT_DISK_FULL;
    fl_node_watch *seen = &watch->nodes[event->node];
    if (event->kind == FL_EVENT_JOINED) {
        check_joins_as_new(watch, event->node);
        seen->disk_doublings = 0;
        seen->first_killed_at = 0;
    }
    FL_REQUIRE(!watch->live->nodes[event->node].absent ||
                   (event->kind != FL_EVENT_START && fault == FL_FAULT_KIND_COUNT),
               watch, FL_NO_PARTITION, "an absent broker neither starts nor is struck", "it has had a %s",
               fl_event_kind_names[event->kind]);
    bool emptied = fault == FL_FAULT_DISK_LOSS || event->kind == FL_EVENT_WRITTEN_OFF;
    seen->lately_wiped |= emptied;
    seen->wiped |= emptied || (fault == FL_FAULT_DIR_FAILURE && watch->policy->faults[event->fault].dir_failure.wiped);
    if (fault == FL_FAULT_POWER_LOSS) {
        note_power_cut(watch, event->node);
    }
}

static bool is_of_a_roll(const fl_watch *watch, const fl_event *event) {
    return event->kind == FL_EVENT_FAULT ? watch->policy->faults[event->fault].kind == FL_FAULT_ROLLING_RESTART
                                         : event->kind >= FL_EVENT_ROLL_BLOCKED && event->kind <= FL_EVENT_ROLL_DONE;
}

void fl_watch_events(void *context, const fl_event *events, size_t count) {
    fl_watch *watch = context;
    for (const fl_event *event = events; event < events + count && !watch->broken; event++) {
        check_order(watch, event);
        if (event->kind <= FL_EVENT_LAST_CHANGE) {
            check_change(watch, event);
        } else if (event->partition != FL_NO_PARTITION) {
            note_news(watch, event);
        } else {
            note_node_news(watch, event);
        }
        if (is_of_a_roll(watch, event)) {
            fl_roll_note_event(watch, event);
        }
        g_array_append_vals(watch->events, event, 1);
    }
}
