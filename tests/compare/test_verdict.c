/* What is concluded from trials whose truth is known, because the test makes them up. */
#include <math.h>

#include "analysis/compare/figure.h"
#include "analysis/compare/notes.h"
#include "analysis/compare/verdict.h"
#include "cli/require.h"
#include "tests/support/program.h"

#define YEAR_S (365 * 86400.0)
#define MINUTE_A_YEAR (60 / YEAR_S)

typedef struct {
    double minutes; /* unavailable in an average year */
    double p_loss, records;
    double terabytes;
    gboolean own_luck; /* it does not meet the same faults as the others */
} truth;

static fl_comparison *study(const truth *policies, int count, int trials, guint32 seed) {
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    g_autoptr(fl_summary) summary =
        fl_summary_new((fl_summary_shape){.policy_count = count, .duration = FL_YEAR, .with_trials = TRUE});
    for (int trial = 0; trial < trials; trial++) {
        double luck = g_rand_double(dice);
        for (int policy = 0; policy < count; policy++) {
            double u = policies[policy].own_luck ? g_rand_double(dice) : luck;
            fl_metrics metrics = {{[FL_METRIC_UNWRITABLE] = -log(u) * policies[policy].minutes * MINUTE_A_YEAR,
                                   [FL_METRIC_ACKED] = 1e9,
                                   [FL_METRIC_LOST] = u < policies[policy].p_loss ? policies[policy].records : 0}};
            fl_summary_add(summary, policy, &(fl_outcome){.total = metrics}, NULL);
        }
    }
    fl_comparison *comparison = g_new(fl_comparison, 1);
    *comparison = (fl_comparison){.policies = g_new0(fl_candidate, count),
                                  .groups = g_new0(char *, 1),
                                  .caveats = g_new0(char *, 1),
                                  .policy_count = count,
                                  .trials = trials,
                                  .duration_s = YEAR_S,
                                  .random_faults = TRUE,
                                  .recurring_faults = TRUE,
                                  .worlds = g_new0(fl_world, 1),
                                  .world_count = 1,
                                  .varied = g_strdup("")};
    comparison->worlds[0].size = count;
    fl_comparison_lay_out(comparison);
    for (int policy = 0; policy < count; policy++) {
        comparison->policies[policy].name = g_strdup_printf("%c", 'a' + policy);
        comparison->policies[policy].choice = policy;
        comparison->policies[policy].storage_bytes = policies[policy].terabytes * 1e12;
        for (int measure = 0; measure < FL_MEASURE_COUNT; measure++) {
            fl_result_of(comparison, policy, FL_WHOLE_CLUSTER, measure)->value =
                fl_summary_estimate(summary, policy, FL_WHOLE_CLUSTER, measure);
            fl_comparison_pair(comparison, policy, 0, FL_WHOLE_CLUSTER, measure,
                               fl_summary_of(summary, (fl_quantity){policy, 0, FL_WHOLE_CLUSTER, measure}));
        }
    }
    fl_comparison_judge(comparison);
    return comparison;
}

static void a_trade_off_has_an_exchange_rate(void **state) {
    (void)state;
    g_autoptr(fl_comparison) comparison = study((truth[]){{.minutes = 60}, {10, 0.5, 2000, 0, FALSE}}, 2, 4000, 1);
    g_auto(fl_verdict) verdict = fl_verdict_of(comparison, 1, FL_WHOLE_CLUSTER);
    assert_string_equal(verdict.headline, "A trade-off: 'b' is more available than 'a', but less durable.");
    assert_contains(verdict.exchange, "'b' loses 19.9 more records (18.6 to 21.2) for each minute");
    fl_estimate rate = fl_exchange_rate(comparison, 1, FL_WHOLE_CLUSTER);
    assert_between(rate.low, 18, 20); /* 1,000 records a year for 50 minutes */
    assert_between(rate.high, 20, 22);
}

