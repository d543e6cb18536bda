/* Prints the coverage tables of docs/statistics.md.
 *
 *   coverage              the built-in hard distributions
 *   coverage FILE...      real trials, a value a line, drawn with replacement; with any negative, they are differences
 */
#include <glib.h>
#include <gsl/gsl_statistics_double.h>
#include <stdio.h>

#include "tests/support/coverage.h"

enum { RUNS = 2000 };
static const int trial_counts[] = {5, 20, 100, 1000, 10000};

static void print_row(const fl_population *population) {
    printf("| %s |", population->name);
    for (size_t i = 0; i < G_N_ELEMENTS(trial_counts); i++) {
        fl_coverage coverage = fl_measure_coverage(population, trial_counts[i], RUNS);
        if (coverage.all_zero > 0.5) {
            printf(" – |");
        } else {
            printf(" %.0f%% (%.1f) |", 100 * coverage.covered, coverage.half_width);
        }
    }
    printf("\n");
}

static double resample(const fl_population *population, gsl_rng *rng) {
    return population->values[gsl_rng_uniform_int(rng, (unsigned long)population->shape)];
}

static gboolean print_real_trials(const char *path) {
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL) || !*g_strstrip(text)) {
        return FALSE;
    }
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    guint count = g_strv_length(lines);
    g_autofree double *values = g_new(double, count);
    for (guint i = 0; i < count; i++) {
        values[i] = g_ascii_strtod(lines[i], NULL);
    }
    g_autofree char *name = g_path_get_basename(path);
    print_row(&(fl_population){.name = name,
                               .kind = gsl_stats_min(values, 1, count) < 0 ? FL_OF_DIFFERENCES : FL_OF_VALUES,
                               .draw = resample,
                               .shape = count,
                               .mean_drawn = gsl_stats_mean(values, 1, count),
                               .positive = 1,
                               .values = values});
    return TRUE;
}

int main(int argc, char **argv) {
    printf("| Trials |");
    for (size_t i = 0; i < G_N_ELEMENTS(trial_counts); i++) {
        printf(" %d |", trial_counts[i]);
    }
    printf("\n|---|---|---|---|---|---|\n");
    for (size_t i = 0; argc == 1 && i < fl_hard_population_count; i++) {
        print_row(&fl_hard_populations[i]);
    }
    for (int i = 1; i < argc; i++) {
        if (!print_real_trials(argv[i])) {
            fprintf(stderr, "%s cannot be read, or is empty\n", argv[i]);
            return 2;
        }
    }
    return 0;
}
