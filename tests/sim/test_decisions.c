/* The controller's decisions, case by case. The expected states are model-labelled from Kafka's source.
 * Broker n is in slot n - 1. The cases that need a clock are in test_timing.c. */
#include <glib.h>

#include "sim/metadata/partition_change.h"
#include "tests/support/test.h"

typedef struct {
    fl_partition_state state;
    fl_election_policy policy;
    fl_slot_set usable;
    int32_t leader_epoch, partition_epoch; /* at the last check */
} subject;

static fl_slot_list list_of(const char *brokers) {
    fl_slot_list list = 0;
    for (; *brokers; brokers++) {
        list = fl_list_append(list, *brokers - '1');
    }
    return list;
}

static fl_slot_set set_of(const char *brokers) {
    return fl_list_set(list_of(brokers));
}

/* KRaft 4.4 with min ISR 2 and ELR on, and every broker active. */
static subject given(const char *replicas, int leader, const char *isr, const char *elr) {
    return (subject){.state = {.replicas = list_of(replicas),
                               .assigned = set_of(replicas),
                               .isr_order = list_of(isr),
                               .isr = set_of(isr),
                               .elr = set_of(elr),
                               .leader = (int8_t)(leader - 1),
                               .last_known_leader = FL_NO_SLOT},
                     .policy = {.rules = fl_rules_of(FL_VERSION(4, 4, 0), FL_KRAFT), .min_isr = 2, .elr = true},
                     .usable = set_of("1234")};
}

static void append_list(GString *text, const char *label, fl_slot_list list) {
    g_string_append(text, label);
    for (; list; list = fl_list_rest(list)) {
        g_string_append_c(text, (char)('1' + fl_list_first(list)));
    }
}

/* R replicas, L leader, I ISR, E ELR, K last known leader, and the rise in leader and partition epochs. */
static char *describe(subject *it) {
    const fl_partition_state *state = &it->state;
    GString *text = g_string_new(NULL);
    append_list(text, "R", state->replicas);
    append_list(text, " L", (fl_slot_list)(state->leader + 1));
    append_list(text, " I", state->isr_order);
    append_list(text, " E", fl_list_filter(fl_list_of_first(4), state->elr));
    append_list(text, " K", (fl_slot_list)(state->last_known_leader + 1));
    g_string_append_printf(text, " %d/%d%s", state->leader_epoch - it->leader_epoch,
                           state->partition_epoch - it->partition_epoch, state->recovering ? " recovering" : "");
    it->leader_epoch = state->leader_epoch;
    it->partition_epoch = state->partition_epoch;
    return g_string_free(text, FALSE);
}

#define expect(it, text)                        \
    do {                                        \
        g_autofree char *actual = describe(it); \
        assert_string_equal(actual, text);      \
    } while (0)

static fl_decision decide(subject *it, fl_proposal proposal) {
    proposal.usable = it->usable;
    proposal.joining = (int8_t)(proposal.joining - 1);
    return fl_build_partition_change(&it->state, &proposal, &it->policy);
}

static void fence(subject *it, const char *broker) {
    it->usable &= ~set_of(broker);
    decide(it, (fl_proposal){.leaving = set_of(broker)});
}

static void unfence(subject *it, const char *broker) {
    it->usable |= set_of(broker);
    decide(it, (fl_proposal){0});
}

static void register_unclean(subject *it, const char *broker) {
    decide(it, (fl_proposal){.leaving = set_of(broker), .unclean_exit = true});
}

static void reassign(subject *it, const char *target) {
    fl_proposal proposal = {.usable = it->usable, .joining = FL_NO_SLOT};
    fl_decide_reassignment(&it->state, list_of(target), fl_list_of_first(4), &proposal, &it->policy);
}

static subject all_fenced(void) {
    subject it = given("123", 1, "123", "");
    fence(&it, "3");
    expect(&it, "R123 L1 I12 E K 0/1"); /* 1 */
    fence(&it, "2");
    expect(&it, "R123 L1 I1 E2 K 0/1"); /* 3 */
    fence(&it, "1");
    expect(&it, "R123 L I E12 K1 1/1"); /* 4 */
    return it;
}

static subject last_member_fenced_without_elr(void) {
    subject it = given("123", 1, "1", "");
    it.policy.elr = false;
    fence(&it, "1");
    expect(&it, "R123 L I1 E K 1/1"); /* 11 */
    return it;
}

