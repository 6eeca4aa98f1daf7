#include "ui/models/contents.h"

#include <glib/gi18n.h>

#define TUNING_GUIDE "guides/tune-ram-and-gpu.md"

static const MsPageInfo first_pages[] = {
    {MS_PAGE_CHECK, N_("Check-up"), "ms-check-symbolic", "guides/check-a-machine.md",
     MS_GROUP_PLACES, NULL},
    {MS_PAGE_OVERVIEW, N_("Overview"), "ms-overview-symbolic", "levels.md", MS_GROUP_PLACES, NULL},
    {MS_PAGE_STABILITY, N_("Stability"), "ms-stability-symbolic", "guides/test-stability.md",
     MS_GROUP_PLACES, NULL},
    {MS_PAGE_TUNING, N_("Tuning"), "ms-tuning-symbolic", TUNING_GUIDE, MS_GROUP_PLACES, NULL},
    {MS_PAGE_HARDWARE, N_("Hardware"), "ms-hardware-symbolic", "modules.md", MS_GROUP_PLACES, NULL},
    {MS_PAGE_RESULTS, N_("Results"), "document-open-recent-symbolic", "results.md", MS_GROUP_PLACES,
     NULL},
};

static const MsPageInfo last_pages[] = {
    {MS_PAGE_SUITES, N_("Suites"), NULL, "suites.md", MS_GROUP_SUITES, NULL},
    {MS_PAGE_TUNING_GPU, N_("Tuning"), NULL, TUNING_GUIDE, MS_GROUP_TUNING, NULL},
    {MS_PAGE_TRIAL, N_("Trial"), NULL, TUNING_GUIDE, MS_GROUP_TUNING, NULL},
};

const char *ms_page_for_test(const MsTest *test)
{
    if (test->shape != MS_SHAPE_VERDICT)
        return test->id;
    return test->has_steps ? MS_PAGE_TUNING_GPU : MS_PAGE_STABILITY;
}

static void add_tests(GArray *pages, MsPageGroup group)
{
    for (const MsTest *const *test = ms_tests(); *test; test++) {
        MsPageInfo page = {(*test)->id, (*test)->title, NULL, (*test)->id, group, *test};

        if ((*test)->shape != MS_SHAPE_VERDICT &&
            ((*test)->device ? MS_GROUP_GPU : MS_GROUP_CPU) == group)
            g_array_append_val(pages, page);
    }
}

const MsPageInfo *ms_contents(void)
{
    static GArray *pages;

    if (!pages) {
        pages = g_array_new(TRUE, TRUE, sizeof(MsPageInfo));
        g_array_append_vals(pages, first_pages, G_N_ELEMENTS(first_pages));
        add_tests(pages, MS_GROUP_CPU);
        add_tests(pages, MS_GROUP_GPU);
        g_array_append_vals(pages, last_pages, G_N_ELEMENTS(last_pages));
    }
    return (const MsPageInfo *)pages->data;
}

const MsPageInfo *ms_contents_find(const char *id)
{
    for (const MsPageInfo *page = ms_contents(); page->id; page++)
        if (g_str_equal(page->id, id))
            return page;
    return NULL;
}

const char *ms_page_tab(const char *id)
{
    return ms_contents_find(id)->group == MS_GROUP_TUNING ? MS_PAGE_TUNING : id;
}

const MsPageInfo *ms_contents_step(const MsPageInfo *page, int step)
{
    const MsPageInfo *first = ms_contents(), *last = ms_contents_find(MS_PAGE_SUITES);
    const MsPageInfo *tab = ms_contents_find(ms_page_tab(page->id));

    if (tab == first && step < 0)
        return last;
    return tab + step > last ? first : tab + step;
}

/* A suite that has a page of its own has that page's id as its name. */
const char *ms_page_for_suite(const char *name)
{
    static const char *const own[] = {MS_PAGE_CHECK, MS_PAGE_OVERVIEW, MS_PAGE_TRIAL};

    for (gsize i = 0; i < G_N_ELEMENTS(own); i++)
        if (g_strcmp0(name, own[i]) == 0)
            return own[i];
    return MS_PAGE_SUITES;
}
