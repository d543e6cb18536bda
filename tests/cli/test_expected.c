/* Each scenario with a known answer gives it. tests/scenarios/README.md says where the answers come from. */
#include <math.h>

#include "tests/support/program.h"

enum { SCENARIO, POLICY, METRIC, LOW, HIGH, WHY, FIELD_COUNT };

static gboolean holds(char **row) {
    const char *path = fl_format_text("%s.db", row[SCENARIO]);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        fl_shell(0, "faultline run '" SCENARIOS "%s.yaml' -o %s", row[SCENARIO], path);
    }
    const char *from = fl_format_text("FROM estimates WHERE policy = '%s' AND metric = '%s'", row[POLICY], row[METRIC]);
    double mean = fl_number(path, "SELECT mean %s", from);
    double low = g_ascii_strtod(row[LOW], NULL), high = g_ascii_strtod(row[HIGH], NULL);
    gboolean agrees = mean >= low && mean <= high;
    if (g_str_equal(row[WHY], "exact")) {
        double half_width = fl_number(path, "SELECT (high - low) / 2 %s", from);
        agrees = fabs(mean - low) <= 0.03 * low + 1.5 * half_width && half_width <= 0.12 * low;
    }
    if (!agrees) {
        print_error("%s, %s: %s is %.6g, not %s to %s (%s)\n", row[SCENARIO], row[POLICY], row[METRIC], mean, row[LOW],
                    row[HIGH], row[WHY]);
    }
    return agrees;
}

static void every_row_holds(void **state) {
    (void)state;
    g_auto(GStrv) lines = g_strsplit(fl_shell(0, "tail -n +2 '" SCENARIOS "expected.tsv'").out, "\n", -1);
    int checked = 0, failed = 0;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) row = g_strsplit(*line, "\t", -1);
        /* The durability scenarios need --rare. */
        if (g_strv_length(row) == FIELD_COUNT && !g_str_has_prefix(row[SCENARIO], "durability")) {
            checked++;
            failed += !holds(row);
        }
    }
    assert_true(checked >= 22);
    assert_int_equal(failed, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {folder_test(every_row_holds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
