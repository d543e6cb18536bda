#include "scenario/fit/fit.h"

#include <math.h>
#include <string.h>

#include "scenario/fit/fitted_profile.h"
#include "scenario/ranges.h"

enum { LENGTHS_FOR_A_SHAPE = 5, INCIDENTS_TO_SHOW_A_PERIOD = 10, MISSED_SUSPICIOUSLY = 3 };

static const fl_belief any_length = {30 * FL_MINUTE, 30 * FL_SECOND, 2 * FL_DAY};

static fl_fitted *fitted_at(const fl_fit *fit, guint index) {
    return &g_array_index(fit->faults, fl_fitted, index);
}

static fl_fitted *add_fitted(fl_fit *fit, const char *name, const fl_fault *before) {
    const fl_fitted fitted = {g_strdup(name), before, .incidents = g_array_new(FALSE, FALSE, sizeof(fl_past_incident))};
    return fitted_at(fit, g_array_append_val(fit->faults, fitted)->len - 1);
}

static void clear_fitted(gpointer fitted) {
    g_free(((fl_fitted *)fitted)->name);
    g_array_unref(((fl_fitted *)fitted)->incidents);
}

static fl_fitted *find_fitted(const fl_fit *fit, const char *name) {
    for (guint i = 0; i < fit->faults->len; i++) {
        if (g_str_equal(fitted_at(fit, i)->name, name)) {
            return fitted_at(fit, i);
        }
    }
    return NULL;
}

static bool is_steady(const fl_fault *fault) {
    return fault->enabled && fault->random && fault->mtbf.kind == FL_EXPONENTIAL;
}

/* The loader numbers rows that share a name: "disk #2". */
static bool bears_name(const fl_fault *row, const char *name) {
    size_t length = strlen(name);
    return g_ascii_strncasecmp(row->name, name, length) == 0 &&
           (!row->name[length] || g_str_has_prefix(row->name + length, " #"));
}

/* The fault of the incident's kind and reach. Of several, the one that its row names, or else the most frequent. */
static fl_fitted *match(fl_fit *fit, const fl_reach *reaches, const fl_past_incident *incident) {
    static const char *const words[] = {"broker", "burst", "rack", "zone", "all", "controllers"};
    const fl_policy *profile = fit->prior->policies;
    fl_fitted *best = NULL;
    for (int32_t i = 0; i < profile->fault_count; i++) {
        const fl_fault *fault = &profile->faults[i];
        if (!is_steady(fault) || fault->kind != incident->first->kind || reaches[i] != incident->reach) {
            continue;
        }
        if (bears_name(incident->first, fault->name)) {
            return fitted_at(fit, (guint)i);
        }
        best = !best || fault->mtbf.scale < best->before->mtbf.scale ? fitted_at(fit, (guint)i) : best;
    }
    g_autoptr(GString) name = g_string_new(NULL);
    g_string_printf(name, "%s-%s", fl_type_of(incident->first)->name, words[incident->reach]);
    while (!best) {
        fl_fitted *found = find_fitted(fit, name->str);
        best = !found ? add_fitted(fit, name->str, NULL) : found->before ? NULL : found;
        g_string_append_c(name, '+');
    }
    return best;
}

/* With no range, the profile's value is trusted to a factor of ten. */
static fl_belief belief_in(const fl_study *prior, const fl_fault *fault, const char *key,
                           const fl_distribution *value) {
    double mean = fl_mean_us(value);
    g_autofree char *path = g_strdup_printf("faults.%s.%s", fault->name, key);
    for (guint i = 0; i < prior->ranges->len; i++) {
        const fl_range *range = &g_array_index(prior->ranges, fl_range, i);
        if (g_str_equal(range->path, path)) {
            return (fl_belief){mean, fl_mean_us(&range->ends[0].distribution),
                               fl_mean_us(&range->ends[1].distribution)};
        }
    }
    return (fl_belief){mean, mean / 10, mean * 10};
}

/* How many nodes, racks or zones ran the risk, each for itself. A history that never names a dedicated controller is
 * taken not to cover them. */
