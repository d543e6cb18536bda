#include "sim/metadata/elections.h"

#include "sim/metadata/next_election.h"

static bool operator_is_due(const fl_visit *visit) {
    return visit->sim->now >= fl_notes(visit)->force_at;
}

void fl_elect(fl_visit *visit, fl_election election, fl_reason reason, int slot) {
    fl_proposal proposal = {.joining = FL_NO_SLOT, .election = election};
    fl_change_partition(visit, &proposal, reason, slot);
}

void fl_elect_for_leaderless(fl_visit *visit, fl_reason reason, int slot) {
    fl_elect(visit, operator_is_due(visit) ? FL_ELECT_FORCED : FL_ELECT_IF_NEEDED, reason, slot);
}

void fl_elect_if_overdue(fl_visit *visit) {
    if (visit->state->leader == FL_NO_SLOT && visit->sim->controller != FL_NO_NODE && operator_is_due(visit)) {
        fl_elect(visit, FL_ELECT_FORCED, FL_REASON_OPERATOR, FL_NO_SLOT);
    }
}

void fl_elect_preferred(fl_visit *visit) {
    if (fl_prefers_another(visit)) {
        fl_elect(visit, FL_ELECT_PREFERRED, FL_REASON_PREFERRED, fl_list_first(visit->state->replicas));
    }
}
