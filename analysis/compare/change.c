#include "analysis/compare/change.h"

#include <jansson.h>

#include "analysis/compare/figure.h"
#include "analysis/compare/world.h"
#include "analysis/store/scenario_text.h"

enum { BEFORE, AFTER, SIDES };

typedef struct {
    fl_db *db;
    const fl_comparison *run;
} side;

static int policy_named(const fl_comparison *run, const char *name) {
    for (int policy = 0; policy < run->policy_count; policy++) {
        if (g_str_equal(run->policies[policy].name, name)) {
            return policy;
        }
    }
    return -1;
}

/* Two runs of one policy each match by any name. */
static gboolean are_alone(const fl_comparison *run, const fl_comparison *other) {
    return run->policy_count == 1 && other->policy_count == 1;
}

static void note_unmatched(GStrvBuilder *caveats, const side *own, const side *other) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (int policy = 0; policy < own->run->policy_count; policy++) {
        if (policy_named(other->run, own->run->policies[policy].name) < 0 && !are_alone(own->run, other->run)) {
            g_string_append_printf(names, ", the policy '%s'", own->run->policies[policy].name);
        }
    }
    for (char **group = own->run->groups; *group; group++) {
        if (fl_index_of_name(other->run->groups, *group) < 0) {
            g_string_append_printf(names, ", the group '%s'", *group);
        }
    }
    if (names->len) {
        g_autofree char *text = g_strdup_printf("Only in %s, and so not compared: %s.", own->db->path, names->str + 2);
        g_strv_builder_add(caveats, text);
    }
}

/* The scenario's faults, and then the lines of its overrides that name a fault. */
static char *faults_of(fl_db *db) {
    g_autofree char *faults = fl_scenario_part(db, "faults"), *overrides = fl_scenario_part(db, "overrides");
    g_auto(GStrv) lines = g_strsplit(overrides ? overrides : "", "\n", -1);
    GString *text = g_string_new(faults);
    for (char **line = lines; *line; line++) {
        g_string_append(text, strstr(*line, "faults.") ? *line : "");
    }
    return g_string_free(text, FALSE);
}

static void note_assumptions(GStrvBuilder *caveats, const side *sides) {
    g_autofree char *faults_before = faults_of(sides[BEFORE].db), *faults_after = faults_of(sides[AFTER].db);
    g_autoptr(GString) names = g_string_new(g_str_equal(faults_before, faults_after) ? "" : ", the faults");
    json_t *before = json_loads(sides[BEFORE].run->policies[0].settings, 0, NULL);
    json_t *after = json_loads(sides[AFTER].run->policies[0].settings, 0, NULL);
    const char *path;
    json_t *value;
    json_object_foreach(before, path, value) {
        json_t *later = json_object_get(after, path);
        if (later && !json_equal(value, later) && fl_is_assumed((char *[]){NULL}, path)) {
            g_string_append_printf(names, ", %s", path);
        }
    }
    json_decref(before);
    json_decref(after);
    if (names->len) {
        g_autofree char *text = g_strdup_printf(
            "The runs differ in what they assume (%s), so a change may come from that and not from the cluster.",
            names->str + 2);
        g_strv_builder_add(caveats, text);
    }
}

static gboolean are_comparable(const side *sides, GError **error) {
    const fl_comparison *before = sides[BEFORE].run, *after = sides[AFTER].run;
    const char *problem = NULL;
    if (before->trials == 0 || after->trials == 0) {
        problem = "one has no finished trial";
    } else if (before->duration_s != after->duration_s) {
        problem = "their trials differ in length; run both with the same duration";
    } else if (fl_has_ranges(before) != fl_has_ranges(after) || !fl_can_rank(before) || !fl_can_rank(after)) {
        problem = "one trial cannot tell a change from luck; run both with --trials 100 or more";
    }
    if (problem) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "cannot compare %s with %s: %s", sides[BEFORE].db->path,
                    sides[AFTER].db->path, problem);
    }
    return !problem;
}

/* Returns, for each policy of the change, its index in its own run. */
static GArray *match_policies(const fl_comparison *before, const fl_comparison *after) {
    GArray *sources = g_array_new(FALSE, FALSE, sizeof(int));
    for (int policy = 0; policy < before->policy_count; policy++) {
        const int pair[SIDES] = {policy,
                                 are_alone(before, after) ? 0 : policy_named(after, before->policies[policy].name)};
        g_array_append_vals(sources, pair, pair[AFTER] < 0 ? 0 : SIDES);
    }
    return sources;
}

static void copy_policy(fl_comparison *change, int policy, const fl_candidate *source) {
    const char *when = policy % SIDES == BEFORE ? "before" : "after";
    int world = policy / SIDES;
    change->policies[policy] = (fl_candidate){
        .name = change->world_count == 1 ? g_strdup(when) : g_strdup_printf("%s, %s", source->name, when),
        .world = world,
        .choice = policy,
        .partitions = source->partitions,
        .storage_bytes = source->storage_bytes};
    if (policy % SIDES == BEFORE) {
        change->worlds[world] = (fl_world){g_strdup(source->name), policy, SIDES};
    }
}

static void copy_estimates(fl_comparison *change, int policy, const fl_comparison *run, int source) {
    for (int group = FL_WHOLE_CLUSTER; group < change->group_count; group++) {
        int own_group = group == FL_WHOLE_CLUSTER ? group : fl_index_of_name(run->groups, change->groups[group]);
        for (int measure = 0; measure < FL_MEASURE_COUNT; measure++) {
            fl_result_of(change, policy, group, measure)->value = *fl_value_of(run, source, own_group, measure);
        }
    }
}

