#include <math.h>
#include <string.h>

#include "scenario/settings.h"
#include "tests/support/load.h"

#define TWO_TOPICS                                                                                           \
    THREE_BROKERS "config: {retention.ms: 1}\n"                                                              \
                  "topics: [{name: pay.eu, rate: 1/s, config: {retention.ms: 2}}, {name: log, rate: 1/s}]\n" \
                  "groups: {payments: ['pay.*']}\n"

static const char *retentions(fl_study_request request) {
    g_autoptr(fl_study) study = fl_load(request);
    const char *all = "";
    for (int32_t i = 0; i < study->policy_count; i++) {
        const fl_topic *topics = study->policies[i].cluster.topics;
        all = fl_format_text("%s%d,%d;", all, (int)topics[0].config.retention_ms, (int)topics[1].config.retention_ms);
    }
    return all;
}

static void a_later_place_wins(void **state) {
    (void)state;
    assert_string_equal(retentions(JUST(TWO_TOPICS)), "2,1;");
    assert_string_equal(retentions(REQUEST(TWO_TOPICS, "retention.ms=9", "retention.ms=3")), "3,3;");
    assert_string_equal(
        retentions(REQUEST(TWO_TOPICS "policies: {a: {}, b: {retention.ms: 4}}", "topics.log.retention.ms=3")),
        "2,3;4,4;");
    assert_string_equal(
        retentions(JUST(TWO_TOPICS "policies: {a: {topics.log.retention.ms: 4}}\nsweep: {retention.ms: [5, 6]}")),
        "5,5;6,6;");
    assert_string_equal(retentions(REQUEST(TWO_TOPICS "overrides: {retention.ms: 7}", "topics.log.retention.ms=8")),
                        "7,8;");
}

static void in_one_place_the_narrower_wins_however_it_is_spelled(void **state) {
    (void)state;
    const char *const spellings[] = {
        "groups: {payments: {retention.ms: 5}}", "groups.payments.retention.ms: 5",
        "topics.pay.eu.config.retention.ms: 5",  "topics: {pay.eu: {config: {retention.ms: 5}}}",
        "topics.pay*.log.retention.ms: 5",       "topics.pay.eu.retention.ms: 5, groups.payments.retention.ms: 6",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        assert_string_equal(
            retentions(JUST(fl_format_text(TWO_TOPICS "policies: {a: {%s, retention.ms: 4}}", spellings[i]))), "5,4;");
    }
}

static void synonyms_have_kafkas_units_and_order(void **state) {
    (void)state;
    assert_contains(fl_loaded(JUST(SMALL "config: {log.retention.hours: 2}")), "\"retention.ms\":7200000");
    assert_contains(fl_loaded(JUST(SMALL "config: {log.retention.minutes: 1, log.retention.hours: 2}")),
                    "\"retention.ms\":60000");
    assert_contains(fl_loaded(JUST(SMALL "config: {log.retention.hours: -1}")), "\"retention.ms\":-1");
    assert_contains(fl_loaded(JUST(SMALL "policies: {a: {log.roll.hours: 2}}")), "policy a {\"log.roll.hours\":2}");
    assert_contains(fl_loaded(JUST(SMALL "config: {default.replication.factor: 1}")), "slots=[1,2,3] replicas=3");
    assert_true(fl_setting_is_modelled("log.retention.hours") && !fl_setting_is_modelled("rate"));
    assert_true(fl_setting_is_per_topic("acks") && !fl_setting_is_per_topic("replica.lag.time.max.ms"));
    assert_string_equal(fl_setting_name_at(offsetof(fl_topic_config, flush_ms)), "flush.ms");
}