static void pairing_shows_a_gap_that_the_separate_intervals_hide(void **state) {
    (void)state;
    g_autoptr(fl_comparison) comparison = study((truth[]){{.minutes = 100}, {.minutes = 99}}, 2, 100, 1);
    const fl_result *first = fl_result_of(comparison, 0, FL_WHOLE_CLUSTER, FL_METRIC_UNWRITABLE);
    const fl_result *second = fl_result_of(comparison, 1, FL_WHOLE_CLUSTER, FL_METRIC_UNWRITABLE);
    assert_true(second->value.high > first->value.mean);
    g_auto(fl_verdict) verdict = fl_verdict_of(comparison, 1, FL_WHOLE_CLUSTER);
    assert_string_equal(verdict.headline,
                        "'b' is slightly more available than 'a'. No trial showed a difference in durability.");
    assert_null(verdict.exchange);
}

static void many_trials_show_equal_policies_to_be_close(void **state) {
    (void)state;
    g_autoptr(fl_comparison) comparison =
        study((truth[]){{.minutes = 10}, {.minutes = 10, .own_luck = TRUE}}, 2, 60000, 1);
    g_auto(fl_verdict) verdict = fl_verdict_of(comparison, 1, FL_WHOLE_CLUSTER);
    assert_string_equal(verdict.headline, "'b' and 'a' are nearly equal in availability and durability.");
}

static void few_trials_cannot_tell(void **state) {
    (void)state;
    g_autoptr(fl_comparison) comparison =
        study((truth[]){{.minutes = 10}, {.minutes = 11, .own_luck = TRUE}}, 2, 20, 1);
    g_auto(fl_verdict) verdict = fl_verdict_of(comparison, 1, FL_WHOLE_CLUSTER);
    assert_string_equal(verdict.headline, "These 20 trials cannot tell 'b' from 'a'.");
    assert_contains(g_array_index(verdict.grounds, fl_ground, 0).text, "trials might tell");
}

static void a_sweep_of_equal_policies_seldom_finds_anything(void **state) {
    (void)state;
    enum { POLICIES = 20, SWEEPS = 100 };
    truth equals[POLICIES];
    for (int i = 0; i < POLICIES; i++) {
        equals[i] = (truth){.minutes = 10, .own_luck = TRUE};
    }
    int fooled = 0;
    for (guint32 seed = 0; seed < SWEEPS; seed++) {
        g_autoptr(fl_comparison) comparison = study(equals, POLICIES, 300, seed);
        gboolean any = FALSE;
        for (int policy = 1; policy < POLICIES; policy++) {
            any |= fl_is_decided(fl_result_of(comparison, policy, FL_WHOLE_CLUSTER, FL_METRIC_UNWRITABLE)->gap.finding);
        }
        fooled += any;
    }
    assert_in_range(fooled, 0, 7);
}

static void no_loss_seen_is_a_bound_and_not_a_zero(void **state) {
    (void)state;
    g_autoptr(fl_comparison) comparison = study((truth[]){{.minutes = 52.56}}, 1, 1000, 1);
    g_auto(fl_verdict) verdict = fl_verdict_of(comparison, 0, FL_WHOLE_CLUSTER);
    assert_contains(verdict.headline, "No trial lost a record, which puts the chance of loss under 0.368% a year.");
    assert_between(
        g_ascii_strtod(fl_figure_of(comparison, 0, -1, FL_METRIC_UNWRITABLE, FL_VIEW_UPTIME).value.text, NULL), 3.95,
        4.05);
}

