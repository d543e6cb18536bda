/* faults.c: builds each fault: when it comes, how long it lasts, and what is particular to its kind. */
#include <math.h>

#include "scenario/bounds.h"
#include "scenario/draft.h"
#include "sim/base/words.h"

static const fl_setting *get(fl_fault_draft built, const char *name) {
    return fl_get_of_fault(built.values, name);
}

gboolean fl_one_of(fl_fault_draft built, const char *const *names, const fl_setting **chosen, GError **error) {
    *chosen = NULL;
    for (; *names; names++) {
        const fl_setting *setting = get(built, *names);
        if (*chosen && fl_rank_of(setting) == (*chosen)->rank) {
            return fl_fail_at(setting->node, error,
                              "a fault cannot have both %s and %s; remove one, or write two faults",
                              (*chosen)->key->name, *names);
        }
        *chosen = fl_is_given(setting) ? fl_later(*chosen, setting) : *chosen;
    }
    return TRUE;
}

static gboolean check_keys(fl_fault_draft built, GError **error) {
    FL_EACH_TABLE_KEY(key) {
        const fl_setting *setting = built.values->of[key - fl_keys];
        if (fl_is_given(setting) && !(key->kinds >> built.fault->kind & 1)) {
            return fl_fail_at(setting->node, error, "a fault of kind %s has no key %s; %s",
                              fl_fault_types[built.fault->kind]->name, key->name,
                              fl_type_of(built.fault)->resizes && g_str_equal(key->name, "count")
                                  ? "list the ids, as in broker: [7, 8]"
                                  : "remove it");
        }
    }
    return TRUE;
}

static void build_random_schedule(fl_fault_draft built, const fl_setting *mtbf) {
    fl_fault *fault = built.fault;
    double scale = fl_get(&built.draft->values, "failure_scale")->value.number;
    fault->random = true;
    fault->mtbf = mtbf->value.distribution;
    fault->enabled = scale > 1e-30 && !fl_is_never(&fault->mtbf);
    if (fault->enabled && scale != 1) {
        fl_shorten(built.draft->loader->pool, &fault->mtbf, scale);
    }
    built.draft->has_recurring_faults = true;
}

static gboolean build_schedule(fl_fault_draft built, GError **error) {
    fl_fault *fault = built.fault;
    fl_loader *loader = built.draft->loader;
    const fl_setting *at = get(built, "at"), *every = get(built, "every"), *when;
    const char *const rivals[] = {fl_later(at, every) == at ? "at" : "every", "mtbf", NULL};
    if (!fl_one_of(built, rivals, &when, error)) {
        return FALSE;
    }
    if (!when) {
        return fl_fail_at(built.entry->node, error, "this fault has no time; add at: 60s%s",
                          fl_type_of(fault)->resizes ? "" : ", every: 30d or mtbf: 1y");
    }
    if (when != at && when != every) {
        build_random_schedule(built, when);
        return TRUE;
    }
    fault->at = fault->every = every ? every->value.integer : 0;
    if (at && !fl_read_moment(loader, at, &fault->at, error)) {
        return FALSE;
    }
    if (fault->at >= loader->study->duration) {
        fl_warn(loader, when->node, "", "the fault %s never happens, since a trial ends after %s; raise duration",
                fl_quote(fault->name).text, fl_time_text(loader->study->duration).text);
    }
    return TRUE;
}

/* A record of an incident often gives both its end and its length, each rounded. */
static gboolean check_length_agrees(fl_fault_draft built, const fl_setting *length, GError **error) {
    double between = built.fault->duration.scale;
    const fl_distribution *given = &length->value.distribution;
    return (given->kind == FL_FIXED && fabs(given->scale - between) <= (double)FL_MINUTE + between / 20) ||
           fl_fail_at(length->node, error,
                      "this fault ends %s after it starts, and yet lasts for %s; correct or remove one",
                      fl_say_time(between / FL_SECOND).text, fl_show(length->node).text);
}

