/* log_dirs.c: kafka-log-dirs --describe. Each replica is a row of its own until the partitions are merged. */
#include <string.h>

#include "experiments/import/reader.h"

static bool add_replica(fl_inventory *inventory, const json_t *replica, int32_t broker, fl_place place) {
    const char *name = json_string_value(json_object_get(replica, "partition"));
    const char *hyphen = name ? strrchr(name, '-') : NULL, *at = hyphen ? hyphen + 1 : "";
    const json_t *size = json_object_get(replica, "size");
    fl_row row = {.place = place,
                  .kind = FL_ROW_LOG_DIRS,
                  .bytes = json_integer_value(size),
                  .replica_count = 1,
                  .leader = FL_NO_SLOT,
                  .last_known_leader = FL_NO_SLOT};
    if (hyphen == name || !fl_scan_number(&at, &row.number) || *at || !json_is_integer(size) || row.bytes < 0) {
        return false;
    }
    if (!json_is_true(json_object_get(replica, "isFuture"))) {
        g_autofree char *topic = g_strndup(name, (size_t)(hyphen - name));
        fl_inventory_add_row(inventory, fl_inventory_topic(inventory, topic), row, &broker);
    }
    return true;
}

static gboolean read_directory(fl_inventory *inventory, const json_t *directory, int32_t broker, fl_place place,
                               GError **error) {
    if (json_is_string(json_object_get(directory, "error"))) {
        fl_inventory_warn(inventory,
                          "%s: a log directory of broker %d has failed, so its replicas are not in this file",
                          place.path, broker);
    }
    size_t i;
    const json_t *replica;
    json_array_foreach(json_object_get(directory, "partitions"), i, replica) {
        if (!add_replica(inventory, replica, broker, place)) {
            return fl_fail_in(place, error,
                              "broker %d: entry %zu of a log directory needs a \"partition\" such as \"orders-0\" and "
                              "a \"size\" in bytes; save the output of kafka-log-dirs --describe",
                              broker, i + 1);
        }
    }
    return TRUE;
}

gboolean fl_read_log_dirs_json(fl_reader *reader, const json_t *document, fl_place place, GError **error) {
    size_t b, d;
    const json_t *broker, *directory;
    json_array_foreach(json_object_get(document, "brokers"), b, broker) {
        int32_t id;
        const json_t *directories = json_object_get(broker, "logDirs");
        if (!fl_json_id(json_object_get(broker, "broker"), &id) || !json_is_array(directories)) {
            return fl_fail_in(place, error,
                              "entry %zu of \"brokers\" needs a \"broker\" id and \"logDirs\"; save the output of "
                              "kafka-log-dirs --describe",
                              b + 1);
        }
        fl_found_node *node = fl_inventory_broker(reader->inventory, id);
        node->listed = true;
        node->log_dirs = (int)json_array_size(directories);
        json_array_foreach(directories, d, directory) {
            if (!read_directory(reader->inventory, directory, id, place, error)) {
                return FALSE;
            }
        }
    }
    fl_reader_found(reader, "kafka-log-dirs");
    return TRUE;
}