static int32_t count_exposed(const fl_cluster *cluster, const fl_fitted *fitted, bool covers_controllers) {
    int32_t count = 0;
    if (fitted->before) {
        const fl_target *target = &fitted->before->target;
        for (int32_t i = 0; target->pick == FL_PICK_EACH && i < target->member_count; i++) {
            count += covers_controllers || target->scope != FL_SCOPE_NODE || target->members[i] < cluster->broker_count;
        }
        return target->pick != FL_PICK_EACH ? 1 : count ? count : target->member_count;
    }
    fl_reach reach = g_array_index(fitted->incidents, fl_past_incident, 0).reach;
    for (int32_t rack = 0; reach == FL_REACH_RACK && rack < cluster->rack_count; rack++) {
        count += cluster->racks[rack].name != NULL;
    }
    for (int32_t zone = 0; reach == FL_REACH_ZONE && zone < cluster->zone_count; zone++) {
        count += cluster->zones[zone] != NULL;
    }
    return reach != FL_REACH_NODE                   ? MAX(count, 1)
           : fl_hit_a_controller(fitted->incidents) ? cluster->node_count - cluster->spare_count
                                                    : fl_original_brokers(cluster);
}

static void fit_length(const fl_fit *fit, fl_fitted *fitted, const GArray *lengths) {
    const fl_fault *before = fitted->before;
    bool has_prior = before && fl_mean_us(&before->duration) > 0 && !fl_is_never(&before->duration);
    fl_belief prior = has_prior ? belief_in(fit->prior, before, "for", &before->duration) : any_length;
    fitted->length = fl_fit_length(prior, &g_array_index(lengths, double, 0), lengths->len, &fitted->duration);
    if (lengths->len < LENGTHS_FOR_A_SHAPE) {
        fitted->duration = has_prior && !before->duration.samples
                               ? before->duration
                               : (fl_distribution){.kind = FL_EXPONENTIAL, .scale = 1};
        fl_shorten(NULL, &fitted->duration, fl_mean_us(&fitted->duration) / fitted->length.value);
    }
}

static void fit_fault(fl_fit *fit, fl_fitted *fitted, double exposure_us) {
    const fl_fault *before = fitted->before;
    g_autoptr(GArray) lengths = g_array_new(FALSE, FALSE, sizeof(double));
    double down_us = 0;
    for (guint i = 0; i < fitted->incidents->len; i++) {
        double length = g_array_index(fitted->incidents, fl_past_incident, i).length_us;
        down_us += length;
        if (length > 0) {
            g_array_append_val(lengths, length);
        }
    }
    /* An mtbf runs from the end of one incident to the start of the next. */
    fitted->mtbf = fl_fit_mtbf(before ? belief_in(fit->prior, before, "mtbf", &before->mtbf) : (fl_belief){0},
                               fitted->incidents->len, fmax(exposure_us - down_us, exposure_us / 100));
    if (lengths->len > 0) {
        fit_length(fit, fitted, lengths);
    }
}

static void remark_on_doubts(fl_fit *fit) {
    g_autoptr(GString) missing = g_string_new(NULL), options = g_string_new(NULL);
    for (guint i = 0; i < fit->faults->len; i++) {
        const fl_fitted *fitted = fitted_at(fit, i);
        if (fitted->mtbf.value > 0 && fitted->incidents->len == 0 && fitted->expected >= MISSED_SUSPICIOUSLY) {
            g_string_append_printf(missing, "%s%s", missing->len ? " or " : "", fl_quote(fitted->name).text);
            g_string_append_printf(options, " --keep %s", fitted->name);
        }
    }
    if (missing->len) {
        g_ptr_array_add(fit->warnings, g_strdup_printf("the history has no %s, where several were expected, so the "
                                                       "rate is lowered; if it does not record such faults, add%s",
                                                       missing->str, options->str));
    }
    for (guint i = 0; i < fit->prior->caveats->len; i++) {
        if (g_str_has_prefix(fit->prior->caveats->pdata[i], FL_FITTED_MARK)) {
            g_ptr_array_add(fit->warnings, g_strdup_printf("%s is itself fitted; unless these incidents are all new, "
                                                           "they count twice, so lean on another with --profile",
                                                           fit->profile));
        }
    }
}

static void fit_faults(fl_fit *fit, const fl_fit_request *request, const GArray *incidents) {
    const fl_policy *profile = fit->prior->policies;
    g_autofree fl_reach *reaches = g_new0(fl_reach, profile->fault_count);
    for (int32_t i = 0; i < profile->fault_count; i++) {
        reaches[i] = is_steady(&profile->faults[i]) ? fl_reach_of(&profile->cluster, &profile->faults[i]) : 0;
    }
    for (guint i = 0; i < incidents->len; i++) {
        const fl_past_incident *incident = &g_array_index(incidents, fl_past_incident, i);
        g_array_append_vals(match(fit, reaches, incident)->incidents, incident, 1);
    }
    bool covers_controllers = fl_hit_a_controller(incidents);
    for (guint i = 0; i < fit->faults->len; i++) {
        fl_fitted *fitted = fitted_at(fit, i);
        const fl_fault *before = fitted->before;
        if (before && !is_steady(before)) {
            continue;
        }
        double exposure_us = (double)request->period * count_exposed(&profile->cluster, fitted, covers_controllers);
        fitted->expected = before ? exposure_us / before->mtbf.scale : 0;
        /* Planned work is seldom logged as an incident, so its absence shows nothing. */
        bool unrecorded = fitted->incidents->len == 0 && before && !fl_type_of(before)->has_length;
        if (!unrecorded && !(request->keep && g_strv_contains(request->keep, fitted->name))) {
            fit_fault(fit, fitted, exposure_us);
        }
    }
}

