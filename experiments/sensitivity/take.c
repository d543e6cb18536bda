#include "experiments/sensitivity/take.h"

#include "experiments/run/workers.h"
#include "experiments/sampling/source.h"

/* Of a figure: an overlap that adds less is not played again. */
static const double negligible = 0.005;

enum { PATIENCE_US = 50000 };

/* One policy's share of one episode. */
typedef struct {
    int32_t stratum;
    double weight;
} part;

struct fl_take {
    const fl_study *study;
    const fl_sampling *plan; /* NULL if whole trials were played */
    int scope_count;
    GArray *parts;
    GArray *metrics, *firsts; /* for each part, the cluster's and then each group's */
    fl_witness *witness;
};

static void keep(fl_take *self, guint index, const fl_outcome *whole, const fl_counted *counted) {
    guint first = index * self->scope_count;
    if (index == self->parts->len) {
        g_array_set_size(self->parts, index + 1);
        g_array_set_size(self->metrics, first + self->scope_count);
        g_array_set_size(self->firsts, first + self->scope_count);
    }
    fl_witness_see(self->witness, index, whole, counted);
    g_array_index(self->parts, part, index) = counted ? (part){counted->stratum, counted->weight} : (part){0, 1};
    for (int scope = 0; scope < self->scope_count; scope++) {
        g_array_index(self->metrics, fl_metrics, first + scope) = scope ? whole->groups[scope - 1] : whole->total;
        g_array_index(self->firsts, uint8_t, first + scope) = counted ? counted->firsts[scope] : 0;
    }
}

static void keep_next(void *context, G_GNUC_UNUSED int policy, const fl_outcome *whole, const fl_counted *counted) {
    fl_take *self = context;
    keep(self, self->parts->len, whole, counted);
}

fl_take *fl_take_new(fl_study *study, const fl_session *session, GError **error) {
    g_autoptr(fl_take) self = g_new(fl_take, 1);
    *self = (fl_take){.study = study,
                      .scope_count = 1 + study->policies->cluster.group_count,
                      .parts = g_array_new(FALSE, FALSE, sizeof(part)),
                      .metrics = g_array_new(FALSE, FALSE, sizeof(fl_metrics)),
                      .firsts = g_array_new(FALSE, FALSE, sizeof(uint8_t)),
                      .witness = fl_witness_new(study, session->requirements)};
    g_autoptr(fl_comparison) played =
        fl_play(study, session, (fl_play_request){.share = 1, .observe = keep_next, .context = self}, error);
    self->plan = study->sampling;
    return played ? g_steal_pointer(&self) : NULL;
}

void fl_take_free(fl_take *take) {
    g_array_unref(take->parts);
    g_array_unref(take->metrics);
    g_array_unref(take->firsts);
    fl_witness_free(take->witness);
    g_free(take);
}

static fl_take *copy_of(const fl_take *take) {
    fl_take *copy = g_new(fl_take, 1);
    *copy = (fl_take){take->study,
                      take->plan,
                      take->scope_count,
                      g_array_copy(take->parts),
                      g_array_copy(take->metrics),
                      g_array_copy(take->firsts),
                      fl_witness_copy(take->witness)};
    return copy;
}

/* A chain of faults is as likely as the product of their rates. */
fl_take *fl_take_reweighed(const fl_take *take, const fl_study *variant) {
    fl_take *copy = copy_of(take);
    for (int policy = 0; policy < variant->policy_count; policy++) {
        g_autofree fl_fault_source *before = fl_sources_of(&take->study->policies[policy], variant->duration);
        g_autofree fl_fault_source *after = fl_sources_of(&variant->policies[policy], variant->duration);
        for (guint index = policy; index < copy->parts->len; index += variant->policy_count) {
            part *own = &g_array_index(copy->parts, part, index);
            const fl_stratum *stratum = &copy->plan->strata[own->stratum];
            for (int link = 0; link < stratum->count; link++) {
                int32_t source = stratum->sources[link];
                own->weight *= before[source].count > 0 ? after[source].count / before[source].count : 1;
            }
            fl_witness_reweigh(copy->witness, index, own->weight);
        }
    }
    return copy;
}