static void a_sweep_is_crossed_with_the_policies(void **state) {
    (void)state;
    g_autoptr(fl_study) study =
        fl_load(JUST(SMALL "policies: {clean: {}, unclean: {unclean.leader.election.enable: true}}\n"
                           "sweep: {min.insync.replicas: [1, 2], acks: [all, 1]}"));
    assert_int_equal(study->policy_count, 8);
    assert_string_equal(study->policies[0].name, "clean, min.insync.replicas=1, acks=all");
    assert_string_equal(study->policies[7].name, "unclean, min.insync.replicas=2, acks=1");
    assert_string_equal(study->policies[7].overrides,
                        "{\"unclean.leader.election.enable\":true,\"min.insync.replicas\":2,\"acks\":1}");
    assert_contains(fl_loaded(JUST(SMALL)), "policy default {}");
}

static void defaults_follow_the_version_and_mode(void **state) {
    (void)state;
    g_autoptr(fl_study) study = fl_load(JUST(SMALL "faults: []\n"
                                                   "policies:\n"
                                                   "  new:\n"
                                                   "  first_without_zookeeper: {cluster.version: 4.0}\n"
                                                   "  old: {cluster: {version: 2.8.2, mode: zookeeper}}\n"));
    const fl_cluster *new = &study->policies[0].cluster, *four = &study->policies[1].cluster,
                     *old = &study->policies[2].cluster;
    assert_true(new->version == FL_VERSION(4, 4, 0) && old->version == FL_VERSION(2, 8, 2) &&
                old->mode == FL_ZOOKEEPER);
    assert_true(new->config.eligible_leader_replicas_version == 1 &&
                four->config.eligible_leader_replicas_version == 0);
    assert_true(new->topics->config.acks == FL_ACKS_ALL &&new->topics->config.enable_idempotence);
    assert_true(old->topics->config.acks == 1 && !old->topics->config.enable_idempotence);
    assert_true(new->config.num_recovery_threads_per_data_dir == 2 &&
                old->config.num_recovery_threads_per_data_dir == 1);
    assert_true(new->config.change_per_partition == 20 && old->config.change_per_partition == 300);
    assert_true(new->config.bandwidth == 1e8 && isinf(new->config.rack_bandwidth) &&
                fl_quantile(&new->config.startup, 0.5) == 10 * FL_SECOND);
    assert_true(new->config.writeback.kind == FL_UNIFORM &&new->config.writeback.scale == 35e6);
    assert_int_equal(fl_quantile(&new->topics->config.operator_delay, 0.5), FL_NEVER);
    assert_true(study->duration == FL_YEAR && study->trials == 1 && study->seed == 1 &&
                study->record == FL_RECORD_EVENTS);
    assert_int_equal(study->warnings->len + study->caveats->len, 0);
}

static void idempotence_waits_for_acks_all(void **state) {
    (void)state;
    g_autoptr(fl_study) study = fl_load(REQUEST(SMALL, "acks=1"));
    assert_contains(study->policies->topic_settings[0], "\"enable.idempotence\":false");
    assert_true(study->policies->cluster.topics->config.enable_idempotence);
}