static gboolean build_length(fl_fault_draft built, GError **error) {
    fl_fault *fault = built.fault;
    const fl_loader *loader = built.draft->loader;
    const fl_setting *lasts = get(built, "for"),
                     *length = fl_later(get(built, "until"), fl_is_given(lasts) ? lasts : NULL);
    fault->never_back = get(built, "never_back")->value.number;
    fault->seen_back = get(built, "seen_back")->value.integer;
    fault->stagger = get(built, "stagger")->value.distribution;
    fault->spread = get(built, "spread")->value.distribution;
    if (length && length->key->type == FL_KEY_DISTRIBUTION) {
        fault->duration = length->value.distribution;
    } else if (length) {
        fl_time end;
        if (!fl_read_moment(loader, length, &end, error)) {
            return FALSE;
        }
        if (fault->random || fault->every || end < fault->at) {
            return fl_fail_at(length->node, error,
                              end < fault->at ? "this fault ends before it starts; correct one of its times"
                                              : "until is for a fault that happens once; write for");
        }
        fault->duration.scale = (double)(end - fault->at);
        return lasts->rank < length->rank || check_length_agrees(built, lasts, error);
    } else if (fl_type_of(fault)->has_length && !loader->history_has_lengths &&
               fl_lies_in(loader->history, built.entry->node)) {
        return fl_fail_at(built.entry->node, error,
                          "no incident in this history has a length; add a column end or duration");
    } else if (!fl_type_of(fault)->restarts) {
        return fl_fail_at(built.entry->node, error, "this fault has no length; add for: 10m, or for: forever");
    } else if (fl_type_of(fault)->has_length) {
        fl_warn(built.draft->loader, built.entry->node, "",
                "the fault %s has no length, so its node starts again at once; "
                "add for: 10m, or for: forever",
                fl_quote(fault->name).text);
    }
    return TRUE;
}

static json_t *words_of(const fl_yaml *list) {
    json_t *words = json_array();
    FL_EACH_ITEM(item, list) {
        json_array_append_new(words, json_string(item->text));
    }
    return words;
}

/* Events name only the target, so the results keep the other side among the policy's settings. */
static void note_other_side(fl_fault_draft built, const fl_yaml *from) {
    json_t *side = from->kind == FL_YAML_MAP ? json_object() : words_of(from);
    if (from->kind == FL_YAML_MAP) {
        FL_EACH_KEY(key, from) {
            json_object_set_new(side, key->text, words_of(key + 1));
        }
    }
    g_autofree char *path = g_strdup_printf("faults.%s.from", built.fault->name);
    json_object_set_new(built.draft->sides, path, side);
}

static gboolean read_other_side(fl_fault_draft built, GError **error) {
    static const fl_word sides[] = {
        {"brokers", FL_FROM_BROKERS}, {"controllers", FL_FROM_CONTROLLERS}, {"clients", FL_FROM_CLIENTS}, {NULL, 0}};
    const fl_yaml *list = get(built, "from")->node;
    if (list->kind == FL_YAML_MAP) {
        return fl_read_named_side(built, list, error);
    }
    FL_EACH_ITEM(item, list) {
        int64_t side;
        if (!fl_read_choice(item, "from", sides, &side, NULL)) {
            return fl_fail_at(item, error,
                              "from: found %s; write any of brokers, controllers and clients, or else name the other "
                              "side, as in from: {rack: eu-b}",
                              fl_show(item).text);
        }
        built.fault->isolate.from |= (unsigned)side;
    }
    return built.fault->isolate.from ||
           fl_fail_at(list, error, "from is empty; write any of brokers, controllers and clients");
}

static gboolean build_isolate(fl_fault_draft built, GError **error) {
    if (!read_other_side(built, error)) {
        return FALSE;
    }
    if (fl_is_given(get(built, "from"))) {
        note_other_side(built, get(built, "from")->node);
    }
    return TRUE;
}

/* For the kinds that act on replicas. */
static gboolean need_brokers(fl_fault_draft built, GError **error) {
    const fl_target *target = &built.fault->target;
    const fl_cluster *cluster = built.draft->cluster;
    bool found = target->scope != FL_SCOPE_NODE || target->pick == FL_PICK_LEADER_OF;
    for (int32_t node = 0; target->pick == FL_PICK_ACTIVE && node < cluster->broker_count; node++) {
        found |= cluster->nodes[node].voter || cluster->mode == FL_ZOOKEEPER;
    }
    for (int32_t i = 0; i < target->member_count; i++) {
        found |= target->members[i] < cluster->broker_count;
    }
    return found || fl_fail_at(built.entry->node, error,
                               "%s acts on replicas, and a dedicated controller has none; "
                               "target a broker, or use pause or crash",
                               fl_fault_types[built.fault->kind]->name);
}

