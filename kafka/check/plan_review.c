#include "kafka/check/plan_review.h"

#include <stdlib.h>

#include "scenario/study.h"

static bool harms_a_partition(const fl_reassignment *plan, const fl_weakness *before, const GArray *after) {
    for (guint i = 0; i < after->len; i++) {
        const fl_weak_partition *now = &g_array_index(after, fl_weak_partition, i);
        const fl_weak_partition *was =
            before ? bsearch(now, before->partitions->data, before->partitions->len, sizeof *now, fl_compare_indexes)
                   : NULL;
        if (plan->moved[now->partition] && now->severity > (was ? was->severity : 0)) {
            return true;
        }
    }
    return false;
}

static fl_trend trend_of(const fl_reassignment *plan, const fl_weakness *before, const fl_weakness *after) {
    const double rounding = 1 + 1e-9;
    double was = before ? before->severity : 0;
    if (after->partitions ? harms_a_partition(plan, before, after->partitions)
                          : !after->kind->passing && after->severity > was * rounding) {
        return after->waived ? FL_TREND_WAIVED : FL_TREND_WORSE;
    }
    return after->severity * rounding < was ? FL_TREND_BETTER : FL_TREND_SAME;
}

static int compare_changes(const void *a, const void *b) {
    const fl_weakness_change *left = a, *right = b;
    const fl_weakness_kind *first = fl_latest(left)->kind;
    const fl_weakness_kind *second = fl_latest(right)->kind;
    return left->trend != right->trend ? (int)left->trend - (int)right->trend : (first > second) - (first < second);
}

static GArray *compare_findings(const fl_reassignment *reassignment, const fl_findings *before,
                                const fl_findings *after) {
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(fl_weakness_change));
    g_autoptr(GHashTable) positions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < before->weaknesses->len; i++) {
        fl_weakness_change mended = {&g_array_index(before->weaknesses, fl_weakness, i), NULL, FL_TREND_BETTER};
        g_array_append_val(changes, mended);
        g_hash_table_insert(positions, fl_weakness_id(mended.before), GUINT_TO_POINTER(i + 1));
    }
    for (guint i = 0; i < after->weaknesses->len; i++) {
        const fl_weakness *weakness = &g_array_index(after->weaknesses, fl_weakness, i);
        g_autofree char *id = fl_weakness_id(weakness);
        guint position = GPOINTER_TO_UINT(g_hash_table_lookup(positions, id));
        if (!position) {
            position = g_array_append_val(changes, (fl_weakness_change){0})->len;
        }
        fl_weakness_change *change = &g_array_index(changes, fl_weakness_change, position - 1);
        change->after = weakness;
        change->trend = trend_of(reassignment, change->before, weakness);
    }
    g_array_sort(changes, compare_changes);
    return changes;
}

fl_plan_review *fl_plan_review_new(const fl_present *before, GArray *entries, double throttle, fl_waivers *waivers,
                                   GError **error) {
    g_autofree fl_broker_load *loads = fl_broker_loads(before);
    fl_reassignment *plan = fl_reassignment_new(before, loads, entries, throttle, error);
    if (!plan) {
        return NULL;
    }
    fl_plan_review *review = g_new(fl_plan_review, 1);
    review->plan = plan;
    review->after = fl_present_new(&plan->cluster, before->assumed, before->ignoring);
    g_autofree fl_broker_load *loads_after = fl_broker_loads(review->after);
    review->findings[FL_BEFORE] = fl_findings_of(before, loads);
    review->findings[FL_AFTER] = fl_findings_of(review->after, loads_after);
    for (int when = FL_BEFORE; when <= FL_AFTER; when++) {
        fl_waive(waivers, &review->findings[when]);
        for (fl_survey_kind kind = 0; kind < FL_SURVEY_KIND_COUNT; kind++) {
            review->surveys[when][kind] = fl_survey_of(when == FL_BEFORE ? before : review->after, kind);
        }
    }
    review->changes = compare_findings(plan, &review->findings[FL_BEFORE], &review->findings[FL_AFTER]);
    return review;
}

void fl_plan_review_free(fl_plan_review *review) {
    for (int when = FL_BEFORE; when <= FL_AFTER; when++) {
        fl_findings_clear(&review->findings[when]);
        for (fl_survey_kind kind = 0; kind < FL_SURVEY_KIND_COUNT; kind++) {
            fl_survey_clear(&review->surveys[when][kind]);
        }
    }
    g_array_unref(review->changes);
    fl_present_free(review->after);
    fl_reassignment_free(review->plan);
    g_free(review);
}
