#include "engine/report/level-words.h"

#include "engine/base/text.h"
#include "engine/curves/levels.h"
#include "engine/report/shares.h"

#include <glib/gi18n.h>

char *ms_level_describe_figure(const MsRun *run, const MsSeries *series, const MsLevel *level)
{
    double cycles = level->typical.figures[MS_FIGURE_CYCLES];
    MsShare share = ms_series_find_share(run, series);

    if (cycles > 0)
        return g_strdup_printf(_("%s cycles"),
                               ms_format_number(ms_round_significant(cycles, 3)).text);
    /* One core cannot fill a bus, so its share would only alarm. */
    return share.level == level && !share.is_one_core ? ms_share_describe_briefly(share) : NULL;
}

char *ms_levels_explain(gboolean shows_doubt, gboolean shows_early_end)
{
    GString *text = g_string_new(NULL);

    if (shows_doubt)
        ms_join(text, " ",
                _("? marks a figure that the curve leaves in doubt, as it has no clear plateau "
                  "there or does not show which cache that is."));
    if (shows_early_end)
        ms_join(text, " ",
                _("“Usable” is how much data a cache held before it slowed down; other cores or "
                  "virtual machines may be using the rest."));
    return g_string_free(text, text->len == 0);
}

gboolean ms_series_has_early_end(const MsSeries *series)
{
    for (guint i = 0; series && i < series->levels->len; i++)
        if (ms_level_ends_early(series, ms_series_level(series, i)))
            return TRUE;
    return FALSE;
}
