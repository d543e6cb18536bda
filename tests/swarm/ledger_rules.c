/* ledger_rules.c: the checker's own count of what was acknowledged, and of what was then lost. */
#include <math.h>

#include "sim/clients/traffic.h"
#include "tests/swarm/watch.h"

static int64_t answerable(const fl_visit *visit, const fl_replica *writer) {
    return visit->topic->config.acks == FL_ACKS_ALL ? writer->high_watermark : writer->end;
}

static void acknowledge(fl_watch *watch, int32_t partition, fl_shadow_log written, int64_t end) {
    fl_partition_watch *seen = &watch->partitions[partition];
    seen->committed = fl_shadow_prefix(written, end);
    seen->acked += MAX(end - seen->unanswered_from, 0);
    FL_REQUIRE(fl_tree_acknowledge(&seen->history, seen->committed, seen->unanswered_from), watch, partition,
               "a record is acknowledged once", "not all from %" PRId64 " to %" PRId64, seen->unanswered_from, end);
}

static int64_t unaccounted(const fl_partition_watch *seen, const fl_visit *now) {
    const fl_partition *partition = now->partition;
    int64_t unanswered =
        partition->roles.flowing ? now->replicas[partition->roles.writer].end - partition->tail_start : 0;
    return partition->sent - unanswered - seen->acked - seen->lost_in_transit - seen->expired;
}

/* One step can release the high watermark and then answer records that the checker never saw below it. Their number
 * is taken on the model's word, as far as the high watermark allows. */
static void follow_late_answers(fl_watch *watch, const fl_visit *after, fl_shadow_log written, int64_t count) {
    fl_partition_watch *seen = &watch->partitions[after->index];
    const fl_partition *partition = after->partition;
    const fl_replica *writer = &after->replicas[partition->roles.writer];
    fl_shadow_log log = partition->roles.flowing ? seen->logs[partition->roles.writer] : written;
    int64_t end =
        partition->roles.flowing ? MIN(partition->tail_start, answerable(after, writer)) : partition->tail_start;
    if (count <= end) {
        seen->unanswered_from = end;
        acknowledge(watch, after->index, log, end);
        seen->acked += count;
    }
}

/* Answers are entered only when the flow of records is interrupted. */
static void follow_answers(fl_watch *watch, const fl_visit *before, const fl_visit *after, fl_shadow_log written) {
    const fl_partition *was = before->partition;
    const fl_partition *is = after->partition;
    fl_partition_watch *seen = &watch->partitions[before->index];
    seen->expired += seen->news.expired;
    int64_t answered = answerable(before, &before->replicas[was->roles.writer]);
    if (was->roles.flowing &&
        (!is->roles.flowing || is->roles.writer != was->roles.writer || is->tail_start != was->tail_start)) {
        acknowledge(watch, before->index, written, answered);
    }
    int64_t late = unaccounted(seen, after);
    bool lagging = was->roles.watermark == FL_WATERMARK_BEHIND || is->roles.watermark == FL_WATERMARK_BEHIND;
    bool resumed = !was->roles.flowing || is->roles.writer != was->roles.writer;
    if (late > 0 && after->topic->transactional && resumed && !is->roles.flowing && seen->news.outage_ended) {
        /* One transaction ended, and the next wrote the backlog here before it stalled on another partition. */
        seen->unanswered_from = is->tail_start - late;
        acknowledge(watch, after->index, seen->logs[is->roles.writer],
                    MIN(is->tail_start, after->replicas[is->roles.writer].high_watermark));
    } else if (late > 0 && (lagging || (was->roles.flowing && late <= written.end - answered))) {
        follow_late_answers(watch, after, written, late);
    }
    seen->unanswered_from = is->tail_start;
}

static fl_ageing note_ageing(fl_partition_watch *seen, const fl_visit *visit) {
    fl_kept kept = fl_kept_of(visit, false);
    FL_EACH_SLOT(slot, fl_all_slots(visit)) {
        double end = (double)visit->replicas[slot].end;
        seen->aged_below = (int64_t)MAX((double)seen->aged_below, end - kept.least);
    }
    return (fl_ageing){seen->aged_below, kept.most + 2};
}

static void check_losses(fl_watch *watch, int32_t partition, fl_loss_bounds own) {
    fl_partition_watch *seen = &watch->partitions[partition];
    seen->damaged |= seen->news.damaged;
    FL_REQUIRE(seen->news.lost >= own.least && seen->news.lost <= own.most, watch, partition,
               "lost is what was acknowledged and is gone", "the model counts %" PRId64 ", not %" PRId64 " to %" PRId64,
               seen->news.lost, own.least, own.most);
    FL_REQUIRE(!seen->news.lost || seen->at_risk || seen->had_stray_elr || seen->damaged, watch, partition,
               "acks=all loses nothing without an unclean election or a damaged log", "%" PRId64 " are lost",
               seen->news.lost);
    FL_REQUIRE(!seen->news.lost || seen->at_risk || seen->had_stray_elr ||
                   fl_set_size(seen->damaged) >= seen->fewest_copies,
               watch, partition, "with ELR, acks=all survives min ISR - 1 damaged logs", "%" PRId64 " are lost",
               seen->news.lost);
    watch->loss_is_inexact |= own.least != own.most;
}

