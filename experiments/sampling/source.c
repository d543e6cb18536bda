#include "experiments/sampling/source.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#include "faults/schedule.h"

/* Placement is regular, so a few thousand partitions show all that a fault can reach. */
enum { PARTITIONS_EXAMINED = 2000 };

static double chance_longer(const fl_distribution *gap, double age) {
    switch (gap->kind) {
    case FL_EXPONENTIAL:
        return gsl_cdf_exponential_Q(age, gap->scale);
    case FL_UNIFORM:
        return gsl_cdf_flat_Q(age, gap->low, gap->scale);
    case FL_WEIBULL:
        return gsl_cdf_weibull_Q(age, gap->scale, gap->shape);
    case FL_LOGNORMAL:
        return gsl_cdf_lognormal_Q(age, log(gap->scale), gap->shape);
    case FL_GAMMA:
        return gsl_cdf_gamma_Q(age, gap->shape, gap->scale);
    default:
        return exp(-age / fl_mean_us(gap)); /* no law, so only the rate counts */
    }
}

double fl_hazard(const fl_distribution *gap, fl_time age) {
    double x = (double)age, density = 0;
    if (age <= 0) {
        return 0;
    }
    switch (gap->kind) {
    case FL_WEIBULL:
        return gap->shape / gap->scale * pow(x / gap->scale, gap->shape - 1);
    case FL_UNIFORM:
        density = gsl_ran_flat_pdf(x, gap->low, gap->scale);
        break;
    case FL_LOGNORMAL:
        density = gsl_ran_lognormal_pdf(x, log(gap->scale), gap->shape);
        break;
    case FL_GAMMA:
        density = gsl_ran_gamma_pdf(x, gap->shape, gap->scale);
        break;
    default:
        return 1 / gap->scale;
    }
    return density > 0 ? density / fmax(chance_longer(gap, x), DBL_MIN) : 0;
}

/* A gap that hardly varies is as good as a calendar. */
static gboolean is_movable(const fl_fault *fault) {
    const fl_distribution *gap = &fault->mtbf;
    return fault->random && gap->kind != FL_FIXED && gap->kind != FL_EMPIRICAL &&
           fl_quantile(gap, 0.01) < fl_quantile(gap, 0.99) / 4 * 3;
}

static double count_of(const fl_fault *fault, fl_time duration) {
    double each = 0;
    if (fault->random) {
        double spared = chance_longer(&fault->mtbf, (double)duration);
        double cycle = fl_mean_us(&fault->mtbf) + (fl_has_duration(fault) ? fl_mean_us(&fault->duration) : 0);
        each = fmax(1 - spared, fmin(-log(spared), (double)duration / cycle));
    } else if (fault->at < duration) {
        each = fault->every ? ceil((double)(duration - fault->at) / (double)fault->every) : 1;
    }
    return each * fl_schedule_count(fault);
}

static gboolean is_lasting(const fl_fault *fault) {
    return fl_type_of(fault)->lasting || fl_quantile(&fault->duration, 0.5) >= FL_NEVER;
}

fl_fault_source *fl_sources_of(const fl_policy *policy, fl_time duration) {
    fl_fault_source *sources = g_new(fl_fault_source, policy->fault_count + 1);
    for (int32_t index = 0; index < policy->fault_count; index++) {
        const fl_fault *fault = &policy->faults[index];
        double count = fault->enabled ? count_of(fault, duration) : 0;
        sources[index] = (fl_fault_source){.fault = fault,
                                           .present = fault->enabled && (fault->random || count > 0),
                                           .movable = is_movable(fault),
                                           .varies = fl_has_duration(fault) && fault->duration.kind != FL_FIXED &&
                                                     (!fault->random || is_movable(fault)),
                                           .remembers = fault->random && fault->mtbf.kind != FL_EXPONENTIAL,
                                           .lasting = is_lasting(fault),
                                           .count = count};
    }
    sources[policy->fault_count] = (fl_fault_source){.present = TRUE, .count = 1};
    return sources;
}

fl_harm fl_harm_of(const fl_fault *fault) {
    if (fl_may_write_off(fault) ||
        (fl_type_of(fault)->loses_disk && (fault->kind != FL_FAULT_DIR_FAILURE || fault->dir_failure.wiped))) {
        return FL_TAKES_DISK;
    }
    return fl_type_of(fault)->loses_cache ? FL_TAKES_CACHE : FL_TAKES_NOTHING;
}

int fl_replicas_reached(const fl_cluster *cluster, const fl_fault *fault) {
    const fl_target *target = &fault->target;
    int members = target->pick == FL_PICK_ALL && fl_has_duration(fault) ? target->member_count
                  : target->pick == FL_PICK_RANDOM                      ? target->count
                                                                        : 1;
    int most = 1;
    int32_t step = cluster->partition_count / PARTITIONS_EXAMINED + 1;
    for (int32_t partition = 0; partition < cluster->partition_count; partition += step) {
        int replicas = cluster->partitions[partition].replica_count, beside_first = 0;
        int32_t first = fl_node_within(cluster, fl_slot_node(cluster, partition, 0), target->scope);
        for (int slot = 0; slot < replicas; slot++) {
            beside_first += fl_node_within(cluster, fl_slot_node(cluster, partition, slot), target->scope) == first;
        }
        most = MAX(most, MIN(replicas, beside_first * members));
    }
    return most;
}
