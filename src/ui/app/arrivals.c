#include "ui/app/arrivals.h"

#include "engine/base/each.h"
#include "engine/history/store.h"
#include "ui/app/overlaying.h"
#include "ui/models/overlays.h"

#include <glib/gi18n.h>

/* One run of a suite is what a test's page exports, so it goes back there. */
static gboolean is_suite(const MsResult *result)
{
    return result->name && (result->runs->len > 1 || ms_result_skipped(result));
}

/* The test on whose plot all the results can stand; or NULL. */
static const MsTest *find_common_home(const GPtrArray *results)
{
    const MsTest *common = NULL;

    MS_EACH_IN (const MsResult, result, results) {
        const MsTest *home = ms_run_find_home(result->runs->pdata[0]);

        common = common ? common : home;
        if (is_suite(result) || !ms_tests_share_axes(home, common))
            return NULL;
    }
    return common;
}

/* Returns how many of them are on a test's plot. */
static guint show_elsewhere(MsWindow *window, const GPtrArray *runs)
{
    g_autoptr(GPtrArray) results = ms_results_from_runs(runs);
    const MsTest *home = find_common_home(results);
    g_autoptr(MsSuiteItem) suite =
        !home && results->len == 1 ? ms_suite_item_new_finished(runs) : NULL;

    if (home)
        ms_overlay_runs(MS_TEST_PAGE(ms_window_turn_to(window, home->id)), runs);
    else if (suite)
        ms_window_show_suite(window, suite);
    else
        ms_window_turn_to(window, MS_PAGE_RESULTS);
    return home ? runs->len : 0;
}

/* A verdict must be seen whole, and not as one curve among others. */
static gboolean has_verdict(const GPtrArray *runs)
{
    for (guint i = 0; i < runs->len; i++)
        if (((const MsRun *)runs->pdata[i])->errors)
            return TRUE;
    return FALSE;
}

void ms_arrivals_add(MsArrivals *arrivals, MsWindow *window, const MsImport *import)
{
    MsTestPage *page = has_verdict(import->runs) ? NULL : ms_window_get_test_page(window);
    g_autoptr(GPtrArray) suiting = page ? ms_overlay_pick(page, import->runs) : g_ptr_array_new();

    if (suiting->len > 0)
        ms_overlay_runs(page, suiting);
    else
        arrivals->n_overlaid += show_elsewhere(window, import->runs);
    for (guint i = 0; i < import->runs->len; i++)
        arrivals->n_empty += !ms_store_wants(import->runs->pdata[i]);
    arrivals->n_files++;
    arrivals->n_runs += import->runs->len;
    arrivals->n_new += import->n_new;
    arrivals->n_overlaid += suiting->len;
}

char *ms_arrivals_describe(const MsArrivals *arrivals, const char *last_path)
{
    g_autofree char *name = g_filename_display_basename(last_path);
    g_autofree char *source =
        arrivals->n_files == 1 ? g_strdup_printf(_("“%s”"), name)
                               : g_strdup_printf(ngettext("%u file", "%u files", arrivals->n_files),
                                                 arrivals->n_files);

    if (arrivals->n_overlaid > 0 && arrivals->n_overlaid < arrivals->n_runs)
        return g_strdup_printf(_("%s: plotted %u of %u runs; all are in Results"), source,
                               arrivals->n_overlaid, arrivals->n_runs);
    if (arrivals->n_empty == arrivals->n_runs)
        return g_strdup_printf(_("%s: no figures to keep"), source);
    if (arrivals->n_new == 0)
        return g_strdup_printf(_("%s: already in Results"), source);
    return g_strdup_printf(
        ngettext("%s: %u run added to Results", "%s: %u runs added to Results", arrivals->n_new),
        source, arrivals->n_new);
}