static void check_candidates(fl_watch *watch, const fl_visit *now) {
    const fl_partition_watch *seen = &watch->partitions[now->index];
    const fl_partition *partition = now->partition;
    fl_shadow_log committed = seen->committed;
    if (partition->roles.flowing && now->replicas[partition->roles.writer].high_watermark > committed.end) {
        committed = fl_shadow_prefix(seen->logs[partition->roles.writer],
                                     now->replicas[partition->roles.writer].high_watermark);
    }
    FL_EACH_SLOT(slot, (partition->state.isr | partition->state.elr) & partition->state.assigned) {
        int holder = fl_set_has(partition->roles.caught_up, (int)slot) ? now->replicas[slot].source : (int)slot;
        int64_t held = fl_shadow_common(seen->logs[holder], committed);
        FL_REQUIRE(held == committed.end, watch, now->index, "the ISR and ELR hold all that acks=all acknowledged",
                   "slot %u holds %" PRId64 " of %" PRId64, slot, held, committed.end);
    }
}

/* Each record that has arrived is acknowledged, failed or pending, and is only one of them. */
static void check_balance(fl_watch *watch, const fl_visit *now) {
    fl_partition_watch *seen = &watch->partitions[now->index];
    const fl_partition *partition = now->partition;
    FL_REQUIRE(unaccounted(seen, now) == 0 && (double)partition->sent <= fl_arrived(now) + 1e-3, watch, now->index,
               "every record is acknowledged, failed or pending",
               "%" PRId64 " were sent of %.3f, and %" PRId64 " of them are none of these", partition->sent,
               fl_arrived(now), unaccounted(seen, now));
}

/* How many replicas KIP-966 promises to keep in the ISR and ELR together. */
static int promised_copies(const fl_visit *now) {
    const fl_election_policy *policy = &now->topic->policy;
    return policy->elr ? MIN(policy->min_isr, fl_set_size(now->partition->state.assigned)) : 1;
}

void fl_ledger_follow_step(fl_watch *watch, int32_t partition, fl_shadow_log written) {
    const fl_visit *before = &watch->before.partitions[partition];
    const fl_visit *after = &watch->after.partitions[partition];
    fl_partition_watch *seen = &watch->partitions[partition];
    seen->at_risk |= before->topic->config.acks != FL_ACKS_ALL || after->topic->config.acks != FL_ACKS_ALL;
    seen->fewest_copies = MIN(seen->fewest_copies, MIN(promised_copies(before), promised_copies(after)));
    /* PartitionReassignmentRevert takes the new replicas out of the ISR, however few that leaves. */
    if (before->state->adding & before->state->isr & ~after->state->assigned) {
        fl_slot_set left = (after->state->isr | after->state->elr) & after->state->assigned;
        seen->fewest_copies = MIN(seen->fewest_copies, fl_set_size(left));
    }
    follow_answers(watch, before, after, written);
    note_ageing(seen, before);
    fl_ageing ageing = note_ageing(seen, after);
    if (seen->news.lost || seen->news.diverged | seen->news.damaged | seen->news.deleted) {
        check_losses(watch, partition,
                     fl_tree_take_losses(&seen->history, seen->logs, after->partition->slot_count, ageing));
    }
    if (!seen->at_risk && !seen->had_stray_elr && !seen->damaged) {
        check_candidates(watch, after);
    }
    check_balance(watch, after);
}

/* Records that the leader lacks are lost. With no leader they may be, if the last writer lacks them. */
void fl_ledger_finish(fl_watch *watch, int32_t partition) {
    const fl_visit *last = &watch->before.partitions[partition];
    const fl_partition *state = last->partition;
    fl_partition_watch *seen = &watch->partitions[partition];
    if (state->roles.flowing) {
        acknowledge(watch, partition, seen->logs[state->roles.writer],
                    answerable(last, &last->replicas[state->roles.writer]));
    }
    bool led = fl_set_has(state->roles.leading, state->state.leader);
    const fl_shadow_log *reference = &seen->logs[led ? state->state.leader : state->roles.writer];
    fl_loss_bounds own = fl_tree_take_losses(&seen->history, reference, 1, note_ageing(seen, last));
    own.least = led ? own.least : 0;
    check_losses(watch, partition, own);
    seen->expired += seen->news.expired;
}
