/* key_lookup.c: finds a key by its name, or the key that a name was meant to be. */
#include <string.h>

#include "experiments/scenario/keys.h"
#include "experiments/scenario/settings.h"

/* Each name and synonym, to the list of keys that bear it. */
static GHashTable *index_keys(void) {
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
    FL_EACH_TABLE_KEY(key) {
        const fl_word *next = key->synonyms;
        for (const char *name = key->name; name; name = next ? next++->name : NULL) {
            g_hash_table_insert(index, (gpointer)name, g_slist_append(g_hash_table_lookup(index, name), (gpointer)key));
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
                for (const fl_word *word = key->synonyms; word && word->name; word++) {
                    *synonym = strcmp(word->name, name) == 0 ? word : *synonym;
                }
            }
            return key;
        }
    }
    return NULL;
}

bool fl_key_has_children(const char *name, fl_section sections) {
    size_t length = strlen(name);
    FL_EACH_TABLE_KEY(key) {
        if (key->section & sections & (FL_IN_STUDY | FL_IN_CLUSTER) && strncmp(key->name, name, length) == 0 &&
            key->name[length] == '.') {
            return true;
        }
    }
    return false;
}

bool fl_setting_is_modelled(const char *name) {
    const fl_word *synonym;
    const fl_key *key = fl_key_find(name, FL_AT_CONFIG, &synonym);
    return key && (key->section != FL_IN_TRAFFIC || synonym);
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
    case FL_IN_FAULT:
        return "in an entry of faults";
    default:
        return "under config";
    }
}

char *fl_key_advice(const char *name, fl_section sections) {
    g_autofree char *in_cluster = g_strconcat("cluster.", name, NULL);
    if (fl_key_find(in_cluster, sections, NULL)) {
        return g_strdup_printf("did you mean '%s'?", in_cluster);
    }
    fl_nearest nearest = {.wanted = name};
    FL_EACH_TABLE_KEY(key) {
        const fl_word *next = key->synonyms;
        for (const char *word = key->name; word && key->section & sections; word = next ? next++->name : NULL) {
            fl_nearest_offer(&nearest, word);
        }
    }
    const char *const maps[] = {"start", "cluster.controllers", "cluster.daily"};
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++) {
        if (fl_key_has_children(maps[i], sections)) {
            fl_nearest_offer(&nearest, maps[i]);
        }
    }
    const char *bare = g_str_has_prefix(name, "cluster.") ? name + strlen("cluster.") : name;
    const fl_key *elsewhere = fl_key_find(bare, ~sections & ~FL_IN_FAULT, NULL);
    elsewhere = elsewhere ? elsewhere : fl_key_find(in_cluster, FL_IN_CLUSTER, NULL);
    elsewhere = elsewhere || bare == name ? elsewhere : fl_key_find(bare, sections, NULL);
    if (elsewhere && nearest.distance > 1) {
        return g_strdup_printf("it belongs %s", home_of(elsewhere));
    }
    return g_strdup_printf("%s '%s'%s", nearest.distance <= 3 ? "did you mean" : "the nearest known key is",
                           nearest.best, nearest.distance <= 3 ? "?" : "");
}