static gboolean check_history(fl_fit *fit, const fl_fit_request *request, const GArray *incidents, GError **error) {
    const fl_policy *history = fit->history->policies;
    for (const fl_fault *row = history->faults; row < history->faults + history->fault_count; row++) {
        if (row->random || row->every) {
            g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "%s: %s recurs; give each incident a row of its own",
                        request->history_path, fl_quote(row->name).text);
            return FALSE;
        }
    }
    fl_time first = FL_NEVER, last = 0;
    for (guint i = 0; i < incidents->len; i++) {
        first = fl_min(first, g_array_index(incidents, fl_past_incident, i).first->at);
        last = fl_max(last, g_array_index(incidents, fl_past_incident, i).first->at);
    }
    const fl_excerpt span = fl_rounded_time_text((double)fl_max(last - first, 0));
    if (last - first > request->period + FL_DAY) { /* a leap year */
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                    "the incidents in %s span %s, which is longer than --period; give the whole time that it covers",
                    request->history_path, span.text);
        return FALSE;
    }
    if (incidents->len >= INCIDENTS_TO_SHOW_A_PERIOD && last - first < request->period / 2) {
        g_ptr_array_add(fit->warnings,
                        g_strdup_printf("all %u incidents fall within %s, under half of --period; if the "
                                        "history was kept for less time, the rates are too low",
                                        incidents->len, span.text));
    }
    return TRUE;
}

static gboolean load_studies(fl_fit *fit, const fl_fit_request *request, GError **error) {
    fl_study_request bare = {
        .path = "fit", .text = "{}", .cluster_path = request->cluster_path, .profile = fit->profile};
    fit->prior = fl_study_load(&bare, error);
    bare.profile = NULL;
    bare.history_path = request->history_path;
    fit->history = fit->prior ? fl_study_load(&bare, error) : NULL;
    if (!fit->history) {
        return FALSE;
    }
    for (guint i = 0; i < fit->history->warnings->len; i++) {
        if (g_str_has_prefix(fit->history->warnings->pdata[i], request->history_path)) {
            g_ptr_array_add(fit->warnings, g_strdup(fit->history->warnings->pdata[i]));
        }
    }
    const fl_policy *profile = fit->prior->policies;
    for (int32_t i = 0; i < profile->fault_count; i++) {
        add_fitted(fit, profile->faults[i].name, &profile->faults[i]);
    }
    for (const char *const *name = request->keep; name && *name; name++) {
        if (!find_fitted(fit, *name)) {
            g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "--keep: the profile %s has no fault named %s", fit->profile,
                        fl_quote(*name).text);
            return FALSE;
        }
    }
    return TRUE;
}

fl_fit *fl_fit_history(const fl_fit_request *request, GError **error) {
    g_autoptr(fl_fit) fit = g_new0(fl_fit, 1);
    fit->faults = g_array_new(FALSE, FALSE, sizeof(fl_fitted));
    g_array_set_clear_func(fit->faults, clear_fitted);
    fit->text = g_string_new(NULL);
    fit->warnings = g_ptr_array_new_with_free_func(g_free);
    fit->profile = request->profile ? g_strdup(request->profile) : fl_profile_named_in(request->cluster_path, error);
    if (!fit->profile || !load_studies(fit, request, error)) {
        return NULL;
    }
    g_autoptr(GArray) incidents = fl_gather_incidents(fit->history->policies);
    if (!check_history(fit, request, incidents, error)) {
        return NULL;
    }
    fit_faults(fit, request, incidents);
    remark_on_doubts(fit);
    return fl_write_fitted_profile(fit, request, incidents->len, error) ? g_steal_pointer(&fit) : NULL;
}

void fl_fit_free(fl_fit *fit) {
    g_array_unref(fit->faults);
    g_string_free(fit->text, TRUE);
    g_ptr_array_unref(fit->warnings);
    g_free(fit->profile);
    fl_study_free(fit->prior);
    fl_study_free(fit->history);
    g_free(fit);
}