static void the_frontier_is_claimed_only_where_the_trials_show_it(void **state) {
    (void)state;
    const truth policies[] = {
        {60, 0.1, 1e3, 3, FALSE}, /* the most durable that is seen to lose */
        {10, 0.5, 1e6, 3, FALSE}, /* the most available */
        {30, 0.5, 1e6, 3, FALSE}, /* b's losses, and less available */
        {90, 0.9, 1e7, 1, FALSE}, /* worst in all but cost */
        {99, 0, 0, 4, FALSE},     /* never seen to lose */
        {99, 0, 0, 5, FALSE},     /* nor is this dearer one, which may yet be safer */
    };
    g_autoptr(fl_comparison) comparison = study(policies, G_N_ELEMENTS(policies), 1000, 1);
    g_autofree char *note = fl_note_frontier(comparison, 0);
    assert_contains(
        note, ": #1, #2, #4, #5. Perhaps beaten, though the trials cannot confirm it: #6 by #5. Beaten: #3 by #2.");
}

static void a_few_losses_are_not_as_good_as_none(void **state) {
    (void)state;
    g_autoptr(fl_comparison) comparison = study((truth[]){{5, 0.02, 1e6, 2, FALSE}, {5, 0, 0, 3, FALSE}}, 2, 100, 1);
    assert_int_equal(fl_result_of(comparison, 1, FL_WHOLE_CLUSTER, FL_MEASURE_P_LOSS)->gap.finding, FL_FINDING_UNCLEAR);
    assert_int_equal(comparison->policies[1].frontier, FL_FRONTIER_YES);
}

static char *advice_on(const fl_comparison *comparison, const char *requirements, int *cheapest) {
    g_auto(GStrv) texts = g_strsplit(requirements, ";", -1);
    g_autoptr(GArray) parsed = fl_parse_requirements(texts, comparison, NULL);
    assert_non_null(parsed);
    fl_requirements targets = {(void *)parsed->data, (int)parsed->len};
    *cheapest = fl_cheapest_meeting(comparison, targets);
    g_auto(GStrv) advice = fl_requirements_advice(comparison, targets);
    return g_strjoinv("\n", advice);
}

