#include "sim/log/log.h"

#include <math.h>

#include "sim/log/page_cache.h"
#include "sim/measure/events.h"
#include "sim/measure/incidents.h"

#define SAME_LINE INT64_MAX

static fl_log_notes *notes_of(const fl_visit *visit, int slot) {
    return &visit->sim->logs[visit->partition->first_slot + slot];
}

static int64_t *forks_of(const fl_visit *visit) {
    return &visit->sim->forks[fl_notes(visit)->first_pair];
}

static int pair_of(int a, int b) {
    return a > b ? fl_pair_count(a) + b : fl_pair_count(b) + a;
}

static int64_t fork_between(const fl_visit *visit, int a, int b) {
    return visit->partition->forked && a != b ? forks_of(visit)[pair_of(a, b)] : SAME_LINE;
}

int64_t fl_common_prefix(const fl_visit *visit, int a, int b) {
    return fl_min(fl_min(visit->replicas[a].end, visit->replicas[b].end), fork_between(visit, a, b));
}

static fl_retention retention_of(const fl_sim *sim, int32_t index) {
    const fl_topic_run *topic = &sim->topics[sim->partitions[index].topic];
    return topic->keeps_sizes ? fl_partition_retention(sim->cluster, index, topic->retention) : topic->retention;
}

static double retained_records(const fl_visit *visit) {
    if (!visit->topic->keeps_sizes) {
        return fl_retained_records(&visit->topic->retention, visit->partition->rate);
    }
    fl_retention own = retention_of(visit->sim, visit->index);
    return fl_retained_records(&own, visit->partition->rate);
}

/* What a log began with ages out evenly over the retention time, however little is written after it. */
static double retained_from_start(const fl_visit *visit, const fl_retention *retention) {
    const fl_topic *layout = &visit->sim->cluster->topics[visit->partition->topic];
    double now = (double)visit->sim->now;
    if (!layout->sizes || now >= retention->time) {
        return 0;
    }
    double first = layout->sizes[visit->index - layout->first_partition] * visit->topic->per_byte;
    return fl_lesser(first * (1 - now / retention->time) + visit->partition->rate * now, retention->records);
}

static int64_t start_under(const fl_visit *visit, fl_retention retention, int64_t end) {
    double rate = visit->partition->rate;
    double aged =
        (double)end - fl_greater(fl_retained_records(&retention, rate), retained_from_start(visit, &retention));
    if (aged <= 0) {
        return 0;
    }
    double step = fl_deleted_together(&retention, rate);
    return (int64_t)(floor(aged / step) * step);
}

int64_t fl_log_start(const fl_visit *visit, int64_t end) {
    return start_under(visit, retention_of(visit->sim, visit->index), end);
}

fl_log_size fl_log_size_of(const fl_visit *visit, int slot) {
    fl_retention retention = retention_of(visit->sim, visit->index);
    const fl_topic *topic = &visit->sim->cluster->topics[visit->partition->topic];
    double most = fl_greater(fl_settled_records(topic, &retention, visit->partition->rate),
                             retained_from_start(visit, &retention));
    bool caught_up = fl_set_has(visit->roles->caught_up, slot);
    int64_t end = visit->replicas[caught_up ? visit->replicas[slot].source : slot].end;
    /* An aged log starts with a random part of a segment, which a disk's total averages out. */
    bool aged = !visit->sim->cluster->starts_empty && !topic->sizes;
    double records = (double)(end - notes_of(visit, slot)->start);
    records = aged && records >= fl_retained_records(&retention, visit->partition->rate) - 1 ? most : records;
    return (fl_log_size){fl_lesser(records, most) * visit->topic->record_size, records < most};
}

double fl_recovery_bytes(const fl_sim *sim, fl_held_replica replica) {
    const fl_partition *partition = &sim->partitions[replica.partition];
    if (!partition->visited) {
        return 0; /* The broker has no part in it yet, or its exit would have been a visit. */
    }
    fl_retention retention = retention_of(sim, replica.partition);
    double records = fl_lesser((double)sim->replicas[replica.first_slot + replica.slot].end,
                               retention.step > 1 ? INFINITY : retention.records);
    return fl_lesser(records, fl_segment_records(&retention, partition->rate) / 2) *
           sim->topics[partition->topic].record_size;
}

/* Where the records begin that a leader without them would cost. Uploaded segments are no copy: a leader cannot read
 * those outside its own epochs, and RemoteLogManager.RLMExpirationTask deletes them. */
static int64_t start_with_remote(const fl_visit *visit, int64_t end) {
    return start_under(visit, fl_whole_retention(visit->sim->cluster, visit->index, visit->topic->config), end);
}

/* Offsets below these have aged out of a log, as far as `end`. */
static void note_aged(fl_log_notes *notes, int64_t start, int64_t remote_start, int64_t end) {
    notes->start = fl_max(notes->start, fl_min(start, end));
    notes->remote_start = fl_max(notes->remote_start, fl_min(remote_start, end));
}

