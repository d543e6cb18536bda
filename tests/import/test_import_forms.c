/* Files as people save them give the clean file's scenario, and damaged ones never crash or show a password. */
#include <string.h>

#include "tests/support/import.h"
#include "tests/support/program.h"

#define SAMPLES FAULTLINE_SOURCE_DIR "/tests/import/samples/"

static const char *const clusters[] = {
    "describe/v1.1-zookeeper.txt",   "describe/v2.8-reassigning.txt",
    "describe/v4.1-elr-crlf.txt",    "describe/confluent-observers.txt",
    "kcat/broker-down.txt",          "kcat/metadata.json",
    "reassignment/plan.json",        "reassignment/generate-output.txt",
    "log-dirs/jbod-failed-disk.txt",
};
static const char *const extras[] = {
    "brokers/api-versions-v3.6.txt", "brokers/list-endpoints.txt", "configs/describe.txt",
    "properties/server.properties",  "quorum/status-v3.6.txt",     "quorum/status-v3.9.txt",
};

/* One of the clusters, then one of the other files. */
static GString *sample(size_t index) {
    GString *text = g_string_new(NULL);
    const char *names[] = {clusters[index % G_N_ELEMENTS(clusters)], extras[index / G_N_ELEMENTS(clusters)]};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_strconcat(SAMPLES, names[i], NULL), *part = NULL;
        assert_true(g_file_get_contents(path, &part, NULL, NULL));
        g_string_append_printf(text, "%s\n", part);
    }
    g_string_replace(text, "\r", "", 0);
    return text;
}

enum { SAMPLE_COUNT = G_N_ELEMENTS(clusters) * G_N_ELEMENTS(extras) };

typedef struct {
    const char *before, *old, *new, *encoding;
} form;

static const form forms[] = {
    {.old = "\n", .new = "\r\n"},
    {.old = "\n", .new = "\r"},
    {.old = "\n", .new = "\r\r\n"},
    {.old = "\t", .new = " "},
    {.old = "\t", .new = "    "},
    {.old = "\t", .new = "\u00A0 "},
    {.old = "\n\t", .new = "\n"},
    {.old = "Leader:", .new = "\033[01;31mLeader\033[m\033[K:"},
    {.old = "\nTopic:",
     .new = "\n\n[2026-01-05 10:00:00,123] WARN Connection to node 2 (id: 2 rack: x) failed\nTopic:"},
    {.before = "\uFEFF"},
    {.before = "Cluster layout, 5 January\n\nPS C:\\kafka> .\\kafka-topics.bat --describe\nSLF4J: Class path contains "
               "multiple bindings.\n"},
    {.before = "Defaulted container \"kafka\" out of: kafka, init\n{\"level\":\"WARN\",\"message\":\"slow\"}\n"},
    {.before = "\uFEFF", .old = "\n", .new = "\r\n", .encoding = "UTF-16LE"},
    {.before = "\uFEFF", .encoding = "UTF-16BE"},
    {.before = "# caf\u00E9\n", .encoding = "ISO-8859-1"},
};

static void every_form_gives_the_clean_result(void **state G_GNUC_UNUSED) {
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        g_autoptr(GString) clean = sample(i);
        g_autofree char *expected = fl_import_bytes(clean->str, clean->len);
        assert_contains(expected, "topics:");
        for (const form *how = forms; how < forms + G_N_ELEMENTS(forms); how++) {
            g_autoptr(GString) text = g_string_new(clean->str);
            if (how->old) {
                g_string_replace(text, how->old, how->new, 0);
            }
            g_string_prepend(text, how->before ? how->before : "");
            gsize size = 0;
            g_autofree char *bytes =
                g_convert(text->str, -1, how->encoding ? how->encoding : "UTF-8", "UTF-8", NULL, &size, NULL);
            g_autofree char *found = fl_import_bytes(bytes, size);
            assert_string_equal(found, expected);
        }
    }
}

static void a_spreadsheets_copy_reads_alike(void **state G_GNUC_UNUSED) {
    const char *texts[] = {
        "Topic: t\tPartitionCount: 1\tConfigs: segment.ms=5000,min.insync.replicas=2\n\tTopic: t\tPartition: "
        "0\tLeader: 2\tReplicas: 1,2,3\tIsr: 2\n",
        "Topic: t,PartitionCount: 1,\"Configs: segment.ms=5000,min.insync.replicas=2\",,,\n,Topic: t,Partition: "
        "0,Leader: 2,\"Replicas: 1,2,3\",Isr: 2\n",
        "\"Topic: t\";\"PartitionCount: 1\";Configs: segment.ms=5000,min.insync.replicas=2;;\n;Topic: t;Partition: "
        "0;Leader: 2;Replicas: 1,2,3;Isr: 2\n",
    };
    g_autofree char *expected = fl_import_bytes(texts[0], strlen(texts[0]));
    assert_contains(expected, "min.insync.replicas: 2");
    for (size_t i = 1; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *found = fl_import_bytes(texts[i], strlen(texts[i]));
        assert_string_equal(found, expected);
    }
}

