/* Plays a scenario's first policy through libfaultline, and prints how many events its listener received. */
#include <faultline.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void count(const faultline_event *event, void *total) {
    (void)event;
    ++*(int64_t *)total;
}

int main(int argc, char **argv) {
    char *error = NULL;
    faultline_study *study = argc > 1 ? faultline_load(argv[1], (const char *const *)argv + 2, &error) : NULL;
    if (!study) {
        fprintf(stderr, "%s\n", error ? error : "usage: library SCENARIO [KEY=VALUE...]");
        free(error);
        return 2;
    }
    int64_t events = 0;
    for (int64_t trial = 0; trial < faultline_trial_count(study); trial++) {
        faultline_run(study, 0, trial, count, &events);
    }
    printf("%" PRId64 "\n", events);
    faultline_free(study);
    return 0;
}