/* The replicas that are neither `writer` nor its followers. */
static fl_slot_set rivals_of(const fl_visit *visit, int writer) {
    return fl_all_slots(visit) & ~fl_slot_bit(writer) & ~fl_followers_of(visit, writer, fl_following(visit));
}

FL_RARE static void part_lines(const fl_visit *visit, int writer) {
    fl_slot_set own = fl_all_slots(visit) & ~rivals_of(visit, writer);
    fl_partition *partition = visit->partition;
    int64_t *forks = forks_of(visit);
    for (int pair = 0; !partition->forked && pair < fl_pair_count(visit->slot_count); pair++) {
        forks[pair] = SAME_LINE;
    }
    partition->forked = true;
    int64_t parts_at[FL_SLOTS_MAX];
    fl_slot_set others = fl_all_slots(visit) & ~own;
    FL_EACH_SLOT(other, others) {
        /* A follower of another leader will grow along that leader's line. */
        int line = fl_set_has(fl_following(visit), (int)other) ? visit->replicas[other].source : (int)other;
        int64_t common = fl_common_prefix(visit, writer, line);
        parts_at[other] = common < visit->replicas[line].end ? common : SAME_LINE;
    }
    FL_EACH_SLOT(slot, own) {
        notes_of(visit, (int)slot)->line_epoch = fl_view(visit, writer)->leader_epoch;
        FL_EACH_SLOT(other, others) {
            forks[pair_of((int)slot, (int)other)] = parts_at[other];
        }
    }
}

void fl_log_extend(const fl_visit *visit, int writer, int64_t records) {
    int64_t end = visit->replicas[writer].end;
    bool parts = visit->partition->forked;
    FL_EACH_SLOT(rival, rivals_of(visit, writer)) {
        parts |= visit->replicas[rival].end > end;
    }
    if (parts) {
        part_lines(visit, writer);
    }
    visit->replicas[writer].end = end + records;
}

FL_RARE static void join_line(const fl_visit *visit, int follower, int leader) {
    fl_partition *partition = visit->partition;
    int64_t *forks = forks_of(visit);
    FL_EACH_SLOT(other, fl_all_slots(visit) & ~fl_slot_bit(follower)) {
        forks[pair_of(follower, (int)other)] = fork_between(visit, leader, (int)other);
    }
    notes_of(visit, follower)->line_epoch = notes_of(visit, leader)->line_epoch;
    partition->forked = false;
    for (int pair = 0; pair < fl_pair_count(visit->slot_count); pair++) {
        partition->forked |= forks[pair] != SAME_LINE;
    }
}

FL_RARE static void align(const fl_visit *visit, int follower, int leader) {
    fl_log_cut(visit, follower, fl_common_prefix(visit, follower, leader), FL_REASON_DIVERGED);
    if (visit->partition->forked) {
        join_line(visit, follower, leader);
    }
}

void fl_log_align(const fl_visit *visit, int follower, int leader) {
    if (visit->partition->forked || visit->replicas[follower].end > visit->replicas[leader].end) {
        align(visit, follower, leader);
    }
}

/* Counts the acknowledged records from `end` on that no other replica holds, and removes them from the log. */
static void remove_tail(const fl_visit *visit, int slot, int64_t end, fl_reason reason) {
    fl_replica *replica = &visit->replicas[slot];
    fl_slot_set others = fl_all_slots(visit) & ~fl_slot_bit(slot);
    int64_t acked = replica->acked;
    int64_t readable = replica->high_watermark;
    int64_t copied = end;
    FL_EACH_SLOT(other, others) {
        int64_t common = fl_common_prefix(visit, slot, (int)other);
        acked = fl_max(acked, fl_min(visit->replicas[other].acked, common));
        readable = fl_max(readable, fl_min(visit->replicas[other].high_watermark, common));
        copied = fl_max(copied, common);
    }
    if (acked > end) {
        fl_log_notes *notes = notes_of(visit, slot);
        int64_t aged = fl_max(notes->start, fl_log_start(visit, acked));
        int64_t start =
            visit->topic->retention.tiered ? fl_max(notes->remote_start, start_with_remote(visit, acked)) : aged;
        /* What this replica knew of the records that it shares must outlive it. */
        FL_EACH_SLOT(other, others) {
            int64_t common = fl_common_prefix(visit, slot, (int)other);
            visit->replicas[other].acked = fl_max(visit->replicas[other].acked, fl_min(acked, common));
            note_aged(notes_of(visit, (int)other), aged, start, common);
        }
        note_aged(notes, aged, start, end);
        int64_t first = fl_max(copied, start);
        if (acked > first) {
            visit->topic->lost_readable += fl_max(fl_min(readable, acked) - first, 0);
            fl_record_loss(visit, slot, first, acked - first, acked - start, reason);
        }
    }
    notes_of(visit, slot)->start = fl_min(notes_of(visit, slot)->start, end);
    notes_of(visit, slot)->remote_start = fl_min(notes_of(visit, slot)->remote_start, end);
    replica->end = end;
    replica->acked = fl_min(acked, end);
    replica->high_watermark = fl_min(replica->high_watermark, end);
}

