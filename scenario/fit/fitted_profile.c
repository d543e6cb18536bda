#include "scenario/fit/fitted_profile.h"

#include <math.h>

#include "scenario/bundled.h"
#include "scenario/profile.h"
#include "scenario/writer.h"
#include "sim/base/words.h"

char *fl_profile_named_in(const char *scenario, GError **error) {
    g_auto(fl_loader) loader;
    fl_loader_init(&loader, NULL, NULL, NULL);
    g_autofree char *path = fl_find_scenario(scenario, error);
    const fl_yaml *root = path ? fl_read_document(&loader, path, NULL, error) : NULL;
    const fl_yaml *name = root ? fl_yaml_find(root, "profile") : NULL;
    if (name && name->kind == FL_YAML_TEXT) {
        char *file = fl_path_named_by(name, "profile", NULL);
        return file ? file : g_strdup(name->text);
    }
    if (root) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                    "%s names no profile to lean on; add --profile cloud, kubernetes or datacentre", scenario);
    }
    return NULL;
}

static char *time_text(const char *key, const fl_distribution *distribution) {
    return fl_distribution_text(fl_key_find(key, FL_IN_FAULT, NULL), distribution);
}

static char *mean_text(double mtbf_us) {
    return time_text("mtbf", &(fl_distribution){.kind = FL_EXPONENTIAL, .scale = mtbf_us});
}

static void write_keys_kept(GString *out, const fl_yaml *fault, const fl_fitted *fitted) {
    const char *comma = "";
    FL_EACH_KEY(key, fault) {
        if (!(g_str_equal(key->text, "mtbf") && fitted->mtbf.value > 0) &&
            !(g_str_equal(key->text, "for") && fitted->length.value > 0)) {
            g_autofree char *value = fl_yaml_inline(key + 1);
            g_string_append_printf(out, "%s%s: ", comma, key->text);
            fl_yaml_is_scalar(key + 1) ? fl_write_text(out, value) : (void)g_string_append(out, value);
            comma = ", ";
        }
    }
}

/* What is particular to a kind is taken from its first incident. */
static void write_particulars(GString *out, const fl_fault *row) {
    if (row->kind == FL_FAULT_SLOW) {
        g_string_append_printf(out, ", speed: %s", fl_rounded_text(row->slow.speed).text);
    } else if (row->kind == FL_FAULT_DIR_FAILURE) {
        g_string_append_printf(out, ", wiped: %s", row->dir_failure.wiped ? "true" : "false");
    } else if (row->kind == FL_FAULT_ISOLATE) {
        unsigned from = row->isolate.named ? FL_FROM_BROKERS : row->isolate.from; /* A profile names no nodes. */
        g_string_append_printf(out, ", from: [%s%s%s", from & FL_FROM_BROKERS ? "brokers, " : "",
                               from & FL_FROM_CONTROLLERS ? "controllers, " : "",
                               from & FL_FROM_CLIENTS ? "clients, " : "");
        g_string_append_c(g_string_truncate(out, out->len - 2), ']');
    }
}

static void write_new_keys(GString *out, const fl_fitted *fitted) {
    static const char *const targets[] = {
        "broker: each", "broker: random",    "rack: each, fallback: all", "zone: each, fallback: racks",
        "broker: all",  "controller: random"};
    const fl_past_incident *first = &g_array_index(fitted->incidents, fl_past_incident, 0);
    g_string_append_printf(out, "name: %s, kind: %s", fitted->name, fl_type_of(first->first)->name);
    if (!fl_type_of(first->first)->has_length) {
        return;
    }
    double nodes = 0, spread = 0;
    for (const fl_past_incident *incident = first; incident < first + fitted->incidents->len; incident++) {
        nodes += (double)incident->nodes / fitted->incidents->len;
        spread += (double)incident->spread / fitted->incidents->len;
    }
    g_string_append_printf(out, ", %s", fl_hit_a_controller(fitted->incidents) ? "node: each" : targets[first->reach]);
    if (first->reach == FL_REACH_BURST || first->reach == FL_REACH_CONTROLLERS) {
        g_string_append_printf(out, ", count: %.0f", round(nodes));
    }
    if (spread > 0 && first->reach != FL_REACH_NODE && first->reach != FL_REACH_RACK && first->reach != FL_REACH_ZONE) {
        g_string_append_printf(out, ", spread: {uniform: [0s, %s]}", fl_rounded_time_text(spread).text);
    }
    write_particulars(out, first->first);
}

