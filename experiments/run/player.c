#include "experiments/run/player.h"

#include "experiments/rare/sampling.h"
#include "faults/spell.h"

struct fl_player {
    fl_trial *trials;
    fl_spell_plan *plan;
    fl_spells *spells;
};

fl_player *fl_player_new(const fl_study *study, int policy) {
    const fl_policy *own = &study->policies[policy];
    fl_player *player = g_new0(fl_player, 1);
    if (study->sampling) {
        player->plan = fl_read_sampling(study);
        player->spells = fl_spells_new(&own->cluster, own->faults, player->plan, policy);
    } else {
        player->trials = fl_trial_new(&own->cluster, own->faults, own->fault_count);
    }
    return player;
}

void fl_player_free(fl_player *player) {
    fl_trial_free(player->trials);
    fl_spells_free(player->spells);
    fl_spell_plan_free(player->plan);
    g_free(player);
}

const fl_outcome *fl_player_run(fl_player *player, const fl_trial_request *request) {
    return player->spells ? fl_spells_play(player->spells, request, &(fl_spell){0})
                          : fl_trial_run(player->trials, request);
}