static gboolean build_slow(fl_fault_draft built, GError **error) {
    const fl_setting *named = get(built, "partition");
    const fl_target *target = &built.fault->target;
    int32_t *partition = &built.fault->slow.partition;
    built.fault->slow.leading = get(built, "leading")->value.integer;
    built.fault->slow.speed = get(built, "speed")->value.number;
    *partition = FL_NO_PARTITION;
    if (!need_brokers(built, error) ||
        (named && !fl_read_partition(built.draft, named->node, "partition", partition, error))) {
        return FALSE;
    }
    bool held = !named || target->scope != FL_SCOPE_NODE || target->member_count == 0;
    for (int32_t i = 0; !held && i < target->member_count; i++) {
        held = fl_slot_of(built.draft, *partition, target->members[i]) != FL_NO_SLOT;
    }
    if (!held) {
        fl_warn(built.draft->loader, named->node, "",
                "the fault %s has no effect while its broker has no replica of %s", fl_quote(built.fault->name).text,
                fl_show(named->node).text);
    }
    return TRUE;
}

static gboolean build_dir_failure(fl_fault_draft built, GError **error) {
    const fl_yaml *node = get(built, "dir")->node;
    int32_t *dir = &built.fault->dir_failure.dir;
    int64_t count = built.draft->cluster->config.log_dirs;
    built.fault->dir_failure.wiped = get(built, "wiped")->value.integer;
    *dir = FL_RANDOM_DIR;
    return need_brokers(built, error) && (fl_yaml_is(node, "random") || fl_read_id(node, "dir", dir, error)) &&
           (*dir < count || fl_fail_at(node, error,
                                       "there is no directory %d, since they count from 0 and a broker has %d; "
                                       "raise cluster.log_dirs",
                                       *dir, (int)count));
}

static gboolean (*const particulars[FL_FAULT_KIND_COUNT])(fl_fault_draft, GError **) = {
    [FL_FAULT_STOP] = fl_build_replacement,
    [FL_FAULT_CRASH] = fl_build_replacement,
    [FL_FAULT_POWER_LOSS] = fl_build_replacement,
    [FL_FAULT_DISK_LOSS] = fl_build_replacement,
    [FL_FAULT_DIR_FAILURE] = build_dir_failure,
    [FL_FAULT_SLOW] = build_slow,
    [FL_FAULT_ISOLATE] = build_isolate,
    [FL_FAULT_ROLLING_RESTART] = fl_build_rolling_restart,
    [FL_FAULT_REASSIGN] = fl_build_reassign,
    [FL_FAULT_ELECT] = fl_build_elect,
    [FL_FAULT_CANCEL_REASSIGNMENT] = fl_build_elect,
    [FL_FAULT_SET] = fl_build_set,
    [FL_FAULT_ADD_BROKER] = fl_build_resize,
    [FL_FAULT_REMOVE_BROKER] = fl_build_resize,
};

/* A long tail can hold a mean far above the usual gap, so the median bounds it. */
static gboolean check_storm(fl_fault_draft built, GError **error) {
    const fl_fault *fault = built.fault;
    double duration = (double)built.draft->loader->study->duration, gap = (double)fault->every;
    if (fault->random) {
        gap = fmax(fmin(fl_mean_us(&fault->mtbf), 1000 * (double)fl_quantile(&fault->mtbf, 0.5)), 1e-9);
    }
    double targets = fault->target.pick == FL_PICK_RANDOM ? fault->target.count : fault->target.member_count;
    targets += fault->reassign.move_count + fault->elect.partition_count + fault->set.patch_count;
    built.draft->strikes += fmax(gap > 0 ? duration / gap : 1, 1) * fmax(targets, 1);
    const fl_setting *when = get(built, fault->random ? "mtbf" : "every");
    return built.draft->strikes <= FL_STRIKES_MAX ||
           fl_fail_at(fl_place_of(when, built.entry->node), error,
                      "faults would strike some %.2g times in one trial, and "
                      "the limit is %d; make this one rarer, or shorten duration and run more trials",
                      built.draft->strikes, FL_STRIKES_MAX);
}

