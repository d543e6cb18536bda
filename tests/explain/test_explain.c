/* The list of incidents and their stories, through the program. */
#include <string.h>

#include "tests/support/program.h"

#define EVERYTHING FAULTLINE_SOURCE_DIR "/tests/explain/everything.yaml"

/* The output with its lines joined, so that a sentence can be looked for wherever it was wrapped. */
static const char *story(const char *arguments) {
    return fl_shell(0, "faultline explain %s >story.txt && tr -s ' \\n' ' ' <story.txt", arguments).out;
}

static void assert_in_order(const char *text, const char *const *parts) {
    for (; *parts; parts++) {
        assert_contains(text, *parts);
        text = strstr(text, *parts) + strlen(*parts);
    }
}

static void an_unclean_election_is_told_from_the_first_fault_to_the_lost_offsets(void **state) {
    (void)state;
    fl_shell(0, "faultline run " SCENARIOS "unclean-election.yaml -o a.db");
    const char *loss = fl_rows(
        "a.db", "SELECT printf('Lost: %%,d acknowledged records, at offsets %%d to %%d.', records, first_offset,"
                " last_offset) FROM losses");
    assert_in_order(
        story("a.db"),
        (const char *[]){"policy 'unclean', trial 0", "Faults that overlapped", "00:01:40 Broker 2 crashed",
                         "Broker 2 was fenced and left the ISR. In sync: 1.", "00:03:20 Broker 1, the leader, crashed",
                         "went offline",
                         "Broker 2 was back. It was elected though out of sync, since unclean election is on",
                         "Broker 1 was back. It cut its log", loss, "clean 0 ", NULL});
}

static void an_outage_says_who_was_passed_over_and_when_the_quorum_was_gone(void **state) {
    (void)state;
    fl_shell(0, "faultline run " SCENARIOS "unclean-election.yaml -o a.db");
    assert_in_order(story("a.db --policy clean"),
                    (const char *[]){"Broker 2 was back, but was not elected", "Broker 1 restarted",
                                     "It was elected as the last known leader", NULL});
    fl_shell(0, "faultline run " SCENARIOS "no-quorum.yaml -o b.db");
    assert_in_order(story("b.db"), (const char *[]){"policy 'combined'", "No controller was active for 3", NULL});
}

static void the_other_policies_figures_are_those_of_their_incidents(void **state) {
    (void)state;
    fl_shell(0, "faultline run " SCENARIOS "zombie-leader.yaml -o a.db");
    const char *lost = fl_rows("a.db", "SELECT 'one ' || max(lost) || ' ' FROM incidents");
    assert_in_order(story("a.db"), (const char *[]){"was cut off", "Each policy", "all 0 30", lost, NULL});
}

static void a_cut_names_its_other_side(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{rack: b}", "was cut off from rack b ('cut')."},
        {"{broker: [2, 3], controller: 1}", "was cut off from brokers 2 and 3, and from controller 1 ('cut')."},
        {"[brokers, clients]", "was cut off from brokers and clients ('cut')."}};
    fl_write_file("s.yaml", "cluster: {brokers: 3, racks: [a, b, c]}\nduration: 1h\n"
                            "topics: [{name: t, assignment: [[1, 2, 3]], rate: 10/s}]\n"
                            "faults: [{name: cut, kind: isolate, broker: 1, at: 1m, for: 5m}]\n");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        fl_shell(0, "faultline run s.yaml -o a.db --force --set 'faults.cut.from=%s'", cases[i][0]);
        assert_contains(story("a.db"), cases[i][1]);
    }
    fl_shell(0, "faultline run s.yaml -o a.db --force");
    assert_contains(story("a.db"), "was cut off ('cut').");
}

static void the_list_is_the_worst_of_each_kind(void **state) {
    (void)state;
    fl_shell(0, "faultline run " EVERYTHING " --plain -o a.db");
    const char *expected = fl_rows(
        "a.db",
        "WITH losses AS (SELECT id FROM incidents ORDER BY lost DESC, id LIMIT 3) SELECT * FROM losses UNION ALL "
        "SELECT * FROM (SELECT id FROM incidents WHERE id NOT IN losses ORDER BY unwritable_s DESC, id LIMIT 3)");
    const char *listed = fl_shell(0, "faultline explain a.db --top 6 --format csv | tail -n +2 | cut -d, -f1").out;
    assert_string_equal(listed, fl_format_text("%s\n", expected));
    assert_string_equal(
        fl_shell(0, "faultline explain a.db --policy operator --trial 2 --format csv | cut -d, -f2,3 | sort -u").out,
        "operator,2\npolicy,trial\n");
}

static void what_was_not_kept_is_played_again_and_the_file_is_left_alone(void **state) {
    (void)state;
    fl_shell(0,
             "for level in events incidents totals; do faultline run " EVERYTHING PLAIN_IF_SANITIZED
             " --record $level -o $level.db &&"
             " cp $level.db before && faultline explain $level.db >$level.txt && cmp before $level.db || exit 1; done");
    fl_shell(0, "cmp events.txt incidents.txt && cmp events.txt totals.txt");
    assert_contains(fl_shell(0, "cat totals.txt").out, "at offsets");
}

