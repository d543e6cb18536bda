#include "experiments/scenario/study.h"
#include "tests/support/test.h"

static void every_test_scenario_loads_without_a_warning(void **state) {
    (void)state;
    const char *folder = FAULTLINE_SOURCE_DIR "/tests/scenarios";
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    int loaded = 0;
    for (const char *name; (name = g_dir_read_name(listing));) {
        if (g_str_has_suffix(name, ".yaml")) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            bool bare = g_str_equal(name, "durability-rare.yaml");
            fl_study_request request = {
                .path = path, .cluster_path = bare ? FAULTLINE_SOURCE_DIR "/tests/scenarios/durability.yaml" : NULL};
            g_autoptr(GError) error = NULL;
            g_autoptr(fl_study) study = fl_study_load(&request, &error);
            assert_string_equal(error ? error->message : "", "");
            assert_int_equal(study->warnings->len, 0);
            g_autoptr(fl_study) again = fl_study_load(&(fl_study_request){.text = study->resolved}, &error);
            assert_string_equal(error ? error->message : again->resolved, study->resolved);
            loaded++;
        }
    }
    assert_true(loaded >= 12);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_test_scenario_loads_without_a_warning)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
