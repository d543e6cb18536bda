/* Whatever stops a run, the file holds whole trials, and --resume gives the rows of an unbroken run. */
#include <errno.h>
#include <linux/capability.h>
#include <signal.h>
#include <sqlite3.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "experiments/run/run.h"
#include "tests/support/program.h"

#define RUN_ARGUMENTS "run '" STORMY "'" PLAIN_IF_SANITIZED " "
#define RUN "faultline " RUN_ARGUMENTS
#define ENDLESS RUN_ARGUMENTS "--trials 100000000 --record totals -o a.db"

/* A sanitizer makes each process slow to start, and needs no more than a sample. */
#ifdef __SANITIZE_ADDRESS__
enum { KILLS = 12, WRITE_STRIDE = 11 };
#else
enum { KILLS = 100, WRITE_STRIDE = 1 };
#endif

/* Returns how many there are. */
static int assert_whole_trials(const char *path) {
    const char *answers = fl_rows(
        path, "SELECT trials_done FROM run; PRAGMA integrity_check;"
              "SELECT (SELECT count(*) FROM trials) = 2 * trials_done,"
              "  (SELECT coalesce(max(trial) + 1, 0) FROM trials) = trials_done,"
              "  (SELECT count(*) FROM group_trials) = 4 * trials_done,"
              "  (SELECT count(*) FROM event_rows) = (SELECT total(events) FROM trials WHERE recorded = 'events'),"
              "  (SELECT total(records) FROM loss_rows) = (SELECT total(lost) FROM trials WHERE recorded <> 'totals'),"
              "  abs((SELECT total(mean) FROM estimates WHERE metric = 'changes') - iif("
              "    (SELECT min(episodes) FROM strata) > 1, (SELECT total(weight * changes) FROM episodes) +"
              "    (SELECT total(changes) FROM common_parts WHERE topic_group IS NULL) / trials_done,"
              "    (SELECT total(changes) FROM trials) / max(trials_done, 1))) < 1e-6 FROM run");
    char *checks;
    int done = (int)g_ascii_strtoll(answers, &checks, 10);
    assert_string_equal(checks, "\nok\n1|1|1|1|1|1");
    return done;
}

static void wait_for_trials(GPid process) {
    for (int tries = 0;
         !g_file_test("a.db-wal", G_FILE_TEST_EXISTS) || !fl_number("a.db", "SELECT trials_done FROM run"); tries++) {
        if (tries == 6000) {
            kill(process, SIGKILL);
            fail_msg("no trial in a minute");
        }
        g_usleep(10000);
    }
}

static void kills_at_random_moments_lose_only_unfinished_trials(void **state) {
    (void)state;
    const char *arguments = RUN_ARGUMENTS "--trials 500 --max-size 1.5MB";
    int64_t began_us = g_get_monotonic_time();
    fl_shell(0, "faultline %s -o whole.db", arguments);
    int span_us = (int)(g_get_monotonic_time() - began_us);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int kills = 0, partial = 0;
    for (int attempt = 0; (kills < KILLS || partial == 0) && attempt < 1000; attempt++) {
        GPid process = fl_start(fl_format_text("%s -o a.db --resume", arguments));
        g_usleep(g_rand_int_range(random, 0, span_us * 2 / 3));
        kill(process, SIGKILL);
        int status = fl_wait(process);
        assert_true(status == 0 || status == 128 + SIGKILL);
        kills += status != 0;
        span_us += status != 0 ? span_us / 10 : -span_us / 3; /* since one timing, on a busy disk, can be far out */
        /* A copy, so that recovery is left to the next run. */
        if (*fl_shell(0, "rm -f b.db*; test ! -s a.db || { for f in a.db*; do cp $f b${f#a}; done; echo copied; }")
                 .out) {
            int done = assert_whole_trials("b.db");
            partial += done > 0 && done < 500;
        }
        if (status == 0) {
            fl_assert_same_results("a.db", "whole.db");
            fl_shell(0, "rm a.db*");
        }
    }
    assert_true(kills >= KILLS && partial > 0);
    fl_shell(0, "faultline %s -o a.db --resume", arguments);
    fl_assert_same_results("a.db", "whole.db");
}

