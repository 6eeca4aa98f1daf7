/* The window's pages, in the order of its sidebar. */
#pragma once

#include "engine/model/run.h"

#define MS_PAGE_CHECK "check"
#define MS_PAGE_OVERVIEW "overview"
#define MS_PAGE_STABILITY "stability"
#define MS_PAGE_TUNING "tuning"
#define MS_PAGE_TUNING_GPU "tuning-gpu"
#define MS_PAGE_TRIAL "trial"
#define MS_PAGE_HARDWARE "hardware"
#define MS_PAGE_RESULTS "results"
#define MS_PAGE_SUITES "suites"

/* All but the first are folded away in the sidebar. */
typedef enum {
    MS_GROUP_PLACES,
    MS_GROUP_CPU,
    MS_GROUP_GPU,
    MS_GROUP_SUITES,
    MS_GROUP_TUNING, /* these share the tab of that page */
} MsPageGroup;

typedef struct {
    const char *id;    /* a test's page has the test's */
    const char *title; /* untranslated */
    const char *icon;  /* NULL unless it is one of the places */
    const char *topic; /* for ms_manual_find() */
    MsPageGroup group;
    const MsTest *test; /* or NULL */
} MsPageInfo;

/* Lent for good. The list ends with a NULL id. */
const MsPageInfo *ms_contents(void);

/* NULL if there is no such page. */
const MsPageInfo *ms_contents_find(const char *id);

/* The listed page that lies `step` places on from `page`, round the ends. */
const MsPageInfo *ms_contents_step(const MsPageInfo *page, int step);

/* The id of the page that shows runs of this test. */
const char *ms_page_for_test(const MsTest *test);
/* The id of the tab that stands for the page with this id. */
const char *ms_page_tab(const char *id);
/* The id of the page that shows suites of this name. */
const char *ms_page_for_suite(const char *name);