static void add_part(fl_summary *summary, const fl_take *take, guint index, int policy) {
    const part *own = &g_array_index(take->parts, part, index);
    const fl_metrics *metrics = &g_array_index(take->metrics, fl_metrics, index * take->scope_count);
    const fl_counted counted = {.stratum = own->stratum,
                                .weight = own->weight,
                                .firsts = &g_array_index(take->firsts, uint8_t, index * take->scope_count),
                                .part = {.total = *metrics, .groups = metrics + 1, .weight = own->weight}};
    fl_summary_add(summary, policy, &counted.part, take->plan ? &counted : NULL);
}

fl_summary *fl_take_summary(const fl_take *first, const fl_take *second) {
    int count = first->study->policy_count, all = second ? 2 * count : count;
    fl_summary *summary = fl_summary_new(fl_shape_of_summary(first->study, all));
    for (guint index = 0; index < first->parts->len; index += count) {
        for (int policy = 0; policy < all; policy++) {
            add_part(summary, policy < count ? first : second, index + policy % count, policy);
        }
    }
    return summary;
}

/* The first playing has shown that its trials can tell each service level. */
fl_comparison *fl_take_comparison(const fl_take *take) {
    g_autoptr(fl_summary) summary = fl_take_summary(take, NULL);
    return fl_compare_summary(take->study, summary, take->witness, NULL);
}

static gboolean *choose_strata(const fl_take *take, const gboolean *faults, int group) {
    const fl_sampling *plan = take->plan;
    g_autoptr(fl_summary) summary = fl_take_summary(take, NULL);
    const fl_strata *strata = fl_summary_strata(summary);
    gboolean *chosen = g_new0(gboolean, plan->stratum_count);
    for (int policy = 0; policy < take->study->policy_count; policy++) {
        for (fl_sampled_figure which = 0; which < FL_SAMPLED_COUNT; which++) {
            const fl_quantity figure = {policy, FL_ALONE, group, fl_figure_measures[which]};
            double least = negligible * fl_strata_sum(strata, figure, 0).mean;
            for (int32_t stratum = 1; stratum < plan->stratum_count; stratum++) {
                chosen[stratum] |= plan->strata[stratum].count == 1 ||
                                   fl_series_sample(fl_series_of_stratum(strata, stratum), figure).moments.mean > least;
            }
        }
    }
    for (int32_t stratum = 1; faults && stratum < plan->stratum_count; stratum++) {
        gboolean reached = FALSE;
        for (int link = 0; link < plan->strata[stratum].count; link++) {
            int32_t source = plan->strata[stratum].sources[link];
            reached |= source < take->study->policies->fault_count && faults[source];
        }
        chosen[stratum] &= reached;
    }
    return chosen;
}

typedef struct {
    fl_take *take;
    guint done;
} replay;

static void keep_replayed(void *context, const fl_outcome *whole, const fl_counted *counted) {
    replay *self = context;
    if (!counted || counted->stratum < self->take->plan->stratum_count) {
        keep(self->take, self->done, whole, counted);
    }
    self->done++;
}

fl_take *fl_take_replayed(const fl_take *take, fl_study *variant, const gboolean *faults, int group,
                          const fl_session *session, GError **error) {
    variant->seed = take->study->seed;
    fl_share_sampling(variant, take->study->sampling);
    int64_t count = take->parts->len / variant->policy_count;
    g_autofree gboolean *chosen = take->plan ? choose_strata(take, faults, group) : NULL;
    g_autofree int32_t *strata = chosen ? g_new(int32_t, count) : NULL;
    for (int64_t episode = 0; strata && episode < count; episode++) {
        int32_t stratum = g_array_index(take->parts, part, episode * variant->policy_count).stratum;
        strata[episode] = chosen[stratum] ? stratum : take->plan->stratum_count; /* which plays nothing */
    }
    g_autoptr(fl_workers) workers = fl_workers_start(variant, session->jobs, error);
    if (!workers) {
        return NULL;
    }
    fl_workers_assign(workers, &(fl_assignment){0, count, 1, 1, FL_RECORD_TOTALS, FALSE}, strata);
    replay self = {copy_of(take), 0};
    while (self.done < take->parts->len) {
        fl_show_stage(session, strata ? "episodes" : "trials", self.done / variant->policy_count, count);
        g_autoptr(GString) parcel = fl_workers_take(workers, PATIENCE_US);
        for (size_t offset = 0; parcel && offset < parcel->len;) {
            fl_parcel_read(parcel, &offset, &(fl_consumer){.outcome = keep_replayed, .context = &self});
        }
    }
    return self.take;
}