static void an_interrupted_run_is_one_file_and_says_that_it_is_partial(void **state) {
    (void)state;
    GPid process = fl_start(ENDLESS);
    wait_for_trials(process);
    kill(process, SIGINT);
    assert_int_equal(fl_wait(process), 1);
    assert_contains(fl_shell(0, "cat log.txt").out, "--resume");
    assert_string_equal(fl_shell(0, "ls").out, "a.db\nlog.txt\n");
    int done = assert_whole_trials("a.db");
    const char *commands[] = {"compare a.db", "sql a.db policies", "describe a.db --at 1h", "replay a.db --trial 0"};
    for (size_t index = 0; index < G_N_ELEMENTS(commands); index++) {
        assert_contains(fl_shell(0, "faultline %s 2>&1", commands[index]).out, "partial");
    }
    fl_shell(0, RUN "--trials %d --record totals -o a.db --resume", done + 5);
    fl_shell(0, RUN "--trials %d --record totals -o whole.db", done + 5);
    fl_assert_same_rows("a.db", "whole.db", "SELECT * FROM estimates; SELECT * FROM group_differences");
}

static void one_writes_and_many_read(void **state) {
    (void)state;
    GPid process = fl_start(ENDLESS);
    wait_for_trials(process);
    /* One command, so that no failure leaves the run going. */
    const char *statuses =
        fl_shell(0,
                 "exec 2>&1; faultline sql a.db 'SELECT count(*) > 0 FROM trials' >/dev/null; echo $?;"
                 "faultline " ENDLESS " --resume; echo $?; faultline " ENDLESS " --force; echo $?;"
                 "faultline replay a.db; echo $?; kill %d",
                 process)
            .out;
    assert_int_equal(fl_wait(process), 1);
    assert_true(g_regex_match_simple(
        "^warning: this run is partial.*\n0\n(error: another faultline is writing.*\n1\n){3}$", statuses, 0, 0));
    assert_whole_trials("a.db");
}

static int writes_left;
static ssize_t (*real_pwrite)(int, const void *, size_t, off_t);

static ssize_t pwrite_until_full(int descriptor, const void *bytes, size_t size, off_t offset) {
    if (writes_left == 0) {
        errno = ENOSPC;
        return -1;
    }
    writes_left--;
    return real_pwrite(descriptor, bytes, size, offset);
}

static gboolean run_in_process(fl_study *study, int writes, fl_tally *tally) {
    sqlite3_vfs *files = sqlite3_vfs_find(NULL);
    const char *name = files->xGetSystemCall(files, "pwrite64") ? "pwrite64" : "pwrite";
    real_pwrite = (ssize_t(*)(int, const void *, size_t, off_t))files->xGetSystemCall(files, name);
    writes_left = writes;
    files->xSetSystemCall(files, name, (sqlite3_syscall_ptr)pwrite_until_full);
    g_autoptr(GError) error = NULL;
    g_autoptr(fl_ranks) ranks = fl_ranks_join(1, "", NULL);
    fl_run(study, ranks,
           &(fl_run_request){.output_path = "a.db", .existing = FL_EXISTING_RESUME, .method = FL_METHOD_PLAIN}, tally,
           &error);
    files->xSetSystemCall(files, name, (sqlite3_syscall_ptr)real_pwrite);
    assert_true(!error || error->code == FL_ERROR_FAILED);
    return !error;
}

static fl_study *load(const char *trials) {
    return fl_study_load(&(fl_study_request){.path = STORMY, .overrides = (const char *[]){trials, NULL}}, NULL);
}

static void the_disk_may_fill_at_any_write(void **state) {
    (void)state;
    g_autoptr(fl_study) begun = load("trials=1"), whole = load("trials=3");
    fl_shell(0, RUN "--trials 3 --plain -o whole.db");
    int writes = 0;
    for (gboolean succeeded = FALSE; !succeeded; writes += WRITE_STRIDE) {
        fl_tally tally;
        succeeded = run_in_process(begun, writes, &tally) && run_in_process(whole, writes_left, &tally);
        if (g_file_test("a.db", G_FILE_TEST_EXISTS)) {
            assert_true(assert_whole_trials("a.db") >= tally.trials_done);
        }
        assert_true(run_in_process(whole, INT32_MAX, &tally));
        fl_assert_same_results("a.db", "whole.db");
        assert_string_equal(fl_shell(0, "rm a.db; ls").out, "whole.db\n");
    }
    assert_true(writes > 50);
}

static void resume_extends_a_run_and_refuses_another(void **state) {
    (void)state;
    fl_shell(0, "touch a.db && " RUN "--trials 5 -o a.db --resume && " RUN "--trials 5 -o a.db --resume");
    fl_shell(0, RUN "--trials 20 -o a.db --resume --jobs 3 && " RUN "--trials 20 -o whole.db && cp a.db before.db");
    fl_assert_same_results("a.db", "whole.db");
    const char *cases[][2] = {{"--seed 2", "seed"},        {"--set acks=1", "changed"},
                              {"--set duration=2d", "2d"}, {"--record totals", "changed"},
                              {"--outages", "--outages"},  {"--trials 19", "--trials 20"}};
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        assert_contains(fl_shell(2, RUN "--trials 30 -o a.db --resume %s", cases[index][0]).err, cases[index][1]);
    }
    fl_shell(0, "cmp a.db before.db");
}