/* All groups together can be compared only if they are the same ones. */
static gboolean have_same_consumers(const fl_comparison *run, const fl_comparison *other) {
    gboolean same = run->consumer_count == other->consumer_count;
    for (int group = 0; same && group < run->consumer_count; group++) {
        same = g_strv_contains((const char *const *)other->consumers, run->consumers[group]);
    }
    return same;
}

static void copy_consumer_estimates(fl_comparison *change, int policy, const fl_comparison *run, int source) {
    for (int group = FL_WHOLE_CLUSTER; change->consumer_count && group < change->consumer_count; group++) {
        int own_group = group == FL_WHOLE_CLUSTER ? group : fl_index_of_name(run->consumers, change->consumers[group]);
        for (int measure = FL_MEASURE_COUNT; measure < FL_ANY_MEASURE_COUNT; measure++) {
            fl_result_of(change, policy, group, measure)->value = *fl_value_of(run, source, own_group, measure);
        }
    }
}

static fl_comparison *combine(const side *sides, const GArray *sources) {
    const fl_comparison *before = sides[BEFORE].run, *after = sides[AFTER].run;
    g_autoptr(GStrvBuilder) groups = g_strv_builder_new(), caveats = g_strv_builder_new();
    for (char **group = before->groups; *group; group++) {
        if (fl_index_of_name(after->groups, *group) >= 0) {
            g_strv_builder_add(groups, *group);
        }
    }
    note_assumptions(caveats, sides);
    note_unmatched(caveats, &sides[BEFORE], &sides[AFTER]);
    note_unmatched(caveats, &sides[AFTER], &sides[BEFORE]);
    gboolean same_consumers = have_same_consumers(before, after);
    if (!same_consumers) {
        g_strv_builder_add(caveats, "The runs have different consumer groups, so those are not compared.");
    }
    fl_comparison *change = g_new(fl_comparison, 1);
    *change = (fl_comparison){
        .scenario_path = g_strdup_printf("Before: %s. After: %s.", sides[BEFORE].db->path, sides[AFTER].db->path),
        .policies = g_new(fl_candidate, sources->len),
        .worlds = g_new(fl_world, sources->len / SIDES),
        .groups = g_strv_builder_end(groups),
        .consumers = same_consumers ? g_strdupv(before->consumers) : NULL,
        .consumer_count = same_consumers ? before->consumer_count : 0,
        .caveats = g_strv_builder_end(caveats),
        .policy_count = (int)sources->len,
        .world_count = (int)sources->len / SIDES,
        .trials = MIN(before->trials, after->trials),
        .episodes = MIN(before->episodes, after->episodes),
        .duration_s = before->duration_s,
        .complete = TRUE,
        .of_two_runs = TRUE,
        .random_faults = before->random_faults || after->random_faults,
        .recurring_faults = before->recurring_faults && after->recurring_faults,
        .weighted = before->weighted || after->weighted};
    change->group_count = (int)g_strv_length(change->groups);
    for (int policy = 0; policy < change->policy_count; policy++) {
        copy_policy(change, policy, &sides[policy % SIDES].run->policies[g_array_index(sources, int, policy)]);
    }
    fl_comparison_lay_out(change);
    for (int policy = 0; policy < change->policy_count; policy++) {
        copy_estimates(change, policy, sides[policy % SIDES].run, g_array_index(sources, int, policy));
        copy_consumer_estimates(change, policy, sides[policy % SIDES].run, g_array_index(sources, int, policy));
    }
    fl_comparison_judge(change);
    return change;
}

fl_comparison *fl_change_load(fl_db *before, fl_db *after, GError **error) {
    g_autoptr(fl_comparison) earlier = fl_comparison_load(before, error);
    g_autoptr(fl_comparison) later = earlier ? fl_comparison_load(after, error) : NULL;
    const side sides[SIDES] = {{before, earlier}, {after, later}};
    if (!later || !are_comparable(sides, error)) {
        return NULL;
    }
    g_autoptr(GArray) sources = match_policies(earlier, later);
    if (sources->len == 0) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "%s and %s have no policy in common; policies are matched by name",
                    before->path, after->path);
        return NULL;
    }
    return combine(sides, sources);
}

static gboolean is_no_worse_in(const fl_comparison *change, int policy, const fl_criterion *criterion, GError **error) {
    for (int group = FL_WHOLE_CLUSTER; group < fl_group_count_for(change, criterion->measure); group++) {
        if (fl_finding_of(change, policy, group, criterion->measure) == FL_FINDING_HIGHER) {
            const char *name = fl_group_name_for(change, group, criterion->measure);
            g_set_error(error, FL_ERROR, FL_ERROR_UNMET, "the later run is worse in %s, under '%s'%s%s",
                        criterion->subject, change->worlds[policy / SIDES].name, name ? ", in the group " : "",
                        name ? name : "");
            return FALSE;
        }
    }
    return TRUE;
}

gboolean fl_is_no_worse(const fl_comparison *change, GError **error) {
    gboolean no_worse = TRUE;
    for (int policy = AFTER; policy < change->policy_count; policy += SIDES) {
        FL_EACH_CRITERION(criterion) {
            no_worse = no_worse && is_no_worse_in(change, policy, criterion, error);
        }
        FL_EACH_HARM(harm) {
            no_worse = no_worse && is_no_worse_in(change, policy, harm, error);
        }
    }
    return no_worse;
}
