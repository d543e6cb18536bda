#include <jansson.h>
#include <math.h>

#include "cli/table.h"
#include "tests/support/test.h"

/* A row for each name, with its number counted from 1. */
static char *printed(fl_format format, const char *const *names) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    fl_table *table = fl_table_new(out, format, (const char *[]){"topic", "count"}, 2);
    for (int i = 0; names[i]; i++) {
        fl_table_text(table, names[i]);
        fl_table_integer(table, i + 1);
    }
    assert_true(fl_table_finish(table, NULL));
    fclose(out);
    return text;
}

static void korean_names_line_up(void **state) {
    (void)state;
    /* The third is the first's two syllables as separate letters, which is how macOS spells file names. */
    g_autofree char *text = printed(
        FL_FORMAT_TABLE, (const char *[]){"주문", "결제-내역", "\u110c\u116e\u1106\u116e\u11ab", "cafe\u0301", NULL});
    assert_string_equal(text, "topic      count\n"
                              "---------  -----\n"
                              "주문           1\n"
                              "결제-내역      2\n"
                              "\u110c\u116e\u1106\u116e\u11ab           3\n"
                              "cafe\u0301           4\n");
}

static void a_name_cannot_steer_a_terminal(void **state) {
    (void)state;
    for (fl_format format = FL_FORMAT_TABLE; format <= FL_FORMAT_JSON; format++) {
        g_autofree char *text =
            printed(format, (const char *[]){"\033[2Ja\rb", "c\xc2\x9b", "d\xe2\x80\xae\xe2\x80\xac", "\xff", NULL});
        assert_true(g_utf8_validate(text, -1, NULL));
        assert_null(strpbrk(text, "\033\r\x9b\xae"));
        assert_non_null(strstr(text, "[2Ja"));
    }
}

static void a_name_is_no_formula_to_a_spreadsheet(void **state) {
    (void)state;
    g_autofree char *text =
        printed(FL_FORMAT_CSV, (const char *[]){"=1+1", " @x", "-2", "a,\"b\"", "a;=1", "two\nlines", "주문", NULL});
    assert_string_equal(text, "topic,count\n'=1+1,1\n' @x,2\n'-2,3\n\"a,\"\"b\"\"\",4\n\"a;=1\",5\n"
                              "\"two\nlines\",6\n주문,7\n");
}

static void json_gives_each_name_back(void **state) {
    (void)state;
    const char *names[] = {"주문", "007", "a\"b\\c\n", "</script>", "", NULL};
    g_autofree char *text = printed(FL_FORMAT_JSON, names);
    json_t *rows = json_loads(text, 0, NULL);
    assert_int_equal(json_array_size(rows), 5);
    for (size_t i = 0; names[i]; i++) {
        assert_string_equal(json_string_value(json_object_get(json_array_get(rows, i), "topic")), names[i]);
    }
    json_decref(rows);
    g_autofree char *empty = printed(FL_FORMAT_JSON, (const char *[]){NULL});
    assert_string_equal(empty, "[]\n");
}

static void a_long_table_has_one_header_and_every_row(void **state) {
    (void)state;
    for (int count = 999; count <= 1001; count++) {
        g_autofree const char **names = g_new0(const char *, count + 1);
        for (int i = 0; i < count; i++) {
            names[i] = "a";
        }
        g_autofree char *text = printed(FL_FORMAT_TABLE, names);
        g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
        assert_int_equal(g_strv_length(lines), count + 2);
    }
}

static void numbers_keep_their_value(void **state) {
    (void)state;
    static const char *const expected[] = {
        [FL_FORMAT_CSV] = ("x,x\n0,-0.5\n0.000001,31536000.123456\n1.25e-09,0.333333333333333\n2000000000000,inf\n"
                           "-9223372036854775808,0\n"),
        [FL_FORMAT_JSON] =
            ("[\n  {\"x\": 0.0, \"x:2\": -0.5},\n  {\"x\": 0.000001, \"x:2\": 31536000.123456},\n"
             "  {\"x\": 1.25e-09, \"x:2\": 0.333333333333333},\n  {\"x\": 2000000000000.0, \"x:2\": null},\n"
             "  {\"x\": -9223372036854775808, \"x:2\": 0}\n]\n")};
    const double reals[] = {0, -0.5, 1e-6, 31536000.123456, 1.25e-9, 1 / 3.0, 2e12, INFINITY};
    for (fl_format format = FL_FORMAT_CSV; format <= FL_FORMAT_JSON; format++) {
        g_autofree char *text = NULL;
        size_t size = 0;
        FILE *out = open_memstream(&text, &size);
        fl_table *table = fl_table_new(out, format, (const char *[]){"x", "x"}, 2);
        for (size_t i = 0; i < G_N_ELEMENTS(reals); i++) {
            fl_table_real(table, reals[i]);
        }
        fl_table_integer(table, INT64_MIN);
        fl_table_integer(table, 0);
        assert_true(fl_table_finish(table, NULL));
        fclose(out);
        assert_string_equal(text, expected[format]);
    }
}

static void a_full_disk_is_an_error(void **state) {
    (void)state;
    char room[4];
    FILE *out = fmemopen(room, sizeof room, "w");
    fl_table *table = fl_table_new(out, FL_FORMAT_CSV, (const char *[]){"mean"}, 1);
    fl_table_real(table, 0.125);
    g_autoptr(GError) error = NULL;
    assert_false(fl_table_finish(table, &error));
    assert_int_equal(error->code, FL_ERROR_FAILED);
    fclose(out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(korean_names_line_up),
        cmocka_unit_test(a_name_cannot_steer_a_terminal),
        cmocka_unit_test(a_name_is_no_formula_to_a_spreadsheet),
        cmocka_unit_test(json_gives_each_name_back),
        cmocka_unit_test(a_long_table_has_one_header_and_every_row),
        cmocka_unit_test(numbers_keep_their_value),
        cmocka_unit_test(a_full_disk_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
