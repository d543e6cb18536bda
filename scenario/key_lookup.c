/* key_lookup.c: finds a key by its name, or the key that a name was meant to be. */
#include <string.h>

#include "scenario/keys.h"
#include "scenario/settings.h"
#include "scenario/units.h"

static void index_key(GHashTable *index, const char *name, const fl_key *key) {
    g_hash_table_insert(index, (gpointer)name, g_slist_append(g_hash_table_lookup(index, name), (gpointer)key));
}

/* Each name and synonym, to the list of keys that bear it. */
static GHashTable *index_keys(void) {
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
    FL_EACH_TABLE_KEY(key) {
        index_key(index, key->name, key);
        FL_EACH_WORD(synonym, key->synonyms) {
            index_key(index, synonym->name, key);
        }
    }
    return index;
}

const fl_key *fl_key_find(const char *name, fl_section sections, const fl_word **synonym) {
    static GHashTable *index;
    if (g_once_init_enter(&index)) {
        g_once_init_leave(&index, index_keys());
    }
    for (const GSList *link = g_hash_table_lookup(index, name); link; link = link->next) {
        const fl_key *key = link->data;
        if (key->section & sections) {
            if (synonym) {
                *synonym = NULL;
                FL_EACH_WORD(word, key->synonyms) {
                    *synonym = g_str_equal(word->name, name) ? word : *synonym;
                }
            }
            return key;
        }
    }
    return NULL;
}

bool fl_key_has_children(const char *name, fl_section sections) {
    size_t length = strlen(name);
    sections &= FL_IN_STUDY | FL_IN_CLUSTER;
    for (const fl_key *key = fl_keys; sections && key < fl_keys + fl_key_count; key++) {
        if (key->section & sections && strncmp(key->name, name, length) == 0 && key->name[length] == '.') {
            return true;
        }
    }
    return false;
}

const char *fl_key_shorthand(const char *name, const char *text) {
    if (text && g_str_equal(name, "start")) {
        return fl_looks_like_clock(text) ? "start.time" : "start.state";
    }
    return text && g_str_equal(name, "cluster.controllers") ? "cluster.controllers.count" : NULL;
}

bool fl_setting_is_modelled(const char *name) {
    const fl_word *synonym;
    const fl_key *key = fl_key_find(name, FL_AT_CONFIG & ~FL_IN_CONSUMER_CONFIG, &synonym);
    return key && (key->field || synonym);
}

bool fl_setting_is_per_topic(const char *name) {
    return fl_key_find(name, FL_AT_TOPIC_CONFIG, NULL) != NULL;
}

const char *fl_setting_name_at(size_t offset) {
    FL_EACH_TABLE_KEY(key) {
        if (key->section & FL_AT_TOPIC_CONFIG && key->field == offset + 1) {
            return key->name;
        }
    }
    return NULL;
}

enum { COMPARED_MAX = 64 };

/* Insertions, deletions, changes and swaps of neighbours, whatever the letter case. */
static int edit_distance(const char *from, const char *to) {
    size_t rows = strnlen(from, COMPARED_MAX), columns = strnlen(to, COMPARED_MAX);
    int cost[COMPARED_MAX + 1][COMPARED_MAX + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (int)(i + j);
                continue;
            }
            int best = cost[i - 1][j - 1] + (g_ascii_tolower(from[i - 1]) != g_ascii_tolower(to[j - 1]));
            best = MIN(best, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
                best = MIN(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

void fl_nearest_offer(fl_nearest *nearest, const char *word) {
    /* A word cut short, as in "unclean", is nearer to the whole than its missing letters suggest. */
    int distance = edit_distance(nearest->wanted, word);
    if (distance > 2 && strlen(nearest->wanted) > 3 && strstr(word, nearest->wanted)) {
        distance = 2;
    }
    if (!nearest->best || distance < nearest->distance) {
        nearest->best = word;
        nearest->distance = distance;
    }
}

static const char *home_of(const fl_key *key) {
    switch (key->section) {
    case FL_IN_FILE:
    case FL_IN_STUDY:
        return "at the top level";
    case FL_IN_CLUSTER:
        return "under cluster";
    case FL_IN_BROKER_CONFIG:
        return "under the top-level config, since it holds for the whole cluster";
    case FL_IN_TRAFFIC:
    case FL_IN_TOPIC:
        return "in an entry of topics";
    case FL_IN_CONSUMER:
        return "in an entry of consumers";
    case FL_IN_CONSUMER_CONFIG:
        return "under the top-level config, or that of an entry of consumers";
    case FL_IN_FAULT:
        return "in an entry of faults";
    default:
        return "under config";
    }
}

const char *fl_fault_key_meant_by(const char *word) {
    static const char *const usual[][2] = {
        {"start", "at"},       {"time", "at"},      {"start_time", "at"},  {"end", "until"},
        {"end_time", "until"}, {"duration", "for"}, {"brokers", "broker"}, {"broker_id", "broker"},
        {"racks", "rack"},     {"mttr", "for"},     {"downtime", "for"},   {"mttf", "mtbf"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++) {
        word = g_str_equal(word, usual[i][0]) ? usual[i][1] : word;
    }
    const fl_key *key = fl_key_find(word, FL_IN_FAULT, NULL);
    return key ? key->name : NULL;
}

static fl_nearest nearest_key(const char *name, fl_section sections) {
    static const char *const maps[] = {"start", "cluster.controllers", "cluster.daily"};
    fl_nearest nearest = {.wanted = name};
    FL_EACH_TABLE_KEY(key) {
        if (key->section & sections) {
            fl_nearest_offer(&nearest, key->name);
            FL_EACH_WORD(synonym, key->synonyms) {
                fl_nearest_offer(&nearest, synonym->name);
            }
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++) {
        if (fl_key_has_children(maps[i], sections)) {
            fl_nearest_offer(&nearest, maps[i]);
        }
    }
    return nearest;
}

char *fl_key_advice(const char *name, fl_section sections) {
    if (strpbrk(name, ":=")) {
        return g_strdup("write a key and its value as in key: value, with a space after the colon");
    }
    if (g_ascii_isdigit(*name)) {
        return g_strdup("a comma ends a value, so write a list as in [1, 2], and a number without commas");
    }
    g_autofree char *in_cluster = g_strconcat("cluster.", name, NULL);
    bool counts_replicas = sections & FL_IN_TRAFFIC && (g_str_equal(name, "replicas") || g_str_equal(name, "rf"));
    const char *meant = sections == FL_IN_FAULT                                         ? fl_fault_key_meant_by(name)
                        : fl_key_find(in_cluster, sections, NULL)                       ? in_cluster
                        : counts_replicas                                               ? "replication.factor"
                        : g_regex_match_simple("^min.?isr$", name, G_REGEX_CASELESS, 0) ? "min.insync.replicas"
                                                                                        : NULL;
    if (meant) {
        return g_strdup_printf("did you mean '%s'?", meant);
    }
    const char *bare = g_str_has_prefix(name, "cluster.") ? name + strlen("cluster.") : name;
    const fl_key *elsewhere = fl_key_find(bare, FL_AT_TOP | FL_AT_CONFIG | FL_IN_TOPIC, NULL);
    elsewhere = elsewhere ? elsewhere : fl_key_find(in_cluster, FL_IN_CLUSTER, NULL);
    if (elsewhere) {
        return g_strdup_printf("it belongs %s", home_of(elsewhere));
    }
    fl_nearest nearest = nearest_key(name, sections);
    return g_strdup_printf(nearest.distance <= 3 ? "did you mean '%s'?" : "the nearest known key is '%s'",
                           nearest.best);
}