static void the_first_in_replica_order_succeeds_a_fenced_leader(void **state) {
    (void)state;
    subject it = given("123", 1, "132", "");
    fence(&it, "1");
    expect(&it, "R123 L2 I32 E K 1/1"); /* 2 */
    it = given("123", 1, "123", "");
    fence(&it, "1");
    expect(&it, "R123 L2 I23 E K 1/1"); /* 25: a failed directory makes one replica unusable */
}

static void an_eligible_replica_leads_after_a_clean_restart(void **state) {
    (void)state;
    subject it = all_fenced();
    unfence(&it, "3");
    expect(&it, "R123 L I E12 K1 0/0"); /* 6 */
    unfence(&it, "2");
    expect(&it, "R123 L2 I2 E1 K 1/1"); /* 5 */
    it = given("123", 1, "1", "2");
    fence(&it, "1");
    expect(&it, "R123 L2 I2 E1 K 1/1"); /* 10 */
}

static void the_last_known_leader_leads_once_nobody_is_eligible(void **state) {
    (void)state;
    subject it = all_fenced();
    register_unclean(&it, "2");
    unfence(&it, "2");
    expect(&it, "R123 L I E1 K1 0/1"); /* 7 */
    register_unclean(&it, "1");
    expect(&it, "R123 L I E K1 0/1"); /* 8 */
    unfence(&it, "1");
    expect(&it, "R123 L1 I1 E K 1/1 recovering"); /* 9 */
}

static void without_elr_the_last_member_leads_even_with_an_empty_disk(void **state) {
    (void)state;
    subject it = last_member_fenced_without_elr();
    unfence(&it, "1");
    expect(&it, "R123 L1 I1 E K 1/1"); /* 12 */
}

static void an_unclean_election_takes_the_first_replica(void **state) {
    (void)state;
    subject it = given("132", 1, "1", "");
    it.policy.elr = false;
    it.policy.unclean = true;
    fence(&it, "1");
    expect(&it, "R132 L3 I3 E K 1/1 recovering"); /* 13 */
    it = last_member_fenced_without_elr();
    decide(&it, (fl_proposal){.election = FL_ELECT_FORCED});
    expect(&it, "R123 L2 I2 E K 1/1 recovering"); /* 15 */
}

static void recovery_from_the_longest_log_waits_for_those_dropped_from_the_elr(void **state) {
    (void)state;
    subject it = all_fenced();
    it.policy.recovery = FL_RECOVERY_BALANCED;
    register_unclean(&it, "1");
    register_unclean(&it, "2");
    it.usable = set_of("13");
    assert_false(decide(&it, (fl_proposal){.by_log_length = list_of("213")}).changed);
    it.usable = set_of("123");
    assert_int_equal(decide(&it, (fl_proposal){.by_log_length = list_of("213")}).basis, FL_REASON_LONGEST_LOG);
    expect(&it, "R123 L2 I2 E K 1/3 recovering");
}

static void without_elr_recovery_waits_for_the_last_member_and_trusts_it_only_after_a_clean_exit(void **state) {
    (void)state;
    subject it = given("123", 1, "1", "");
    it.policy.elr = false;
    it.policy.recovery = FL_RECOVERY_BALANCED;
    fence(&it, "1");
    expect(&it, "R123 L I1 E K 1/1");
    subject clean = it;
    unfence(&clean, "1");
    expect(&clean, "R123 L1 I1 E K 1/1");
    register_unclean(&it, "1");
    it.usable = set_of("123");
    decide(&it, (fl_proposal){.by_log_length = list_of("213")});
    expect(&it, "R123 L2 I2 E K 1/1 recovering");
}

static void a_returning_broker_leads_only_from_the_isr_and_when_asked(void **state) {
    (void)state;
    subject it = given("123", 2, "23", "");
    unfence(&it, "1");
    expect(&it, "R123 L2 I23 E K 0/0"); /* 16 */
    decide(&it, (fl_proposal){.election = FL_ELECT_PREFERRED});
    expect(&it, "R123 L2 I23 E K 0/0"); /* 17 */
    it = given("123", 2, "231", "");
    decide(&it, (fl_proposal){.election = FL_ELECT_PREFERRED});
    expect(&it, "R123 L1 I231 E K 1/1"); /* 18 */
}