static void damage(GString *text, GRand *dice) {
    static const char marks[] = "\n\t ,:=\\\"{}[]-09#";
    gssize at = g_rand_int_range(dice, 0, (gint32)text->len), from = g_rand_int_range(dice, 0, (gint32)text->len);
    gssize length = g_rand_int_range(dice, 1, 60);
    g_autofree char *piece = g_strndup(text->str + from, (gsize)length);
    switch (g_rand_int_range(dice, 0, 4)) {
    case 0:
        g_string_erase(text, at, MIN(length, (gssize)text->len - at - 1));
        break;
    case 1:
        g_string_insert(text, at, strstr(piece, "SECRET") ? "" : piece);
        break;
    case 2:
        text->str[at] = marks[g_rand_int_range(dice, 0, sizeof marks - 1)];
        break;
    default:
        g_string_truncate(text, (gsize)at + 1);
    }
}

static void damaged_files_are_read_or_refused_and_show_no_password(void **state G_GNUC_UNUSED) {
    int refused = 0, rounds = 3000;
    for (int seed = 0; seed < rounds; seed++) {
        g_autoptr(GRand) dice = g_rand_new_with_seed((guint32)seed);
        g_autoptr(GString) text = sample((size_t)seed % SAMPLE_COUNT);
        for (int left = g_rand_int_range(dice, 1, 4); left > 0; left--) {
            damage(text, dice);
        }
        g_autofree char *result = fl_import_bytes(text->str, text->len);
        assert_null(strstr(result, "SECRET"));
        refused += g_str_has_prefix(result, "refused");
    }
    assert_in_range(refused, rounds / 10, rounds * 9 / 10);
}

/* Only a cut in the last row, or between topics, can look like a whole file. */
static void output_cut_inside_a_topic_is_refused(void **state G_GNUC_UNUSED) {
    const char *text = "Topic: t\tPartitionCount: 3\tReplicationFactor: 2\tConfigs: min.insync.replicas=2\n"
                       "\tTopic: t\tPartition: 0\tLeader: 11\tReplicas: 11,12\tIsr: 11,12\tElr: \tLastKnownElr: \n"
                       "\tTopic: t\tPartition: 1\tLeader: 12\tReplicas: 12,11\tIsr: 12,11\tElr: \tLastKnownElr: \n"
                       "\tTopic: t\tPartition: 2\tLeader: 11\tReplicas: 11,12\tIsr: 11,12\tElr: \tLastKnownElr: \n";
    for (size_t size = 0; size < (size_t)(g_strrstr(text, "\tElr:") - text); size++) {
        g_autofree char *result = fl_import_bytes(text, size);
        assert_contains(result, "refused: FILE");
    }
}

static void wrapped_lines_are_refused(void **state G_GNUC_UNUSED) {
    const char *header = "Topic: t  TopicId: abc  PartitionCount: 1  ReplicationFactor: 3  Configs: "
                         "retention.ms=86400000,min.insync.replicas=2\n";
    const char *row =
        "  Topic: t  Partition: 0  Leader: 101  Replicas: 101,102,103  Isr: 101,102,103  Elr:   LastKnownElr:\n";
    g_autofree char *whole = g_strconcat(header, row, NULL), *expected = fl_import_bytes(whole, strlen(whole));
    for (size_t at = 1; at < strlen(whole); at++) {
        g_autoptr(GString) text = g_string_insert_c(g_string_new(whole), (gssize)at, '\n');
        g_autofree char *result = fl_import_bytes(text->str, text->len);
        if (!g_str_has_prefix(result, "refused") && !g_str_equal(result, expected)) {
            fail_msg("this was misread:\n%s", text->str);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_gives_the_clean_result),
        cmocka_unit_test(a_spreadsheets_copy_reads_alike),
        cmocka_unit_test(damaged_files_are_read_or_refused_and_show_no_password),
        cmocka_unit_test(output_cut_inside_a_topic_is_refused),
        cmocka_unit_test(wrapped_lines_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