static void every_story_is_short_and_accounts_for_its_partitions_loss(void **state) {
    (void)state;
    fl_shell(0, "faultline run " EVERYTHING " --trials 1 -o a.db");
    g_auto(GStrv) ids = g_strsplit(fl_rows("a.db", "SELECT id FROM incidents WHERE id %% 5 = 0"), "\n", -1);
    assert_true(g_strv_length(ids) > 20);
    for (char **id = ids; *id; id++) {
        const char *lines = fl_shell(0, "faultline explain a.db --incident %s | grep -c '^  .*:..:..  '", *id).out;
        assert_in_range(g_ascii_strtoll(lines, NULL, 10), 1, 14);
        const char *offset = fl_rows("a.db",
                                     "SELECT min(first_offset) FROM losses WHERE incident = %s"
                                     " GROUP BY topic, partition ORDER BY sum(records) DESC, topic, partition LIMIT 1",
                                     *id);
        const char *told = story(fl_format_text("a.db --incident %s", *id));
        if (!strstr(told, "sent with acks=0")) {
            assert_contains(told, offset);
        }
    }
}

/* The case has more events than are searched for a partition. Model-labelled, from Partition.isFollowerInSync. */
static void a_follower_that_flaps_under_min_isr_for_a_day_is_told_alike_whatever_was_kept(void **state) {
    (void)state;
    fl_shell(0, "for level in events totals; do faultline run " FAULTLINE_SOURCE_DIR
                "/tests/sim/cases/slow-under-min-isr.yaml --record $level -o $level.db &&"
                " faultline explain $level.db >$level.txt || exit 1; done; cmp events.txt totals.txt");
    assert_true(fl_number("events.db", "SELECT events FROM trials") > 100000);
    const char *dropped = "The leader dropped broker 1 from the ISR", *back = "Broker 1 caught up";
    assert_in_order(story("totals.db"),
                    (const char *[]){"touched 24 partitions", "'slow' on node 1; 'down' on node 2", ", for one,",
                                     "04:00:00 Broker 1 slowed down", "Broker 2 was fenced", dropped, "below min ISR",
                                     back, "1d 04:", dropped, back, "lesser lines left out", NULL});
}

static void weighted_trials_rank_by_what_they_add_to_the_estimate_and_can_be_shrunk(void **state) {
    (void)state;
    fl_shell(0, "for level in incidents totals; do faultline run " FAULTLINE_SOURCE_DIR
                "/tests/sampling/small-rare.yaml --rare --record $level -o $level.db || exit 1; done");
    const char *heaviest = fl_rows("incidents.db", "SELECT id FROM incidents ORDER BY weight * lost DESC LIMIT 1");
    assert_string_not_equal(heaviest, fl_rows("incidents.db", "SELECT id FROM incidents ORDER BY lost DESC LIMIT 1"));
    const char *const told[] = {"weight", fl_format_text("Incident %s:", heaviest),
                                "(disk + disk + disk) come about once in", "at offsets", NULL};
    assert_in_order(story("incidents.db"), told);
    assert_in_order(story("totals.db"), told);
    fl_shell(0, "faultline explain totals.db --shrink -o s.yaml && faultline run s.yaml -o s.db");
    assert_true(fl_number("s.db", "SELECT lost FROM trials") > 0);
}

static void clock_times_come_back_and_names_stay_text(void **state) {
    (void)state;
    fl_write_file("s.yaml",
                  "cluster: {brokers: 1}\n"
                  "topics: [{name: orders, rate: 10/s}]\n"
                  "faults: [{name: \"=1+1 '정전' %s\", kind: disk_loss, broker: 1, at: 2026-03-01 10:00, for: 1m}]\n"
                  "policies: {\"a'; DROP TABLE run; --\": {}, b: {}}\n"
                  "duration: 1h\n");
    fl_shell(0, "faultline run s.yaml -o a.db");
    assert_in_order(story("a.db --policy \"a'; DROP TABLE run; --\""),
                    (const char *[]){"policy 'a'; DROP TABLE run; --'",
                                     "2026-03-01 10:00:00 Broker 1, the leader, lost its disks ('=1+1 '정전' %s')",
                                     NULL});
    assert_contains(fl_shell(0, "faultline explain a.db --format csv").out, "'=1+1");
}

static void a_quiet_run_and_bad_requests_are_answered_plainly(void **state) {
    (void)state;
    fl_write_file("s.yaml", "cluster: {brokers: 1}\ntopics: [{name: orders}]\n");
    fl_shell(0, "faultline run s.yaml -o a.db");
    assert_contains(story("a.db"), "No incident");
    static const char *const refusals[][2] = {
        {"--shrink", "no incident to shrink"},
        {"--incident 1", "has no incident 1"},
        {"--incident 9223372036854775807", "has no incident"},
        {"--policy nope", "has no policy 'nope'"},
        {"--trial 3", "has no trial 3"},
        {"-o x.yaml", "add --shrink"},
        {"--incident 1 --trial 0", "already says"},
        {"--incident 1 --format json", "for the list"},
        {"--shrink -o s.yaml", "--force"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        assert_contains(fl_shell(2, "faultline explain a.db %s", refusals[i][0]).err, refusals[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(an_unclean_election_is_told_from_the_first_fault_to_the_lost_offsets),
        folder_test(an_outage_says_who_was_passed_over_and_when_the_quorum_was_gone),
        folder_test(the_other_policies_figures_are_those_of_their_incidents),
        folder_test(a_cut_names_its_other_side),
        folder_test(the_list_is_the_worst_of_each_kind),
        folder_test(what_was_not_kept_is_played_again_and_the_file_is_left_alone),
        folder_test(every_story_is_short_and_accounts_for_its_partitions_loss),
        folder_test(a_follower_that_flaps_under_min_isr_for_a_day_is_told_alike_whatever_was_kept),
        folder_test(weighted_trials_rank_by_what_they_add_to_the_estimate_and_can_be_shrunk),
        folder_test(clock_times_come_back_and_names_stay_text),
        folder_test(a_quiet_run_and_bad_requests_are_answered_plainly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
