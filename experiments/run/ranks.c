/* What rank 0 and each other rank say to one another:
 *   to rank 0    a greeting
 *   from it      the scenario and, after a zero byte, any sampling plan
 *   to it        an error message, empty if all is well; and then parcels
 *   from it      for each round, an fl_assignment and any strata; at any time, one byte: a lower fl_record_level
 * An empty message from rank 0, at any point after the greeting, dismisses the rank, which answers with one. */
#define _GNU_SOURCE /* for sched_getaffinity */
#include "experiments/run/ranks.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "experiments/run/fingerprint.h"
#include "experiments/run/transport.h"

enum { PATIENCE_US = 50000, POLL_US = 1000, DIGEST_MAX = 65 };

typedef struct {
    char model[DIGEST_MAX], command[DIGEST_MAX];
    int jobs;
} greeting;

/* One rank, as rank 0 sees it. */
typedef struct {
    greeting greeting;
    GString *parcel; /* being read, or NULL */
    size_t offset;
} member;

struct fl_ranks {
    fl_rank_place place;
    greeting own;
    fl_workers *workers;

    member *members; /* only on rank 0 */
    gboolean dismissed;
    fl_record_level record;
    int policy_count;
    int64_t parts_left;
    int turn;                /* the rank whose part comes next */
    int64_t parts_this_turn; /* delivered so far */
};

/* The variable by which a launcher says that it started several processes, or NULL. */
static const char *sign_of_launch(void) {
    static const char *const variables[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
    for (size_t index = 0; index < G_N_ELEMENTS(variables); index++) {
        const char *count = g_getenv(variables[index]);
        if (count) {
            return strtol(count, NULL, 10) > 1 ? variables[index] : NULL;
        }
    }
    return NULL;
}

static int share_of_cores(int neighbours) {
    int cores = MAX((int)g_get_num_processors() / neighbours, 1);
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? MIN(CPU_COUNT(&allowed), cores) : cores;
}

static void exchange_greetings(fl_ranks *ranks) {
    if (ranks->place.rank > 0) {
        fl_mpi->send(0, &ranks->own, sizeof ranks->own);
        return;
    }
    ranks->members = g_new0(member, ranks->place.count);
    ranks->members[0].greeting = ranks->own;
    for (int rank = 1; rank < ranks->place.count; rank++) {
        g_autoptr(GString) message = fl_mpi->receive(rank, FL_FOR_GOOD);
        memcpy(&ranks->members[rank].greeting, message->str, MIN(message->len, sizeof(greeting)));
    }
}

fl_ranks *fl_ranks_join(int jobs, const char *command, GError **error) {
    const char *launched = sign_of_launch();
    fl_rank_place place = launched && fl_mpi ? fl_mpi->connect() : (fl_rank_place){.count = 1, .neighbours = 1};
    if (launched && place.count == 1) {
        g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                    "%s says that several processes were started together, but %s; or unset it to run alone", launched,
                    fl_mpi ? "they cannot reach each other; start them with mpirun, or with srun --mpi=pmix"
                           : "this faultline was built without MPI; install libopenmpi-dev and build it again");
        if (fl_mpi) {
            fl_mpi->disconnect();
        }
        return NULL;
    }
    fl_ranks *ranks = g_new0(fl_ranks, 1);
    ranks->place = place;
    ranks->own.jobs = jobs ? jobs : share_of_cores(place.neighbours);
    g_autofree char *model = fl_model_fingerprint();
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, command, -1);
    g_snprintf(ranks->own.model, DIGEST_MAX, "%s %s", FAULTLINE_VERSION, model);
    g_strlcpy(ranks->own.command, digest, DIGEST_MAX);
    exchange_greetings(ranks);
    return ranks;
}

static void tell_others(const fl_ranks *ranks, const void *bytes, size_t size) {
    for (int rank = 1; rank < ranks->place.count; rank++) {
        fl_mpi->send(rank, bytes, size);
    }
}