static void a_leader_shrinks_and_expands_the_isr(void **state) {
    (void)state;
    subject it = given("123", 1, "123", "");
    decide(&it, (fl_proposal){.leaving = set_of("23"), .from_leader = true});
    expect(&it, "R123 L1 I1 E23 K 0/1"); /* 19 */
    it = given("123", 1, "1", "2");
    decide(&it, (fl_proposal){.joining = 3, .from_leader = true});
    expect(&it, "R123 L1 I13 E K 0/1"); /* 20 */
}

static void the_controller_refuses_an_outdated_or_ineligible_proposal(void **state) {
    (void)state;
    subject it = given("123", 1, "123", "");
    fl_partition_state before = it.state;
    fence(&it, "3");
    assert_int_equal(fl_check_alter(&it.state, &it.state, set_of("123"), it.usable),
                     FL_ALTER_INELIGIBLE_REPLICA); /* 21 */
    assert_int_equal(fl_check_alter(&it.state, &before, set_of("1"), it.usable),
                     FL_ALTER_INVALID_UPDATE_VERSION); /* 22 */
    assert_int_equal(fl_check_alter(&it.state, &it.state, set_of("1"), it.usable), FL_ALTER_OK);
    fence(&it, "1");
    assert_int_equal(fl_check_alter(&it.state, &before, set_of("1"), it.usable), FL_ALTER_FENCED_LEADER_EPOCH);
}

static void nothing_holds_a_controlled_shutdown_back(void **state) {
    (void)state;
    subject it = given("123", 1, "12", "");
    fence(&it, "1");
    expect(&it, "R123 L2 I2 E1 K 1/1"); /* 23 */
    it = given("1", 1, "1", "");
    it.policy.min_isr = 1;
    fence(&it, "1");
    expect(&it, "R1 L I E1 K1 1/1"); /* 24 */
}

static void a_reassignment_ends_once_the_new_replicas_are_in_sync(void **state) {
    (void)state;
    subject it = given("123", 1, "123", "");
    reassign(&it, "423");
    expect(&it, "R4231 L1 I123 E K 0/1"); /* 26 */
    assert_int_equal(it.state.adding, set_of("4"));
    assert_int_equal(it.state.removing, set_of("1"));
    decide(&it, (fl_proposal){.joining = 4, .from_leader = true});
    expect(&it, "R423 L4 I234 E K 1/1"); /* 27 */
    it = given("123", 1, "123", "");
    reassign(&it, "12");
    expect(&it, "R12 L1 I12 E K 1/1"); /* 28 */
    it = given("123", 1, "123", "");
    reassign(&it, "321");
    expect(&it, "R321 L1 I123 E K 0/1"); /* 29 */
}

static void a_dead_replica_that_is_kept_blocks_a_reassignment_in_some_versions(void **state) {
    (void)state;
    const struct {
        int version;
        bool finishes;
    } cases[] = {{FL_VERSION(3, 7, 0), true}, {FL_VERSION(3, 9, 0), false}, {FL_VERSION(4, 4, 0), true}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        subject it = given("123", 1, "12", "");
        it.policy.rules = fl_rules_of(cases[i].version, FL_KRAFT);
        reassign(&it, "423");
        decide(&it, (fl_proposal){.joining = 4, .from_leader = true});
        assert_int_equal(it.state.removing == 0, cases[i].finishes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_in_replica_order_succeeds_a_fenced_leader),
        cmocka_unit_test(an_eligible_replica_leads_after_a_clean_restart),
        cmocka_unit_test(the_last_known_leader_leads_once_nobody_is_eligible),
        cmocka_unit_test(without_elr_the_last_member_leads_even_with_an_empty_disk),
        cmocka_unit_test(an_unclean_election_takes_the_first_replica),
        cmocka_unit_test(recovery_from_the_longest_log_waits_for_those_dropped_from_the_elr),
        cmocka_unit_test(without_elr_recovery_waits_for_the_last_member_and_trusts_it_only_after_a_clean_exit),
        cmocka_unit_test(a_returning_broker_leads_only_from_the_isr_and_when_asked),
        cmocka_unit_test(a_leader_shrinks_and_expands_the_isr),
        cmocka_unit_test(the_controller_refuses_an_outdated_or_ineligible_proposal),
        cmocka_unit_test(nothing_holds_a_controlled_shutdown_back),
        cmocka_unit_test(a_reassignment_ends_once_the_new_replicas_are_in_sync),
        cmocka_unit_test(a_dead_replica_that_is_kept_blocks_a_reassignment_in_some_versions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
