#include "engine/model/sharing.h"

#include "engine/base/dict.h"

static const char *const keys[MS_N_SHARINGS] = {
    [MS_SHARING_CORE] = "core_of_cpu",     [MS_SHARING_L2] = "l2_of_cpu",
    [MS_SHARING_L3] = "l3_of_cpu",         [MS_SHARING_DIE] = "die_of_cpu",
    [MS_SHARING_SOCKET] = "socket_of_cpu",
};

void ms_run_resolve_sharing(MsRun *run, MsSharing part, const GArray *numbers)
{
    ms_dict_set_indices(&run->resolved, keys[part], numbers);
}

GArray *ms_run_list_sharing(const MsRun *run, MsSharing part)
{
    return ms_dict_indices(run->resolved, keys[part]);
}