static gboolean build_fault(fl_fault_draft built, GError **error) {
    fl_fault *fault = built.fault;
    if (fault->enabled && !build_schedule(built, error)) {
        return FALSE;
    }
    if (!fault->enabled) {
        return TRUE; /* it need not fit this cluster */
    }
    bool action = !fl_type_of(fault)->has_target;
    return (action || (fl_build_target(built, error) && build_length(built, error))) &&
           (!particulars[fault->kind] || particulars[fault->kind](built, error)) && check_storm(built, error);
}

/* Takes a step for each fault, which it is given with only its name, its kind and whether it is enabled. */
static gboolean for_each_fault(fl_draft *draft, fl_fault *faults, gboolean (*step)(fl_fault_draft, GError **),
                               GError **error) {
    fl_values defaults = {0};
    fl_values_fill(draft->loader, &defaults, FL_IN_FAULT, draft->cluster->version, draft->cluster->mode);
    for (int32_t index = 0; index < fl_roster_size(&draft->loader->faults); index++) {
        fl_values values = defaults;
        const fl_fault_draft built = {draft, fl_roster_at(&draft->loader->faults, index), &values, &faults[index]};
        fl_values_narrow(&values, built.entry, draft->for_faults.lists[index]);
        faults[index] = (fl_fault){.name = built.entry->name,
                                   .kind = (fl_fault_kind)get(built, "kind")->value.integer,
                                   .enabled = get(built, "enabled")->value.integer,
                                   .target.count = 1};
        if (!step(built, error)) {
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean prepare_fault(fl_fault_draft built, GError **error) {
    return check_keys(built, error) && fl_note_leavers(built, error);
}

static void remark_on_scale(fl_draft *draft) {
    const fl_setting *scale = fl_get(&draft->values, "failure_scale");
    if (scale->value.number == 1) {
        return;
    }
    if (!draft->has_recurring_faults) {
        fl_warn(draft->loader, scale->node, "", "failure_scale has no effect, since no fault has an mtbf");
    } else if (scale->rank >= FL_RANK_POLICY) {
        fl_caveat(draft->loader, "", "Failure rates differ between the policies (failure_scale).");
    } else {
        fl_caveat(draft->loader, "", "Every failure rate is %g times the one written (failure_scale).",
                  scale->value.number);
    }
}

/* Many partitions, spread over the racks, come out much alike from any seed. */
static void remark_on_placement(fl_draft *draft) {
    int64_t brokers = fl_original_brokers(draft->cluster);
    bool lumpy =
        draft->partitions->len < brokers * brokers || fl_get(&draft->values, "cluster.placement")->value.integer;
    if (draft->has_recurring_faults && draft->has_placed_topics && lumpy) {
        fl_caveat(draft->loader, "",
                  "Replicas were placed once, and the ranges leave out that luck. Try another --seed, or import your "
                  "own placement.");
    }
}

gboolean fl_build_faults(fl_draft *draft, GError **error) {
    fl_loader *loader = draft->loader;
    int32_t count = fl_roster_size(&loader->faults);
    if (count && !fl_check_study_size(draft, fl_roster_at(&loader->faults, 0)->node, count, FL_STUDY_FAULTS_MAX,
                                      "faults", error)) {
        return FALSE;
    }
    bool forgotten = !count && fl_loader_part(loader, "faults")->kind == FL_YAML_NULL;
    if (forgotten && !draft->imported && (loader->variants->len > 1 || loader->study->trials > 1)) {
        fl_warn(loader, loader->root, "",
                "there are no faults, so nothing goes wrong in any trial; add some, or give this file to a study as "
                "--cluster");
    }
    g_autofree fl_fault *faults = g_new0(fl_fault, count);
    if (!for_each_fault(draft, faults, prepare_fault, error) ||
        !for_each_fault(draft, faults, fl_add_new_brokers, error) ||
        !for_each_fault(draft, faults, fl_want_spares, error) || !fl_add_spares(draft, error) ||
        !for_each_fault(draft, faults, build_fault, error) || !fl_plan_resizes(draft, faults, count, error) ||
        !fl_give_spares_slots(draft, error)) {
        return FALSE;
    }
    draft->policy->fault_count = count;
    draft->policy->faults = fl_pool_take(loader->pool, g_steal_pointer(&faults), (size_t)count * sizeof *faults);
    remark_on_scale(draft);
    remark_on_placement(draft);
    return TRUE;
}
