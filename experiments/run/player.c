#include "experiments/run/player.h"

#include "experiments/sampling/episodes.h"

struct fl_player {
    fl_trial *trial;
    fl_episodes *episodes;
};

fl_player *fl_player_new(const fl_study *study, int policy) {
    const fl_policy *own = &study->policies[policy];
    fl_player *player = g_new0(fl_player, 1);
    player->trial = fl_trial_new(&own->cluster, own->faults, own->fault_count);
    player->episodes = study->sampling ? fl_episodes_new(study, policy, study->sampling, player->trial) : NULL;
    return player;
}

void fl_player_free(fl_player *player) {
    g_clear_pointer(&player->episodes, fl_episodes_free);
    fl_trial_free(player->trial);
    g_free(player);
}

const fl_outcome *fl_player_run(fl_player *player, const fl_trial_request *request, int32_t stratum,
                                const fl_counted **counted) {
    *counted = NULL;
    return player->episodes ? fl_episodes_play(player->episodes, request, stratum, counted)
                            : fl_trial_run(player->trial, request);
}
