#define _DEFAULT_SOURCE /* for madvise */
#include "analysis/store/states.h"

#include <string.h>
#include <sys/mman.h>

#include "analysis/store/schema.h"

/* The cache is emptied after each generation of states. */
enum { CACHE_BITS_MIN = 10, GENERATION_BITS = 22, GENERATION = 1 << GENERATION_BITS };
enum { HUGE_PAGE_BYTES = 2 << 20 };
enum { ID_TEXT_MAX = 12, LIST_TEXT_MAX = FL_SLOTS_MAX * ID_TEXT_MAX + 3 };

typedef struct {
    fl_slot_list replicas, isr;
    uint64_t rest;                              /* the sets, the leader and the last known leader */
    uint64_t assignment : 64 - GENERATION_BITS; /* with its layout; 0 marks an empty entry */
    uint64_t number : GENERATION_BITS;          /* the state's id, less first_id */
} entry;

struct fl_states {
    fl_inserter *rows;
    int64_t first_id, next_id;

    const fl_cluster *cluster;
    uint64_t layout;
    const uint32_t *assignments; /* for each partition, 1 + the first that has the same broker in every slot */
    GHashTable *layouts;         /* each layout's `assignments` */

    entry *cache; /* open addressing, at most half full */
    int cache_bits;
};

void fl_states_free(fl_states *states) {
    g_hash_table_unref(states->layouts);
    g_aligned_free(states->cache);
    g_free(states);
}

static uint32_t *number_assignments(const fl_cluster *cluster) {
    uint32_t *assignments = g_new(uint32_t, cluster->partition_count);
    g_autoptr(GHashTable) known =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (int32_t partition = 0; partition < cluster->partition_count; partition++) {
        const fl_partition_layout *layout = &cluster->partitions[partition];
        GBytes *nodes =
            g_bytes_new_static(&cluster->slot_nodes[layout->first_slot], layout->slot_count * sizeof(uint16_t));
        uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(known, nodes));
        assignments[partition] = number ? number : (uint32_t)partition + 1;
        g_hash_table_insert(known, nodes, GUINT_TO_POINTER(assignments[partition]));
    }
    return assignments;
}

void fl_states_select(fl_states *states, const fl_cluster *cluster, int layout) {
    uint32_t *assignments = g_hash_table_lookup(states->layouts, GINT_TO_POINTER(layout));
    if (!assignments) {
        assignments = number_assignments(cluster);
        g_hash_table_insert(states->layouts, GINT_TO_POINTER(layout), assignments);
    }
    states->cluster = cluster;
    states->layout = (uint64_t)layout << FL_PARTITION_BITS;
    states->assignments = assignments;
}

static fl_cell broker_cell(const fl_cluster *cluster, int32_t partition, int slot) {
    return slot == FL_NO_SLOT ? fl_text(NULL) : fl_integer(cluster->nodes[fl_slot_node(cluster, partition, slot)].id);
}

/* printf would take most of the time that a large cluster needs to start. */
static char *append_id(char *end, int id) {
    end = id >= 10 ? append_id(end, id / 10) : end;
    *end = (char)('0' + id % 10);
    return end + 1;
}

static fl_cell list_cell(const fl_cluster *cluster, int32_t partition, fl_slot_list list, char text[LIST_TEXT_MAX]) {
    char *end = text;
    *end++ = '[';
    for (; list; list = fl_list_rest(list)) {
        int id = cluster->nodes[fl_slot_node(cluster, partition, fl_list_first(list))].id;
        end = append_id(end, id);
        *end = ',';
        end += fl_list_rest(list) != 0;
    }
    g_strlcpy(end, "]", 2);
    return fl_text(text);
}

/* In replica order, and then those that a reassignment has removed: Kafka leaves them in. */
static fl_slot_list elr_of(const fl_event *event) {
    fl_slot_list elr = fl_list_filter(event->replicas, event->elr);
    FL_EACH_SLOT(slot, event->elr & ~fl_list_set(event->replicas)) {
        elr = fl_list_append(elr, (int)slot);
    }
    return elr;
}

static void write_state(fl_states *states, const fl_event *event, const entry *key) {
    const fl_cluster *cluster = states->cluster;
    int32_t partition = event->partition;
    char texts[5][LIST_TEXT_MAX];
    const fl_cell row[FL_STATE_COLUMNS] = {
        fl_integer(states->next_id),
        broker_cell(cluster, partition, event->leader),
        list_cell(cluster, partition, event->isr, texts[0]),
        list_cell(cluster, partition, elr_of(event), texts[1]),
        list_cell(cluster, partition, event->replicas, texts[2]),
        broker_cell(cluster, partition, event->last_known_leader),
        list_cell(cluster, partition, fl_list_filter(event->replicas, event->adding), texts[3]),
        list_cell(cluster, partition, fl_list_filter(event->replicas, event->removing), texts[4]),
        fl_integer(fl_list_size(event->isr)),
        fl_integer(fl_list_size(event->replicas) - fl_set_size(event->adding)),
        fl_integer((int64_t)key->replicas),
        fl_integer((int64_t)key->isr),
        fl_integer((int64_t)key->rest),
        fl_integer((int64_t)key->assignment),
    };
    fl_insert(states->rows, row);
}

