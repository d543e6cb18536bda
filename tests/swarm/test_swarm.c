#include "tests/support/test.h"

#include "tests/swarm/checker.h"
#include "tests/swarm/generator.h"

#ifdef __SANITIZE_ADDRESS__
enum { SEEDS = 1000 };
#else
enum { SEEDS = 5000 };
#endif

static void check_regressions(fl_probes *probes) {
    const char *folder = FAULTLINE_SOURCE_DIR "/tests/swarm/regressions";
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    int count = 0;
    for (const char *name; (name = g_dir_read_name(listing)); count++) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *yaml = NULL;
        assert_true(g_file_get_contents(path, &yaml, NULL, NULL));
        g_auto(fl_breach) breach = fl_check_scenario(yaml, probes, NULL);
        if (breach.rule) {
            fail_msg("broke \"%s\" %s\nrepeat it: build/tests/swarm --timeline --file %s", breach.rule, breach.detail,
                     path);
        }
    }
    assert_true(count > 0);
}

static void check_seeds(uint32_t first, uint32_t count, fl_probes *probes) {
    for (uint32_t seed = first; seed < first + count; seed++) {
        g_autofree char *yaml = fl_swarm_scenario(seed);
        g_auto(fl_breach) breach = fl_check_scenario(yaml, probes, NULL);
        if (breach.rule) {
            fail_msg("broke \"%s\" %s\nrepeat it: build/tests/swarm --shrink --scenario --timeline %u", breach.rule,
                     breach.detail, seed);
        }
    }
}

static void test_every_seed_keeps_every_rule_and_some_seed_reaches_each_path(void **state) {
    (void)state;
    fl_probes probes = {0};
    check_regressions(&probes);
    check_seeds(1, SEEDS, &probes);
    fl_probes turnover = {0};
    check_seeds(FL_FIRST_TURNOVER_SEED, SEEDS / 10, &turnover);
    int64_t by_reason[FL_REASON_COUNT] = {0};
    for (fl_event_kind kind = 0; kind < FL_EVENT_KIND_COUNT; kind++) {
        int64_t count = 0;
        for (fl_reason reason = 0; reason < FL_REASON_COUNT; reason++) {
            count += probes.events[kind][reason] + turnover.events[kind][reason];
            by_reason[reason] += probes.events[kind][reason];
        }
        if (!count) {
            fail_msg("no seed had an event of kind %s", fl_event_kind_names[kind]);
        }
    }
    for (fl_reason reason = FL_REASON_NONE + 1; reason < FL_REASON_COUNT; reason++) {
        if (!by_reason[reason]) {
            fail_msg("no seed had an event with the reason %s", fl_reason_names[reason]);
        }
    }
    assert_true(probes.with_zombie > 0);
    assert_true(probes.with_duplicates > 0);
#ifndef __SANITIZE_ADDRESS__ /* whose seeds are too few to measure so small a share */
    assert_true(probes.lost_track < SEEDS / 100);
    assert_true(turnover.untracked < turnover.partitions / 20);
#endif
    assert_true(probes.most_partitions > 500);
    assert_true(probes.healed > SEEDS / 2);
    assert_true(probes.with_exact_loss > probes.with_loss / 2);
}

static void test_drillable_scenarios_are_short_and_keep_every_rule(void **state) {
    (void)state;
    for (uint32_t seed = 1; seed <= 200; seed++) {
        g_autofree char *yaml = fl_drillable_scenario(seed);
        g_auto(fl_breach) breach = fl_check_scenario(yaml, &(fl_probes){0}, NULL);
        if (breach.rule) {
            fail_msg("drillable seed %u broke \"%s\" %s", seed, breach.rule, breach.detail);
        }
        g_autoptr(fl_study) study = fl_study_load(&(fl_study_request){.path = "drill", .text = yaml}, NULL);
        assert_in_range(study->duration, 30 * FL_SECOND, 150 * FL_SECOND);
        assert_in_range(study->policies[0].cluster.partition_count, 1, 40);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_drillable_scenarios_are_short_and_keep_every_rule),
        cmocka_unit_test(test_every_seed_keeps_every_rule_and_some_seed_reaches_each_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