static void write_fault(GString *out, const fl_yaml *node, const fl_fitted *fitted) {
    g_string_append(out, "  - {");
    node ? write_keys_kept(out, node, fitted) : write_new_keys(out, fitted);
    if (fitted->mtbf.value > 0) {
        g_autofree char *mtbf = mean_text(fitted->mtbf.value);
        g_string_append_printf(out, ", mtbf: %s", mtbf);
    }
    if (fitted->length.value > 0) {
        g_autofree char *length = time_text("for", &fitted->duration);
        g_string_append_printf(out, ", for: %s", length);
    }
    g_string_append(out, "}\n");
}

/* Adds the range's path to `written`. */
static void write_range(GString *out, const fl_fitted *fitted, bool of_mtbf, GHashTable *written) {
    fl_belief belief = of_mtbf ? fitted->mtbf : fitted->length;
    if (belief.value == 0) {
        return;
    }
    char *path = g_strdup_printf("faults.%s.%s", fitted->name, of_mtbf ? "mtbf" : "for");
    g_autofree char *low = mean_text(belief.low), *high = mean_text(belief.high);
    fl_write_text(g_string_append(out, "  "), path);
    g_string_append_printf(out, ": [%s, %s]  # fitted to %s\n", low, high,
                           fl_say_count(fitted->incidents->len, "incident").text);
    g_hash_table_add(written, path);
}

static void write_note(GString *out, const fl_fit *fit, const fl_fit_request *request, guint incidents) {
    g_autofree char *file = g_path_get_basename(fit->profile), *profile = g_utf8_make_valid(file, -1);
    g_autofree char *note =
        g_strdup_printf(FL_FITTED_MARK " to %s in %s, and lean on the profile %s where those are few.",
                        fl_say_count(incidents, "incident").text, fl_time_text(request->period).text, profile);
    fl_write_text(g_string_append(out, "# Written by faultline fit. Each fitted range is 90%.\nnotes:\n  - "), note);
}

gboolean fl_write_fitted_profile(fl_fit *fit, const fl_fit_request *request, guint incidents, GError **error) {
    g_auto(fl_loader) loader;
    fl_loader_init(&loader, NULL, NULL, NULL);
    g_auto(fl_profile) before = {0};
    if (!fl_read_profile(&loader, fit->profile, &before, error)) {
        return FALSE;
    }
    GString *out = fit->text;
    write_note(out, fit, request, incidents);
    g_string_append(out, "\n\nfaults:\n");
    for (guint i = 0; i < fit->faults->len; i++) {
        write_fault(out, i < before.faults->len ? before.faults->pdata[i] : NULL,
                    &g_array_index(fit->faults, fl_fitted, i));
    }
    g_string_append(out, "\nranges:\n");
    g_autoptr(GHashTable) written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < fit->faults->len; i++) {
        write_range(out, &g_array_index(fit->faults, fl_fitted, i), true, written);
        write_range(out, &g_array_index(fit->faults, fl_fitted, i), false, written);
    }
    g_string_append(out, "  # The rest are the profile's.\n");
    for (guint i = 0; i < before.ranges->len; i++) {
        const fl_yaml *path = before.ranges->pdata[i];
        if (!g_hash_table_contains(written, path->text)) {
            fl_write_entry(&(fl_yaml_writer){.out = out}, 2, path->text, path + 1);
        }
    }
    return TRUE;
}