static void a_requirement_is_met_only_with_confidence(void **state) {
    (void)state;
    const truth policies[] = {{5, 0, 0, 5, FALSE}, {20, 0, 0, 3, FALSE}, {10, 0, 0, 3, FALSE}, {1, 0.3, 9, 1, FALSE}};
    g_autoptr(fl_comparison) comparison = study(policies, 4, 1000, 1);
    static const struct {
        const char *requirements;
        int cheapest;
        const char *advice;
    } cases[] = {
        {"p_loss<50%", 3, "'d' is the cheapest policy that meets every requirement with confidence, at 1.00 TB"},
        {"p_loss<0.01", 2, "Of the 2 at that cost, it loses least"},
        {" P_LOSS <= 1 % ;unwritable<7m/y", 0, "at 5.00 TB"},
        {"p_loss<0.31", 2, "'d' may "},
        {"p_loss<1e-3", -1, "'a' may meet p_loss<1e-3: about 4,100 trials might tell."},
        {"p_loss<1e-9", -1, "or run without --plain"},
        {"lost<=0", -1, "no number of trials can prove a zero"},
        {"unwritable<1s/y", -1, "No policy meets every requirement."},
        {"acked>1e8", 3, "'d' is"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        int cheapest = 0;
        g_autofree char *advice = advice_on(comparison, cases[i].requirements, &cheapest);
        assert_contains(advice, cases[i].advice);
        assert_int_equal(cheapest, cases[i].cheapest);
    }
}

static void one_random_trial_settles_nothing(void **state) {
    (void)state;
    g_autoptr(fl_comparison) comparison = study((truth[]){{.minutes = 5}, {.minutes = 50}}, 2, 1, 1);
    int cheapest = 0;
    g_autofree char *advice = advice_on(comparison, "p_loss<0.5", &cheapest);
    assert_int_equal(cheapest, -1);
    assert_contains(advice, "more trials are needed");
    assert_null(fl_note_frontier(comparison, 0));
    g_auto(GStrv) caveats = fl_note_caveats(comparison);
    assert_contains(caveats[0], "another could show the opposite");
}

static void a_bad_requirement_is_refused_with_its_cause(void **state) {
    (void)state;
    g_autoptr(fl_comparison) comparison = study((truth[]){{.minutes = 5}}, 1, 2, 1);
    static char *const cases[][2] = {{"p_loss", "no < or >"},
                                     {"ploss<1", "not a metric"},
                                     {"pay.p_loss<1", "no group 'pay'"},
                                     {"p_loss<", "a chance"},
                                     {"p_loss<2", "a chance"},
                                     {"p_loss<0,1", "a chance"},
                                     {"lost<nan", "a number"},
                                     {"lost<-1", "a number"},
                                     {"lost<5%", "a number"},
                                     {"unwritable<5m", "5m/y"},
                                     {"unwritable<5m/year", "5m/y for the average, or 5m/year@5%"},
                                     {"unreadable < 1h30m / Year", "1h30m/y for the average"},
                                     {"longest_outage_s<5 parsecs", "a time"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(fl_parse_requirements((char *[]){cases[i][0], NULL}, comparison, &error));
        assert_int_equal(error->code, FL_ERROR_INPUT);
        assert_contains(error->message, cases[i][1]);
    }
}

static void a_yearly_time_is_an_average_unless_it_says_how_often(void **state) {
    (void)state;
    g_autoptr(fl_comparison) comparison = study((truth[]){{.minutes = 5}}, 1, 2, 1);
    char *texts[] = {"unwritable<5m/y", "unwritable<5m/year@5%", "available>99.9%/year", "unwritable<0.1%/year", NULL};
    g_autoptr(GArray) parsed = fl_parse_requirements(texts, comparison, NULL);
    for (guint i = 0; texts[i]; i++) {
        g_autofree char *said = fl_say_requirement(comparison, &g_array_index(parsed, fl_requirement, i));
        assert_contains(said, i ? "in 1 year, in all but 5% of years." : "under 5 minutes in 1 year, on average.");
    }
}

static void hopeless_work_is_not_counted_out(void **state) {
    (void)state;
    g_autoptr(fl_comparison) comparison = study((truth[]){{.minutes = 5}}, 1, 2, 1);
    assert_string_equal(fl_say_effort(comparison, 4100).text, "about 4,100 trials might tell");
    assert_string_equal(fl_say_effort(comparison, 3.1e25).text, "no run is likely to tell");
}

static void numbers_round_without_misleading(void **state) {
    (void)state;
    assert_string_equal(fl_say_number(999999).text, "1.00M");
    assert_string_equal(fl_say_number(1234).text, "1,230");
    assert_string_equal(fl_say_number(0.09999).text, "0.100");
    assert_string_equal(fl_say_percent(0.99999).text, "99.9%");
    assert_string_equal(fl_say_percent(1.25e-9).text, "1.3e-09");
    assert_string_equal(fl_say_whole(-1002003).text, "-1,002,003");
    assert_string_equal(fl_say_bytes(999.9e9).text, "1.00 TB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trade_off_has_an_exchange_rate),
        cmocka_unit_test(pairing_shows_a_gap_that_the_separate_intervals_hide),
        cmocka_unit_test(many_trials_show_equal_policies_to_be_close),
        cmocka_unit_test(few_trials_cannot_tell),
        cmocka_unit_test(a_sweep_of_equal_policies_seldom_finds_anything),
        cmocka_unit_test(no_loss_seen_is_a_bound_and_not_a_zero),
        cmocka_unit_test(the_frontier_is_claimed_only_where_the_trials_show_it),
        cmocka_unit_test(a_few_losses_are_not_as_good_as_none),
        cmocka_unit_test(a_requirement_is_met_only_with_confidence),
        cmocka_unit_test(one_random_trial_settles_nothing),
        cmocka_unit_test(a_bad_requirement_is_refused_with_its_cause),
        cmocka_unit_test(a_yearly_time_is_an_average_unless_it_says_how_often),
        cmocka_unit_test(hopeless_work_is_not_counted_out),
        cmocka_unit_test(numbers_round_without_misleading),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
