#include <glib.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#include "tests/support/coverage.h"
#include "tests/support/test.h"

static void add_copies(fl_sample *sample, double value, int count) {
    for (int i = 0; i < count; i++) {
        fl_sample_add(sample, value);
    }
}

static fl_estimate chance_of(int count, int trials) {
    fl_sample sample = {0};
    add_copies(&sample, 1, count);
    add_copies(&sample, 0, trials - count);
    return fl_estimate_chance(&sample);
}

static void intervals_hold_the_mean_of_skewed_and_mostly_zero_data(void **state) {
    (void)state;
    static const struct {
        const char *name;
        int trials;
    } cases[] = {{"exponential", 20},
                 {"lognormal, sigma 2", 100},
                 {"90% zero, lognormal 2", 100},
                 {"99% zero, lognormal 1", 1000},
                 {"Poisson, mean 0.02", 100},
                 {"paired: 5% up, 5% down, lognormal 2", 100},
                 {"paired: 10% down, lognormal 1", 100},
                 {"paired p_loss: 2% up, 2% down", 100},
                 {"paired p_loss: 30% up, 1% down", 100}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_between(fl_measure_coverage(fl_hard_population(cases[i].name), cases[i].trials, 1000).covered, 0.93, 1);
    }
}

static void well_behaved_data_pays_little_for_the_caution(void **state) {
    (void)state;
    fl_coverage coverage = fl_measure_coverage(fl_hard_population("exponential"), 1000, 1000);
    assert_between(coverage.covered, 0.93, 0.98);
    assert_between(coverage.half_width, 1, 1.15);
}

/* Summed over every count, so this is the coverage itself and not a sample of it. */
static void a_chance_is_covered_at_least_95_times_in_100(void **state) {
    (void)state;
    enum { TRIALS = 50 };
    fl_estimate estimates[TRIALS + 1];
    for (int count = 0; count <= TRIALS; count++) {
        estimates[count] = chance_of(count, TRIALS);
    }
    for (int step = 1; step < 500; step++) {
        double chance = step / 500.0;
        double covered = 0;
        for (unsigned count = 0; count <= TRIALS; count++) {
            if (estimates[count].low <= chance && chance <= estimates[count].high) {
                covered += gsl_ran_binomial_pdf(count, chance, TRIALS);
            }
        }
        assert_between(covered, 0.95, 1.000001);
    }
}

static void a_chance_has_clopper_and_pearsons_ends(void **state) {
    (void)state;
    assert_between(chance_of(5, 100).low, 0.016431, 0.016433);
    assert_between(chance_of(5, 100).high, 0.112834, 0.112836);
    assert_between(chance_of(10, 10).low, 0.69150, 0.69151);
    assert_between(chance_of(10, 10).high, 1, 1);
    /* On either side of the count at which the exact method gives way to moments. */
    assert_between(chance_of(1001, 60000).high - chance_of(1000, 60000).high, 1.6e-5, 1.8e-5);
}

static void no_loss_seen_gives_an_upper_bound(void **state) {
    (void)state;
    fl_estimate none = chance_of(0, 1000);
    assert_true(none.mean == 0 && none.low == 0);
    assert_between(none.high, 0.003682, 0.003683);
}

static void ends_stay_within_what_is_possible(void **state) {
    (void)state;
    for (int zeros = 1; zeros < 2000; zeros *= 3) {
        fl_sample sample = {0};
        add_copies(&sample, 0, zeros);
        add_copies(&sample, 0.9, 1);
        fl_estimate share = fl_estimate_mean(&sample, 1, 1);
        assert_between(share.low, 0, share.mean);
        assert_between(share.high, share.mean * 1.5, 1);
    }
}

static void one_trial_has_no_interval(void **state) {
    (void)state;
    fl_sample sample = {0};
    fl_sample_add(&sample, 7);
    fl_estimate estimate = fl_estimate_mean(&sample, INFINITY, 1);
    assert_true(estimate.mean == 7 && isnan(estimate.low) && isnan(estimate.high));
}

static void a_small_spread_survives_beside_a_huge_mean(void **state) {
    (void)state;
    fl_sample sample = {0};
    for (int i = 0; i < 1000; i++) {
        fl_sample_add(&sample, 2e12 + (i % 2 ? 1000 : -1000));
    }
    fl_estimate estimate = fl_estimate_mean(&sample, INFINITY, 0);
    assert_between(estimate.high - 2e12, 60, 70);
    assert_between(2e12 - estimate.low, 60, 70);
}

static void three_differences_of_one_sign_prove_nothing_and_eight_do(void **state) {
    (void)state;
    fl_sample sample = {0};
    add_copies(&sample, 0, 100);
    add_copies(&sample, 50, 3);
    fl_estimate few = fl_estimate_difference(&sample, INFINITY, 0);
    assert_true(few.low < 0 && few.p_value > 0.05);
    add_copies(&sample, 50, 5);
    fl_estimate more = fl_estimate_difference(&sample, INFINITY, 0);
    assert_true(more.low > 0 && more.p_value < 0.05);
    add_copies(&sample, 50, 32);
    assert_between(fl_estimate_difference(&sample, INFINITY, 0).p_value, 1e-9, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_hold_the_mean_of_skewed_and_mostly_zero_data),
        cmocka_unit_test(well_behaved_data_pays_little_for_the_caution),
        cmocka_unit_test(a_chance_is_covered_at_least_95_times_in_100),
        cmocka_unit_test(a_chance_has_clopper_and_pearsons_ends),
        cmocka_unit_test(no_loss_seen_gives_an_upper_bound),
        cmocka_unit_test(ends_stay_within_what_is_possible),
        cmocka_unit_test(one_trial_has_no_interval),
        cmocka_unit_test(a_small_spread_survives_beside_a_huge_mean),
        cmocka_unit_test(three_differences_of_one_sign_prove_nothing_and_eight_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