static inline entry key_of(const fl_states *states, const fl_event *event) {
    return (entry){
        .replicas = event->replicas,
        .isr = event->isr,
        .rest = (uint64_t)(event->leader + 1) | (uint64_t)(event->last_known_leader + 1) << 4 |
                (uint64_t)event->elr << 8 | (uint64_t)event->adding << 24 | (uint64_t)event->removing << 40,
        .assignment = states->layout | states->assignments[event->partition],
    };
}

static inline size_t home_of(const fl_states *states, const entry *key) {
    uint64_t hash = (key->isr ^ key->replicas << 24 ^ (uint64_t)key->assignment << 40) * UINT64_C(0x9E3779B97F4A7C15);
    return (hash ^ hash >> 32 ^ key->rest) * UINT64_C(0xBF58476D1CE4E5B9) >> (64 - states->cache_bits);
}

/* The entry that holds `key`, or the empty one where it belongs. */
static inline entry *find(const fl_states *states, const entry *key) {
    size_t mask = ((size_t)1 << states->cache_bits) - 1;
    for (size_t index = home_of(states, key);; index = (index + 1) & mask) {
        entry *found = &states->cache[index];
        if (!found->assignment || (found->assignment == key->assignment && found->isr == key->isr &&
                                   found->rest == key->rest && found->replicas == key->replicas)) {
            return found;
        }
    }
}

/* Look-ups are scattered, and on small pages most of their time would go to finding the page. */
static entry *new_cache(size_t size) {
    entry *cache = g_aligned_alloc(size, sizeof(entry), MIN(size * sizeof(entry), HUGE_PAGE_BYTES));
    madvise(cache, size * sizeof(entry), MADV_HUGEPAGE);
    return memset(cache, 0, size * sizeof(entry));
}

static void grow(fl_states *states) {
    size_t size = (size_t)1 << states->cache_bits;
    entry *old = states->cache;
    states->cache = new_cache(size * 2);
    states->cache_bits++;
    for (size_t index = 0; index < size; index++) {
        if (old[index].assignment) {
            *find(states, &old[index]) = old[index];
        }
    }
    g_aligned_free(old);
}

/* Gives `key` the next id. */
static void remember(fl_states *states, entry key) {
    key.number = states->next_id++ - states->first_id;
    *find(states, &key) = key;
    int64_t cached = states->next_id - states->first_id;
    if (cached == GENERATION) {
        memset(states->cache, 0, sizeof(entry) << states->cache_bits);
        states->first_id = states->next_id;
    } else if (cached * 2 > INT64_C(1) << states->cache_bits) {
        grow(states);
    }
}

fl_states *fl_states_new(fl_db *db, fl_inserter *rows) {
    fl_states *states = g_new0(fl_states, 1);
    states->rows = rows;
    states->layouts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    states->cache_bits = CACHE_BITS_MIN;
    states->cache = new_cache((size_t)1 << CACHE_BITS_MIN);
    states->first_id = states->next_id =
        fl_db_integer(db, 0, "SELECT max(id) FROM states") / GENERATION * GENERATION + 1;
    g_autoptr(sqlite3_stmt) keys =
        fl_db_prepare(db, "SELECT key_1, key_2, key_3, key_4 FROM states WHERE id >= %lld", states->first_id);
    while (fl_db_step(db, keys)) {
        remember(states, (entry){.replicas = sqlite3_column_int64(keys, 0),
                                 .isr = sqlite3_column_int64(keys, 1),
                                 .rest = sqlite3_column_int64(keys, 2),
                                 .assignment = sqlite3_column_int64(keys, 3)});
    }
    return states;
}

void fl_states_expect(const fl_states *states, const fl_event *event) {
    const entry key = key_of(states, event);
    __builtin_prefetch(&states->cache[home_of(states, &key)]);
}

int64_t fl_state_id(fl_states *states, const fl_event *event) {
    const entry key = key_of(states, event);
    const entry *found = find(states, &key);
    if (found->assignment) {
        return states->first_id + (int64_t)found->number;
    }
    write_state(states, event, &key);
    remember(states, key);
    return states->next_id - 1;
}

fl_event fl_first_state(const fl_cluster *cluster, int32_t partition) {
    fl_slot_list replicas = fl_list_of_first(cluster->partitions[partition].replica_count);
    const fl_partition_start healthy = {.isr = replicas, .leader = 0, .last_known_leader = FL_NO_SLOT};
    const fl_partition_start *start = cluster->start ? &cluster->start[partition] : &healthy;
    return (fl_event){.partition = partition,
                      .replicas = replicas,
                      .isr = start->isr,
                      .elr = start->elr,
                      .leader = start->leader,
                      .last_known_leader = start->last_known_leader};
}

int64_t fl_states_next_id(const fl_states *states) {
    return states->next_id;
}