static void a_setting_without_effect_gets_one_warning(void **state) {
    (void)state;
    const char *const cases[][3] = {
        {"unclean.leader.election.enable: true", "cluster.version=3.8.0",
         "test.yaml:3: unclean.leader.election.enable is ignored by Kafka 3.8 in KRaft mode, which obeys it from 3.9"},
        {"eligible.leader.replicas.version: 1", "cluster.version=3.9", "obeys it from 4.0"},
        {"zookeeper.session.timeout.ms: 6000", "seed=1", "is ignored in KRaft mode"},
        {"linger.ms: 5", "seed=1", "linger.ms has no effect"},
        {"flush.ms: 5", "seed=1", "unless log.flush.scheduler.interval.ms"},
        {"enable.idempotence: true", "acks=1", "needs acks=all"},
        {"min.insync.replicas: 4", "seed=1", "which is 3, so Kafka takes it as that"},
        {"", "cluster.zone_latency=5ms", "without several zones"},
        {"", "failure_scale=5", "no fault has an mtbf"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(fl_study) study = fl_load(
            REQUEST(fl_format_text(SMALL "config: {%s}\npolicies: {a: , b: }\nfaults: []", cases[i][0]), cases[i][1]));
        assert_int_equal(study->warnings->len, 1);
        assert_contains(study->warnings->pdata[0], cases[i][2]);
    }
}

static void a_password_goes_no_further_than_the_file(void **state) {
    (void)state;
    fl_study_request request =
        REQUEST(SMALL "config: {ssl.key.password: hunter2}\n"
                      "faults: [{kind: set, at: 1m, config: {acks: 1, sasl.jaas.config: hunter2}}]\n"
                      "policies: {a: {ssl.key.password: hunter2, faults.*.config: {acks: 0, sasl.x: hunter2}}}",
                "ssl.keystore.password=hunter2");
    g_autoptr(fl_study) study = fl_load(request);
    assert_null(strstr(study->resolved, "hunter2"));
    assert_null(strstr(fl_loaded(request), "hunter2"));
}

static void another_file_brings_the_whole_cluster(void **state) {
    (void)state;
    fl_write_file("mine.yaml", "cluster: {racks: {a: [7], b: [9]}}\n"
                               "topics: [{name: pay.us, assignment: [[9, 7]], rate: 5/s}]\n"
                               "assumed: {acks: producers use acks=all, cluster.controllers: there are three}\n"
                               "notes: Not this.\nfaults: [{kind: stop, broker: 7, at: 1s, for: 1s}]\ntrials: 5\n");
    fl_study_request request =
        JUST(TWO_TOPICS "notes: This.\nfaults: [{name: f, kind: crash, rack: each, mtbf: 1y, for: 1h}]");
    request.cluster_path = "mine.yaml";
    const char *text = fl_loaded(request);
    assert_contains(text, "trials=1 seed=1 record=2 start=none\ncaveat This.\ncaveat Assumed: producers use acks=all\n"
                          "caveat Assumed: there are three\npolicy");
    assert_contains(text, "pay.us/0 slots=[9,7] replicas=2 rate=5\ngroup payments topics=1\nfault f: crash");
    assert_contains(text, "\"retention.ms\":604800000");
    assert_null(strstr(text, "stop"));

    request.text = "config: {acks: 0}\nsweep: {cluster.controllers.count: [1, 5]}\npolicies: {a: {acks: 1}, b: }";
    text = fl_loaded(request);
    assert_contains(text, "start=none\ncaveat Assumed: producers use acks=all\npolicy");
    assert_contains(text, "\"acks\":0");
    request.cluster_path = NULL;
    assert_contains(fl_refusal(request),
                    "there are no topics; add cluster and topics, or take them from another file with --cluster");
}

static void guesses_and_proposals_are_shown_beside_verdicts(void **state) {
    (void)state;
    const char *no_rate = THREE_BROKERS "topics: [{name: t}]";
    assert_contains(fl_loaded(JUST(no_rate)), "caveat Assumed: a topic with no rate, such as 't', takes 100/s");
    assert_null(strstr(fl_loaded(REQUEST(no_rate, "rate=1/s")), "caveat"));
    assert_contains(fl_loaded(REQUEST(SMALL, "unclean.recovery.strategy=Balanced")),
                    "caveat unclean.recovery.strategy is a proposal");
}

static void the_resolved_scenario_takes_later_overrides_in_place(void **state) {
    (void)state;
    g_autoptr(fl_study) first = fl_load(REQUEST(SMALL, "trials=5", "acks=1", "seed=18446744073709551615"));
    g_autoptr(fl_study) resumed = fl_load(REQUEST(first->resolved, "trials=9"));
    g_autoptr(fl_study) direct = fl_load(REQUEST(SMALL "trials: 9", "seed=18446744073709551615", "acks=1"));
    assert_string_equal(resumed->resolved, direct->resolved);
    assert_true(resumed->seed == UINT64_MAX && resumed->policies->cluster.topics->config.acks == 1);
}

static void an_override_that_wins_nowhere_is_warned_of(void **state) {
    (void)state;
    const char *const beaten[][2] = {
        {SMALL "policies: {a: {acks: 1}, b: {acks: all}}", "acks=0"},
        {SMALL "policies: {a: {acks: 1}}", "topics.orders.acks=0"},
        {SMALL "policies: {a: {acks: 1}}\nsweep: {acks: [0, all]}", "seed=1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(beaten); i++) {
        assert_contains(fl_loaded(REQUEST(beaten[i][0], beaten[i][1])), "acks has no effect, since it is set again");
    }
    assert_null(strstr(fl_loaded(REQUEST(SMALL "policies: {a: {acks: 1}, b: {}}", "acks=0")), "set again"));
}

static void a_policy_that_does_not_do_what_it_says_is_a_caveat(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {SMALL "policies: {a: {}, b: {linger.ms: 5}}", "In the policies: linger.ms has no effect"},
        {SMALL "cluster.version: 3.6\nconfig: {unclean.leader.election.enable: true}\n"
               "sweep: {unclean.leader.election.enable: [false, true]}",
         "is ignored by Kafka 3.6"},
        {TWO_TOPICS "policies: {a: {retention.ms: 4}}", "to keep that, add topics.pay.eu.retention.ms"},
        {TWO_TOPICS "policies: {a: {retention.ms: 4, topics.pay.eu.retention.ms: 2}, b: {retention.ms: 2}}", NULL},
        {SMALL "config: {linger.ms: 5}", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(fl_study) study = fl_load(JUST(cases[i][0]));
        assert_int_equal(study->caveats->len, cases[i][1] != NULL);
        if (cases[i][1]) {
            assert_contains(study->caveats->pdata[0], cases[i][1]);
        }
    }
}

static void the_producers_acks_leaves_internal_topics_alone(void **state) {
    (void)state;
    g_autoptr(fl_study) study =
        fl_load(REQUEST(THREE_BROKERS "topics: [{name: __consumer_offsets}, {name: t}]\n"
                                      "policies: {a: {}, b: {topics.__consumer_offsets.acks: 0}}",
                        "acks=1"));
    assert_int_equal(study->policies[0].cluster.topics[0].config.acks, FL_ACKS_ALL);
    assert_int_equal(study->policies[0].cluster.topics[1].config.acks, 1);
    assert_int_equal(study->policies[1].cluster.topics[0].config.acks, 0);
}

static void a_set_action_is_checked_like_any_other_setting(void **state) {
    (void)state;
    static const char scenario[] =
        THREE_BROKERS "topics: [{name: __consumer_offsets}, {name: t}]\nfaults: [{kind: set, at: 1s, config: {%s}}]";
    assert_contains(fl_loaded(JUST(fl_format_text(scenario, "delivery.timeout.ms: 1000"))), "below request.timeout.ms");
    assert_contains(fl_loaded(JUST(fl_format_text(scenario, "request.timeout.ms: 500000"))),
                    "below request.timeout.ms");
    assert_contains(fl_loaded(JUST(fl_format_text(scenario, "flush.ms: 5"))), "flush.ms has no effect");
    g_autoptr(fl_study) study = fl_load(JUST(fl_format_text(scenario, "acks: 1")));
    assert_int_equal(study->policies[0].faults[0].set.patch_count, 1);
    assert_int_equal(study->policies[0].faults[0].set.patches[0].topic, 1);

    static const char tiered[] = THREE_BROKERS "topics: [{name: t, config: {remote.storage.enable: true}}]\n"
                                               "faults: [{kind: set, at: 1s, config: {cleanup.policy: compact}}]";
    assert_contains(fl_loaded(JUST(tiered)), "Kafka refuses compaction with tiered storage");
    g_autoptr(fl_study) refused = fl_load(JUST(tiered));
    assert_int_equal(refused->policies[0].faults[0].set.patch_count, 0);
}

static void a_topic_that_is_compacted_and_tiered_is_warned_of(void **state G_GNUC_UNUSED) {
    static const char *const scenarios[] = {
        THREE_BROKERS "topics: [{name: t, config: {remote.storage.enable: true, cleanup.policy: compact}}]",
        THREE_BROKERS "topics: [{name: t, config: {cleanup.policy: 'compact,delete'}}]\n"
                      "policies: {local: , tiered: {remote.storage.enable: true}}"};
    for (size_t i = 0; i < G_N_ELEMENTS(scenarios); i++) {
        assert_contains(fl_loaded(JUST(scenarios[i])), "'t' is taken as compacted and not tiered");
    }
}

static void an_override_with_less_effect_than_it_suggests_is_warned_of(void **state) {
    (void)state;
    assert_contains(fl_loaded(REQUEST(SMALL, "num.recovery.threads.per.data.dir=8")), "change cluster.recovery");
    fl_write_file("s.yaml", SMALL);
    assert_contains(fl_shell(0, "faultline check s.yaml --set failure_scale=2").err, "failure_scale has no effect");
}

static void the_luck_of_placing_few_partitions_is_a_caveat(void **state) {
    (void)state;
    const char *scenario =
        "cluster: {brokers: 6, racks: 3}\ntopics: [{name: t, partitions: 12, replication.factor: 2, rate: 1/s}]\n"
        "faults: [{kind: slow, speed: 99.9%, broker: each, mtbf: 1y, for: 1h}]\nduration: 1y";
    g_autoptr(fl_study) few = fl_load(JUST(scenario)), many = fl_load(REQUEST(scenario, "partitions=100"));
    assert_int_equal(few->caveats->len, 1);
    assert_contains(few->caveats->pdata[0], "placed once");
    assert_int_equal(many->caveats->len, 0);
}

static void what_a_newcomer_leaves_out_is_warned_of(void **state) {
    (void)state;
    assert_contains(fl_loaded(JUST(THREE_BROKERS "topics: [{name: t}]")), "topic 't' has one replica");
    assert_null(strstr(fl_loaded(REQUEST(THREE_BROKERS "topics: [{name: t}]", "replication.factor=1")), "one replica"));
    assert_contains(fl_loaded(JUST(SMALL "trials: 100")), "there are no faults");
    assert_string_equal(fl_loaded(JUST(SMALL "cluster.controllers: 5")),
                        fl_loaded(JUST(SMALL "cluster.controllers.count: 5")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(a_later_place_wins),
        folder_test(in_one_place_the_narrower_wins_however_it_is_spelled),
        folder_test(synonyms_have_kafkas_units_and_order),
        folder_test(a_sweep_is_crossed_with_the_policies),
        folder_test(defaults_follow_the_version_and_mode),
        folder_test(idempotence_waits_for_acks_all),
        folder_test(a_setting_without_effect_gets_one_warning),
        folder_test(a_password_goes_no_further_than_the_file),
        folder_test(another_file_brings_the_whole_cluster),
        folder_test(guesses_and_proposals_are_shown_beside_verdicts),
        folder_test(the_resolved_scenario_takes_later_overrides_in_place),
        folder_test(an_override_that_wins_nowhere_is_warned_of),
        folder_test(a_policy_that_does_not_do_what_it_says_is_a_caveat),
        folder_test(the_producers_acks_leaves_internal_topics_alone),
        folder_test(a_set_action_is_checked_like_any_other_setting),
        folder_test(an_override_with_less_effect_than_it_suggests_is_warned_of),
        folder_test(the_luck_of_placing_few_partitions_is_a_caveat),
        folder_test(what_a_newcomer_leaves_out_is_warned_of),
        folder_test(a_topic_that_is_compacted_and_tiered_is_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