void fl_ranks_stop(fl_ranks *ranks) {
    if (ranks->members && !ranks->dismissed) {
        tell_others(ranks, "", 0);
        for (int rank = 1; rank < ranks->place.count;) {
            g_autoptr(GString) unwanted = fl_mpi->receive(rank, FL_FOR_GOOD);
            rank += unwanted->len == 0;
        }
        ranks->dismissed = TRUE;
    }
    g_clear_pointer(&ranks->workers, fl_workers_stop);
}

static void drop_parcel(member *sender) {
    if (sender->parcel) {
        g_string_free(sender->parcel, TRUE);
    }
    sender->offset = 0;
}

void fl_ranks_leave(fl_ranks *ranks) {
    fl_ranks_stop(ranks);
    if (ranks->place.count > 1) {
        fl_mpi->disconnect();
    }
    for (int rank = 0; ranks->members && rank < ranks->place.count; rank++) {
        drop_parcel(&ranks->members[rank]);
    }
    g_free(ranks->members);
    g_free(ranks);
}

/* Gathers the next message while the last is on offer. */
static void send_parcels_until_dismissed(fl_workers *workers) {
    g_autoptr(GString) gathered = g_string_new(NULL);
    fl_offer *offer = NULL;
    for (;;) {
        g_autoptr(GString) order = fl_mpi->receive(0, 0);
        if (order && order->len == 0) {
            break;
        }
        if (order && order->len == 1) {
            fl_workers_lower_record(workers, order->str[0]);
        } else if (order) {
            const fl_assignment *assignment = (const void *)order->str;
            fl_workers_assign(workers, assignment,
                              order->len > sizeof *assignment ? (const int32_t *)(assignment + 1) : NULL);
        }
        gboolean full = gathered->len >= FL_PARCEL_BYTES;
        g_autoptr(GString) parcel = full ? NULL : fl_workers_take(workers, POLL_US);
        if (parcel) {
            g_string_append_len(gathered, parcel->str, (gssize)parcel->len);
        }
        offer = offer ? fl_mpi->await(offer, full ? POLL_US : 0) : NULL;
        if (!offer && gathered->len > 0) {
            offer = fl_mpi->offer(gathered);
            gathered = g_string_new(NULL);
        }
    }
    if (offer) {
        fl_mpi->await(offer, FL_FOR_GOOD);
    }
}

static void carry_out(fl_ranks *ranks, const GString *orders) {
    g_autoptr(GError) error = NULL;
    const fl_study_request request = {.path = "the scenario", .text = orders->str};
    g_autoptr(fl_study) study = fl_study_load(&request, &error);
    size_t scenario_end = strlen(request.text);
    if (study && scenario_end < orders->len) {
        g_autoptr(fl_sampling) plan = fl_sampling_from_json(orders->str + scenario_end + 1, study);
        fl_share_sampling(study, plan);
    }
    g_autoptr(fl_workers) workers = study ? fl_workers_start(study, ranks->own.jobs, &error) : NULL;
    const char *report = error ? error->message : "";
    fl_mpi->send(0, report, strlen(report));
    if (workers) {
        send_parcels_until_dismissed(workers);
    } else {
        g_string_free(fl_mpi->receive(0, FL_FOR_GOOD), TRUE);
    }
}

int fl_ranks_jobs(const fl_ranks *ranks) {
    return ranks->own.jobs;
}

gboolean fl_ranks_leads(const fl_ranks *ranks) {
    return ranks->place.rank == 0;
}

void fl_ranks_serve(fl_ranks *ranks) {
    g_autoptr(GString) orders = fl_mpi->receive(0, FL_FOR_GOOD);
    if (orders->len > 0) {
        carry_out(ranks, orders);
    }
    fl_mpi->send(0, "", 0);
}

