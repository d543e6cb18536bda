/* check_view.h: what the forms of the check command share in printing. */
#pragma once

#include "cli/sheet.h"
#include "kafka/check/upgrade.h"
#include "kafka/check/waivers.h"
#include "sim/base/words.h"

typedef struct {
    const fl_present *present;
    json_t *assumed;     /* key to sentence */
    fl_waivers *waivers; /* or NULL */
    fl_format format;
    const char *show; /* the one table to print in full, or NULL for the whole answer */
    int members;      /* of the JSON object, so far */
} fl_check_view;

/* Each prints its answer. FL_ERROR_UNMET means that the answer is no. */
gboolean fl_print_survey(fl_check_view *view, const char *const *fail_on, GError **error);
gboolean fl_print_outage(fl_check_view *view, const char *targets, GError **error);
gboolean fl_print_plan(fl_check_view *view, const char *path, double throttle, GError **error);
gboolean fl_print_removal(fl_check_view *view, const fl_study *study, const char *const *ids, double throttle,
                          const char *output, GError **error);
gboolean fl_print_upgrade(fl_check_view *view, const fl_study *study, fl_upgrade_request request, const char *output,
                          GError **error);

enum { FL_SHORT_ROWS = 3, FL_ALL_ROWS = INT32_MAX };

/* One of the tables that --show can name. `rows` adds at most `limit` of each kind of row. */
typedef struct {
    const char *name;
    void (*rows)(const void *answer, fl_sheet *sheet, int32_t limit);
    const char *if_empty; /* a sentence in its place */
} fl_check_table;

gboolean fl_print_check_table(const fl_check_view *view, const fl_check_table *table, const void *answer, int32_t limit,
                              GError **error);

/* Prints the table that --show names or, for CSV, the first. `tables` is ended by one with no name. */
gboolean fl_show_check_table(const fl_check_view *view, const fl_check_table *tables, const void *answer,
                             GError **error);

/* Whether it is this one that was shown. */
bool fl_showed_table(const fl_check_view *view, const fl_check_table *tables, int index);

static inline bool fl_shows_one_table(const fl_check_view *view) {
    return view->show || view->format == FL_FORMAT_CSV;
}

/* The members of the JSON object: one value, which is taken; then every table, the cluster and what was assumed. */
void fl_print_member(fl_check_view *view, const char *name, json_t *value);
gboolean fl_finish_members(fl_check_view *view, const fl_check_table *tables, const void *answer, GError **error);

extern const char *const fl_effect_names[FL_EFFECT_COUNT];
extern const char *const fl_quorum_names[FL_QUORUM_LOST + 1];
extern const char *const fl_survey_names[FL_SURVEY_KIND_COUNT];

/* The keys of those that the scenario does assume. */
json_t *fl_rests_on_json(const fl_check_view *view, fl_assumptions assumptions);
json_t *fl_partition_json(const fl_cluster *cluster, int32_t partition); /* "orders/3" */
json_t *fl_ids_json(const fl_cluster *cluster, const int32_t *values, int32_t count, int32_t wanted);
json_t *fl_brokers_json(const fl_cluster *cluster, int32_t partition, fl_slot_set slots);
json_t *fl_partition_row(const fl_present *present, int32_t partition); /* its replicas, ISR and min ISR */
json_t *fl_with_harm(json_t *row, const fl_case *found);                /* adds the quorum and the counts */
json_t *fl_weakness_row(const fl_check_view *view, const fl_weakness *weakness);
void fl_add_batch_rows(const fl_cluster *cluster, const fl_batches *batches, fl_sheet *sheet);

/* The members that say what each kind of finding means, and which were not judged. `findings` is ended by NULL. */
void fl_print_findings_legend(fl_check_view *view, const fl_findings *const *findings);

void fl_say_rests_on(const fl_check_view *view, const char *lead, fl_assumptions assumptions);
void fl_say_cluster(const fl_check_view *view);
void fl_say_batches(const fl_cluster *cluster, const fl_batches *batches, const char *who);
void fl_say_unjudged(const fl_check_view *view, const fl_findings *findings);
void fl_warn_of_idle_waivers(const fl_waivers *waivers);
void fl_say_assumed(const fl_check_view *view, fl_assumptions beside_the_point);

/* A paragraph for each kind in `weaknesses`, which holds pointers, kind by kind. */
void fl_say_weaknesses(const fl_check_view *view, const GPtrArray *weaknesses);

/* The first few items of a list, which is taken: "1, 2, 3 and 40 more". */
char *fl_first_few(json_t *list, size_t shown);

/* The indexes of `count` doubles that lie `stride` bytes apart; for g_free. */
int32_t *fl_largest_first(const double *first, size_t stride, int32_t count);