void fl_log_cut(const fl_visit *visit, int slot, int64_t end, fl_reason reason) {
    fl_partition *partition = visit->partition;
    int64_t old_end = visit->replicas[slot].end;
    if (end >= old_end) {
        return;
    }
    FL_ASSERT(visit->sim, end >= 0 && !fl_set_has(visit->roles->leading, slot));
    int64_t removed = old_end - fl_max(end, fl_log_start(visit, old_end));
    fl_emit_partition(visit, FL_EVENT_TRUNCATION, reason, slot, removed);
    remove_tail(visit, slot, end, reason);
    if (slot == visit->roles->writer) {
        partition->tail_end = fl_min(partition->tail_end, end);
    }
    int8_t leader = visit->state->leader;
    if (fl_notes(visit)->doomed_in && leader != FL_NO_SLOT && !fl_log_lacks_acked(visit, leader)) {
        fl_notes(visit)->doomed_in = 0;
    }
    if (fl_caches_matter(visit->sim)) {
        fl_page_cache_clip(visit, slot);
    }
}

FL_RARE static void restart_behind(const fl_visit *visit, int slot, int leader) {
    /* Retention never deletes past the high watermark. */
    int64_t start = fl_min(fl_log_start(visit, visit->replicas[leader].end), visit->replicas[leader].high_watermark);
    fl_replica *replica = &visit->replicas[slot];
    if (start <= replica->end) {
        return;
    }
    if (replica->end) {
        int64_t held = replica->end - fl_log_start(visit, replica->end);
        fl_emit_partition(visit, FL_EVENT_TRUNCATION, FL_REASON_RETENTION, slot, held);
    }
    replica->end = start;
    note_aged(notes_of(visit, slot), start,
              visit->topic->retention.tiered ? start_with_remote(visit, visit->replicas[leader].end) : start, start);
}

void fl_log_skip_aged(const fl_visit *visit, int follower, int leader) {
    int64_t end = visit->replicas[leader].end;
    if ((double)(end - visit->replicas[follower].end) > retained_records(visit)) {
        restart_behind(visit, follower, leader);
    }
}

static bool lacks_acked_of_another_line(const fl_visit *visit, int slot) {
    bool lacks = false;
    FL_EACH_SLOT(other, fl_all_slots(visit)) {
        lacks |= visit->replicas[other].acked > fork_between(visit, slot, (int)other);
    }
    return lacks;
}

bool fl_log_lacks_acked(const fl_visit *visit, int slot) {
    for (const fl_replica *other = visit->replicas; other != visit->replicas + visit->slot_count; other++) {
        if (other->acked > visit->replicas[slot].end) {
            return true;
        }
    }
    return visit->partition->forked && lacks_acked_of_another_line(visit, slot);
}

int64_t fl_log_records_behind(const fl_visit *visit, int slot) {
    int holder = fl_set_has(visit->roles->caught_up, slot) ? visit->replicas[slot].source : slot;
    int64_t behind = 0;
    FL_EACH_SLOT(other, fl_all_slots(visit)) {
        const fl_replica *replica = &visit->replicas[other];
        int64_t owed = fl_set_has(visit->roles->leading, (int)other) ? replica->end
                                                                     : fl_max(replica->acked, replica->high_watermark);
        behind = fl_max(behind, owed - fl_common_prefix(visit, holder, (int)other));
    }
    return behind;
}

static bool outranks(const fl_visit *visit, int a, int b) {
    int64_t a_end = visit->replicas[a].end;
    int64_t b_end = visit->replicas[b].end;
    bool diverged = fork_between(visit, a, b) < fl_min(a_end, b_end);
    return diverged ? notes_of(visit, a)->line_epoch > notes_of(visit, b)->line_epoch : a_end > b_end;
}

fl_slot_list fl_logs_by_length(const fl_visit *visit) {
    fl_slot_list ranked = 0;
    for (fl_slot_set left = fl_all_slots(visit); left;) {
        int best = __builtin_ctz(left);
        FL_EACH_SLOT(slot, left) {
            best = outranks(visit, (int)slot, best) ? (int)slot : best;
        }
        ranked = fl_list_append(ranked, best);
        left &= ~fl_slot_bit(best);
    }
    return ranked;
}

FL_RARE static void remove_diverged(const fl_visit *visit) {
    bool led = fl_set_has(visit->roles->leading, visit->state->leader);
    /* Without a leader, records that a returning replica would bring back are not lost yet. */
    int reference = led ? visit->state->leader : visit->roles->writer;
    FL_EACH_SLOT(slot, fl_all_slots(visit) & ~fl_slot_bit(reference)) {
        int64_t end = led ? fl_common_prefix(visit, (int)slot, reference) : fork_between(visit, (int)slot, reference);
        if (end < visit->replicas[slot].end) {
            remove_tail(visit, (int)slot, end, FL_REASON_LEADER_LACKS);
        }
    }
}

void fl_log_finish(const fl_visit *visit) {
    int8_t leader = visit->state->leader;
    if (visit->partition->forked || (leader != FL_NO_SLOT && fl_log_lacks_acked(visit, leader))) {
        remove_diverged(visit);
    }
}