static void another_build_must_give_the_stored_totals(void **state) {
    (void)state;
    fl_shell(0, RUN "--record totals -o a.db && cp a.db b.db");
    fl_rows("a.db", "UPDATE run SET model = 'another'");
    fl_shell(0, "cp a.db same.db && faultline replay same.db --trial 1 && " RUN
                "--record totals -o same.db --resume --trials 13");
    fl_rows("a.db", "UPDATE trial_rows SET elections = elections + 1");
    assert_contains(fl_shell(2, "faultline replay a.db --trial 1").err, "model has changed");
    assert_contains(fl_shell(2, "faultline describe a.db --at 1h").err, "model has changed");
    assert_contains(fl_shell(2, RUN "--record totals -o a.db --resume --trials 13").err, "model has changed");
    fl_shell(0, "faultline compare a.db");
    fl_rows("b.db", "UPDATE trial_rows SET acked = acked + 1");
    assert_contains(fl_shell(1, "faultline replay b.db --trial 1").err, "does not come out");
    assert_string_equal(fl_rows("b.db", "SELECT count(*) FROM event_rows"), "0");
}

static void an_edited_file_is_not_resumed(void **state) {
    (void)state;
    fl_shell(0, RUN "-o a.db");
    const char *edits[] = {"DELETE FROM policies", "DELETE FROM topics", "DELETE FROM topic_groups",
                           "DELETE FROM trial_rows WHERE trial = 3", "UPDATE trial_rows SET policy_id = policy_id + 5"};
    for (size_t index = 0; index < G_N_ELEMENTS(edits); index++) {
        fl_shell(0, "cp a.db b.db");
        fl_rows("b.db", "%s", edits[index]);
        assert_contains(fl_shell(2, RUN "-o b.db --resume --trials 13").err, "was edited");
    }
}

static void foreign_damaged_and_newer_files_are_named_so(void **state) {
    (void)state;
    fl_shell(0,
             RUN "-o a.db && cp a.db newer.db && cp a.db foreign.db && head -c 100000 a.db >cut.db && touch empty.db");
    assert_string_equal(fl_rows("a.db", "PRAGMA application_id; PRAGMA user_version"), "1179407436\n2");
    fl_rows("newer.db", "PRAGMA user_version = 3");
    fl_rows("foreign.db", "PRAGMA application_id = 0");
    const char *cases[][2] = {{"newer.db", "newer faultline"}, {"foreign.db", "not a faultline"},
                              {"cut.db", "damaged"},           {"empty.db", "not a faultline"},
                              {STORMY, "not a faultline"},     {"missing.db", "No such file"}};
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        assert_contains(fl_shell(2, "faultline sql '%s' policies", cases[index][0]).err, cases[index][1]);
        assert_contains(fl_shell(2, "faultline replay '%s'", cases[index][0]).err, cases[index][1]);
    }
    fl_shell(0, "cp foreign.db before.db");
    fl_shell(2, RUN "-o foreign.db --resume");
    fl_shell(0, "cmp foreign.db before.db && test ! -e missing.db");
}

static void a_read_only_folder_can_be_read(void **state) {
    (void)state;
    fl_shell(0, "mkdir shelf && " RUN "--record totals -o shelf/a.db && cp shelf/a.db shelf/held.db");
    fl_rows("shelf/held.db", "PRAGMA journal_mode = WAL"); /* as when a reader outlasts the run */
    /* So that the modes bind root too, in the programs started from here on. */
    prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
    fl_shell(0, "chmod -R a-w shelf && ! touch shelf/b");
    fl_shell(0, "for f in shelf/*.db; do faultline compare $f && faultline describe $f --at 1h || exit; done");
    assert_contains(fl_shell(2, "faultline replay shelf/a.db").err, "cannot write");
    assert_contains(fl_shell(2, RUN "-o shelf/b.db").err, "cannot create");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(kills_at_random_moments_lose_only_unfinished_trials),
        folder_test(an_interrupted_run_is_one_file_and_says_that_it_is_partial),
        folder_test(one_writes_and_many_read),
        folder_test(the_disk_may_fill_at_any_write),
        folder_test(resume_extends_a_run_and_refuses_another),
        folder_test(another_build_must_give_the_stored_totals),
        folder_test(an_edited_file_is_not_resumed),
        folder_test(foreign_damaged_and_newer_files_are_named_so),
        folder_test(a_read_only_folder_can_be_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