static gboolean all_agree(const fl_ranks *ranks, GError **error) {
    for (int rank = 1; rank < ranks->place.count; rank++) {
        const greeting *other = &ranks->members[rank].greeting;
        if (strncmp(other->model, ranks->own.model, DIGEST_MAX) != 0) {
            g_set_error(
                error, FL_ERROR, FL_ERROR_FAILED,
                "rank %d would give other trials than rank 0; use one build of faultline, libm and GSL on every "
                "machine",
                rank);
            return FALSE;
        }
        if (strncmp(other->command, ranks->own.command, DIGEST_MAX) != 0) {
            g_set_error(error, FL_ERROR, FL_ERROR_INPUT,
                        "rank %d was given other arguments than rank 0; ranks share one run, so start different runs "
                        "separately",
                        rank);
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean all_started(const fl_ranks *ranks, GError **error) {
    gboolean started = TRUE;
    for (int rank = 1; rank < ranks->place.count; rank++) {
        g_autoptr(GString) report = fl_mpi->receive(rank, FL_FOR_GOOD);
        if (report->len > 0 && started) {
            g_set_error(error, FL_ERROR, FL_ERROR_FAILED, "rank %d: %s", rank, report->str);
            started = FALSE;
        }
    }
    return started;
}

gboolean fl_ranks_start(fl_ranks *ranks, const fl_study *study, GError **error) {
    ranks->policy_count = study->policy_count;
    if (!all_agree(ranks, error) || !(ranks->workers = fl_workers_start(study, ranks->own.jobs, error))) {
        return FALSE;
    }
    if (ranks->place.count > 1) {
        g_autoptr(GString) orders = g_string_new(study->resolved);
        if (study->sampling) {
            g_autofree char *sampling = fl_sampling_to_json(study->sampling, study);
            g_string_append(g_string_append_c(orders, '\0'), sampling);
        }
        tell_others(ranks, orders->str, orders->len);
    }
    return all_started(ranks, error);
}

void fl_ranks_assign(fl_ranks *ranks, const fl_round *round, fl_record_level record, gboolean outages) {
    fl_assignment assignment = {round->first, round->end, ranks->own.jobs, 0, record, outages};
    ranks->record = record;
    ranks->parts_left = (round->end - round->first) * ranks->policy_count;
    ranks->turn = 0;
    ranks->parts_this_turn = 0;
    for (int rank = 0; rank < ranks->place.count; rank++) {
        assignment.cycle += ranks->members[rank].greeting.jobs;
    }
    fl_workers_assign(ranks->workers, &assignment, round->strata);
    for (int rank = 1; rank < ranks->place.count; rank++) {
        assignment.first_trial += assignment.width;
        assignment.width = ranks->members[rank].greeting.jobs;
        g_autoptr(GString) order = g_string_new_len((char *)&assignment, sizeof assignment);
        if (round->strata && assignment.first_trial < round->end) {
            g_string_append_len(order, (const char *)&round->strata[assignment.first_trial - round->first],
                                (gssize)((round->end - assignment.first_trial) * sizeof *round->strata));
        }
        fl_mpi->send(rank, order->str, order->len);
    }
}

static void pass_turn(fl_ranks *ranks) {
    ranks->parts_left--;
    if (++ranks->parts_this_turn == (int64_t)ranks->members[ranks->turn].greeting.jobs * ranks->policy_count) {
        ranks->parts_this_turn = 0;
        ranks->turn = (ranks->turn + 1) % ranks->place.count;
    }
}

gboolean fl_ranks_deliver(fl_ranks *ranks, fl_record_level record, const fl_consumer *consumer) {
    if (record < ranks->record) {
        ranks->record = record;
        fl_workers_lower_record(ranks->workers, record);
        tell_others(ranks, &(char){(char)record}, 1);
    }
    member *sender = &ranks->members[ranks->turn];
    if (!sender->parcel || sender->offset == sender->parcel->len) {
        drop_parcel(sender);
        sender->parcel =
            ranks->turn ? fl_mpi->receive(ranks->turn, PATIENCE_US) : fl_workers_take(ranks->workers, PATIENCE_US);
    }
    while (ranks->parts_left > 0 && sender->parcel && sender->offset < sender->parcel->len) {
        if (fl_parcel_read(sender->parcel, &sender->offset, consumer)) {
            pass_turn(ranks);
            sender = &ranks->members[ranks->turn];
        }
    }
    return ranks->parts_left > 0;
}
