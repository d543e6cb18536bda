#include "tests/support/load.h"

fl_study *fl_load(fl_study_request request) {
    g_autoptr(GError) error = NULL;
    fl_study *study = fl_study_load(&request, &error);
    g_autofree char *flaw = !study ? g_strdup(error->message) : request.as_it_stands ? NULL : fl_study_flaw(study);
    if (flaw) {
        fail_msg("%s", flaw);
    }
    return study;
}

const char *fl_loaded(fl_study_request request) {
    g_autoptr(fl_study) study = fl_load(request);
    g_autofree char *text = fl_study_text(study);
    const char *whole = fl_format_text("%s", text);
    for (guint i = 0; i < study->warnings->len; i++) {
        whole = fl_format_text("%swarning %s\n", whole, (char *)study->warnings->pdata[i]);
    }
    return whole;
}

const char *fl_refusal(fl_study_request request) {
    g_autoptr(GError) error = NULL;
    g_autoptr(fl_study) study = fl_study_load(&request, &error);
    if (study) {
        fail_msg("this was not refused:\n%.2000s", request.text ? request.text : request.path);
        return NULL;
    }
    assert_int_equal(error->code, FL_ERROR_INPUT);
    return fl_format_text("%s", error->message);
}
