/* Prints the elections of each policy's first trial, and what the trial lost. */
#include <faultline.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_election(const faultline_event *event, void *policy) {
    if (strstr(event->kind, "election")) {
        printf("%s: %s of %d for %s/%d at %.3f s\n", (const char *)policy, event->kind, event->leader, event->topic,
               event->partition, event->time_s);
    }
}

int main(int argc, char **argv) {
    char *error = NULL;
    faultline_study *study = argc == 2 ? faultline_load(argv[1], NULL, &error) : NULL;
    if (!study) {
        fprintf(stderr, "%s\n", error ? error : "usage: example SCENARIO");
        free(error);
        return 2;
    }
    for (int i = 0; faultline_warning(study, i); i++) {
        fprintf(stderr, "warning: %s\n", faultline_warning(study, i));
    }
    for (int policy = 0; faultline_policy(study, policy); policy++) {
        faultline_run(study, policy, 0, print_election, (void *)faultline_policy(study, policy));
        printf("%s: lost %.0f\n", faultline_policy(study, policy), faultline_metric(study, "lost"));
    }
    faultline_free(study);
    return 0;
}
