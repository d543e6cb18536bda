#include "scenario/study.h"

#include <string.h>

#include "scenario/draft.h"
#include "scenario/ranges.h"

typedef struct {
    fl_study study;
    fl_pool *pool;
} pooled_study;

static gboolean read_remarks(fl_loader *loader, GError **error) {
    const fl_yaml *assumed = fl_loader_part(loader, "assumed");
    FL_EACH_ITEM(note, fl_loader_part(loader, "notes")) {
        if (note->kind != FL_YAML_TEXT) {
            return fl_fail_at(note, error, "a note must be text, not %s; put quotes round one that holds a colon",
                              fl_show(note).text);
        }
        g_ptr_array_add(loader->study->caveats, g_strstrip(g_strdup(note->text)));
    }
    if (!fl_need_map(assumed, "assumed", "{acks: producers use acks=all}", error)) {
        return FALSE;
    }
    FL_EACH_KEY(key, assumed) {
        if (!fl_need_scalar(key + 1, "assumed", error)) {
            return FALSE;
        }
        json_object_set_new(loader->study->assumed, key->text, json_string(key[1].text));
    }
    return TRUE;
}

/* Whether an override for everyone gives this key, or one inside it. */
static bool overrides_key(const fl_variant *variant, const char *name) {
    for (guint l = 0; l < variant->layers->len; l++) {
        const fl_layer *layer = variant->layers->pdata[l];
        for (guint s = 0; s < layer->len; s++) {
            const fl_setting *setting = layer->pdata[s];
            const char *given = setting->key->name;
            if (!setting->members && g_str_has_prefix(given, name) && strchr(".", given[strlen(name)])) {
                return true;
            }
        }
    }
    return false;
}

/* An assumption stands while any policy rests on it. */
static void state_assumptions(fl_loader *loader) {
    const char *name;
    json_t *sentence;
    void *spare;
    json_object_foreach_safe(loader->study->assumed, spare, name, sentence) {
        bool replaced = fl_key_find(name, FL_AT_OVERRIDE, NULL) || fl_key_has_children(name, FL_AT_OVERRIDE);
        for (guint i = 0; replaced && i < loader->variants->len; i++) {
            replaced = overrides_key(&g_array_index(loader->variants, fl_variant, i), name);
        }
        if (replaced) {
            json_object_del(loader->study->assumed, name);
        } else {
            g_ptr_array_add(loader->study->caveats, g_strconcat("Assumed: ", json_string_value(sentence), NULL));
        }
    }
}

static void remark_on_beaten_overrides(fl_loader *loader) {
    for (guint l = 0; l < loader->layers->len; l++) {
        const fl_layer *layer = loader->layers->pdata[l];
        for (guint s = 0; s < layer->len; s++) {
            const fl_setting *setting = layer->pdata[s];
            if (setting->lost && !setting->won) {
                fl_warn(loader, setting->node, setting->path,
                        "%s has no effect, since it is set again wherever it applies; the sweep beats a policy, and a "
                        "policy beats --set and overrides",
                        setting->path);
            }
        }
    }
}

static void remark_on_what_inspection_ignores(fl_loader *loader) {
    for (guint s = 0; loader->request->as_it_stands && s < loader->set->len; s++) {
        const fl_setting *setting = loader->set->pdata[s];
        if (setting->key->section & (FL_IN_STUDY | FL_IN_FAULT) && setting->key->type != FL_KEY_SEED &&
            !g_str_equal(setting->key->name, "start.logs")) {
            fl_warn(loader, setting->node, setting->path, "%s has no effect here, since no trial is played",
                    setting->path);
        }
    }
}

static gboolean read_shared(fl_loader *loader, GError **error) {
    fl_study *study = loader->study;
    fl_values *shared = &loader->shared;
    fl_values_apply(shared, loader->base);
    loader->written_racks = fl_get(shared, "cluster.racks");
    fl_values_apply(shared, loader->set);
    fl_values_fill(loader, shared, FL_IN_STUDY, FL_VERSION_NEWEST, FL_KRAFT);
    study->trials = fl_get(shared, "trials")->value.integer;
    study->seed = (uint64_t)fl_get(shared, "seed")->value.integer;
    study->record = (fl_record_level)fl_get(shared, "record")->value.integer;
    return fl_read_calendar(loader, error);
}

static gboolean build_policies(fl_loader *loader, GError **error) {
    fl_study *study = loader->study;
    study->policy_count = (int32_t)loader->variants->len;
    study->policies = g_new0(fl_policy, study->policy_count);
    for (int32_t i = 0; i < study->policy_count; i++) {
        const fl_variant *variant = &g_array_index(loader->variants, fl_variant, i);
        GError *cause = NULL;
        if (!fl_build_policy(loader, variant, &study->policies[i], &cause)) {
            /* What the first policy passes and another does not is that other's doing. */
            g_set_error(error, cause->domain, cause->code, i ? "%s (in the policy %s)" : "%s%.0s", cause->message,
                        fl_quote(variant->name).text);
            g_error_free(cause);
            return FALSE;
        }
    }
    return TRUE;
}

fl_study *fl_study_load(const fl_study_request *request, GError **error) {
    pooled_study *pooled = g_new0(pooled_study, 1);
    g_autoptr(fl_study) study = &pooled->study;
    pooled->pool = fl_pool_new();
    study->warnings = g_ptr_array_new_with_free_func(g_free);
    study->caveats = g_ptr_array_new_with_free_func(g_free);
    study->ranges = g_array_new(FALSE, FALSE, sizeof(fl_range));
    study->assumed = json_object();
    g_auto(fl_loader) loader;
    fl_loader_init(&loader, request, study, pooled->pool);
    if (!fl_read_outline(&loader, error) || !read_remarks(&loader, error) || !fl_read_entries(&loader, error) ||
        !fl_read_policies(&loader, error) || !read_shared(&loader, error) || !build_policies(&loader, error) ||
        !fl_read_ranges(&loader, error)) {
        return NULL;
    }
    remark_on_beaten_overrides(&loader);
    remark_on_what_inspection_ignores(&loader);
    state_assumptions(&loader);
    study->resolved = request->as_it_stands && !request->keeps_cluster ? NULL : fl_write_resolved(&loader);
    return g_steal_pointer(&study);
}

void fl_study_free(fl_study *study) {
    if (!study) {
        return;
    }
    g_free(study->policies);
    g_clear_pointer(&study->start, g_date_time_unref);
    g_free(study->resolved);
    g_clear_pointer(&study->sampling, study->release_sampling);
    g_ptr_array_unref(study->warnings);
    g_ptr_array_unref(study->caveats);
    json_decref(study->assumed);
    g_array_unref(study->ranges);
    fl_pool_free(((pooled_study *)study)->pool);
    g_free(study);
}
