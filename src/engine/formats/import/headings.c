#include "engine/formats/import/headings.h"

#include <math.h>

#define LONGEST_HEADING 1024

#define PREFIX "(?:((?-i:[kmgtKMGT]))(?:(i|ibi|ebi)|ilo|ega|iga|era)?[ _-]?)?"
#define SECOND "(?:s|secs?|seconds?)"
#define PER_SECOND "(?:/| / |p|[ _]per[ _]|[ _])" SECOND
#define MULTIPLIER "[x×*] ?10+|10\\^-?\\d+|1e-?\\d+|log\\d*"
#define BRACKETED_WORD                                                                             \
    ".*[(\\[](?!avg|average|mean|median|min|max|read|write|copy)[^ )\\]]+[)\\]].*"

/* The first group of `words` is a prefix, and the second makes it binary. */
typedef struct {
    const char *words;
    MsStatedUnit unit;
} Spelling;

/* In both tables the first that matches counts. */
static const Spelling value_units[] = {
    {MULTIPLIER, {.state = MS_UNIT_UNCLEAR}},
    /* A small b is a bit in "Mb/s" and a byte in "mb_s". In "mbps" or "Mb S" it may be either. */
    {"(?-i:[KMGT]i?b)[ _]" SECOND "|(?-i:[mgt]i?b)p" SECOND "|(?-i:(?:ki?)?b)" PER_SECOND,
     {.state = MS_UNIT_UNCLEAR, .kind = MS_KIND_BANDWIDTH}},
    {"(?-i:([mgt])(i)?b)" PER_SECOND, {MS_UNIT_KNOWN, MS_KIND_BANDWIDTH, 1e-9, TRUE}},
    {PREFIX "(?:(?-i:b)|bits?)" PER_SECOND, {MS_UNIT_KNOWN, MS_KIND_BANDWIDTH, .scale = 1e-9 / 8}},
    {PREFIX "(?:b|bytes?)" PER_SECOND, {MS_UNIT_KNOWN, MS_KIND_BANDWIDTH, .scale = 1e-9}},
    {"(?:b|bytes?)(?:/|[ _]per[ _])ns", {MS_UNIT_KNOWN, MS_KIND_BANDWIDTH, .scale = 1}},
    {"\\w*/[nuµμm]s", {.state = MS_UNIT_UNCLEAR}},
    {"ns|nsecs?|nanos|nano ?se[ck]\\w*", {MS_UNIT_KNOWN, MS_KIND_LATENCY, .scale = 1}},
    {"[uµμ]s(?:ecs?)?|micros|mi[ck]ro ?se[ck]\\w*", {MS_UNIT_KNOWN, MS_KIND_LATENCY, .scale = 1e3}},
    {"ms|msecs?|millis|milli ?se[ck]\\w*", {MS_UNIT_KNOWN, MS_KIND_LATENCY, .scale = 1e6}},
    {"ps|psecs?|pi[ck]o ?se[ck]\\w*", {MS_UNIT_KNOWN, MS_KIND_LATENCY, .scale = 1e-3}},
    {"(?<![/'’]|per[ _])(?:s|secs?|seconds)", {MS_UNIT_KNOWN, MS_KIND_LATENCY, .scale = 1e9}},
    {"cycles?|cyc|clocks|clks?|ticks?|takte|zyklen", {.state = MS_UNIT_CYCLES}},
    /* Units of other things. After a number, as in "4 KB", they are a setting. */
    {"(?<!\\d|\\d[ _-])(?:[kmgt]i?(?:b|bytes?|bits?)|(?<=\\W|_)[kmgt]i?|bytes|bits|[fcdk]s|[mg]t|"
     "[kmgt]?(?:hz|flops?|i?ops)|minutes?|hours?|percent|\\w*/(?:s|sec)|per[ _]sec\\w*|"
     "(?:femto|nano|micro|milli|kilo|mega|giga|tera)(?:sec\\w*|b[iy]t\\w*)?)",
     {.state = MS_UNIT_UNCLEAR}},
    {BRACKETED_WORD, {.state = MS_UNIT_POSSIBLE}},
    {0},
};

static const Spelling size_units[] = {
    {MULTIPLIER "|elements?|elems?|words|pages|lines|entries|floats|doubles|[kmg]?bits",
     {.state = MS_UNIT_UNCLEAR}},
    {PREFIX "(?:b|bytes?)(?!" PER_SECOND "\\b)", {MS_UNIT_KNOWN, .scale = 1}},
    {"(?:^|(?<=[(\\[_]|in ))((?-i:[kKMGmgT]))i?(?=$|[)\\]])", {MS_UNIT_KNOWN, .scale = 1}},
    {BRACKETED_WORD, {.state = MS_UNIT_POSSIBLE}},
    {0},
};

static const GRegex *compile_once(const char *words)
{
    static GMutex lock;
    static GHashTable *compiled;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);

    if (!compiled)
        compiled = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(compiled, words)) {
        /* A capital after two small letters starts a word too, as in "sizeKB". */
        g_autofree char *pattern = g_strdup_printf("(?:(?<!\\pL)|%1$s)(?:%2$s)(?:(?!\\pL)|%1$s)",
                                                   "(?-i:(?<=[a-z]{2})(?=[A-Z]))", words);

        g_hash_table_insert(compiled, (gpointer)words,
                            g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL));
    }
    return g_hash_table_lookup(compiled, words);
}

static gboolean find_words(const char *text, const char *words, GMatchInfo **match)
{
    return strlen(text) <= LONGEST_HEADING && g_regex_match(compile_once(words), text, 0, match);
}

gboolean ms_heading_has(const char *heading, const char *words)
{
    return find_words(heading, words, NULL);
}

/* Whether the figures count several of the unit, as in "100 ns", or are for several accesses. */
static gboolean is_scaled(const char *text, int unit_start)
{
    g_autofree char *before = g_strndup(text, (gsize)unit_start);

    return ms_heading_has(before, "(?<![\\d.,])[x×]?\\d[\\d.,]*+[ _×*-]*$") ||
           ms_heading_has(text, "(?:(?:per|pro|je)[ _]?|(?:ns|[uµμm]s|time) ?/ ?)\\d[\\d.,]*+\\pL*|"
                                "(?:tenth|hundred|thousand|million|billion)s?");
}

static MsStatedUnit find_unit(const Spelling *spellings, const char *text, gboolean whole)
{
    static const char prefixes[] = "kmgt";

    for (const Spelling *spelling = spellings; *text && spelling->words; spelling++) {
        g_autoptr(GMatchInfo) match = NULL;
        g_auto(GStrv) parts = NULL;
        MsStatedUnit unit = spelling->unit;
        int start;

        if (!find_words(text, spelling->words, &match))
            continue;
        parts = g_match_info_fetch_all(match);
        g_match_info_fetch_pos(match, 0, &start, NULL);
        if (whole && !g_str_equal(parts[0], text))
            break;
        if (!whole && unit.state == MS_UNIT_KNOWN && is_scaled(text, start))
            return (MsStatedUnit){.state = MS_UNIT_UNCLEAR, .kind = unit.kind};
        if (parts[1])
            unit.scale *= pow(parts[2] || spellings == size_units ? 1024 : 1000,
                              (int)(strchr(prefixes, g_ascii_tolower(*parts[1])) - prefixes) + 1);
        return unit;
    }
    return (MsStatedUnit){.state = whole && *text ? MS_UNIT_UNCLEAR : MS_UNIT_UNSTATED};
}

MsStatedUnit ms_heading_value_unit(const char *heading)
{
    return find_unit(value_units, heading, FALSE);
}

MsStatedUnit ms_heading_size_unit(const char *heading)
{
    return find_unit(size_units, heading, FALSE);
}

MsStatedUnit ms_parse_value_unit(const char *text)
{
    return find_unit(value_units, text, TRUE);
}

MsStatedUnit ms_parse_size_unit(const char *text)
{
    return find_unit(size_units, text, TRUE);
}

MsKind ms_heading_kind(const char *text)
{
    gboolean latency = ms_heading_has(text, "latency|latencies|latenz|lat");

    if (latency != ms_heading_has(text, "bandwidths?|bandbreite|throughput|bw"))
        return latency ? MS_KIND_LATENCY : MS_KIND_BANDWIDTH;
    return latency ? MS_KIND_UNKNOWN : ms_heading_value_unit(text).kind;
}

gboolean ms_heading_mentions_size(const char *heading)
{
    return ms_heading_has(heading, "\\pL*sizes?|region|\\pL*größe|footprint|buffer|"
                                   "(?:working|data)[ _-]?set|(?:[kmgt]i?b|\\pL*bytes?|"
                                   "(?<=[(\\[])b)(?!" PER_SECOND "\\b)");
}

gboolean ms_heading_is_aside(const char *heading)
{
    return ms_heading_has(heading,
                          "std|stdd?ev|sd|sigma|deviation|variance|spread|jitter|err|errors?|"
                          "ci|samples|count|iter|iters|iterations?|n?loops?|reps?|"
                          "repeats?|repetitions?|trials?|elapsed|timestamp|.*[±%°].*") ||
           (!ms_heading_kind(heading) &&
            ms_heading_has(heading, "runs?|index|id|threads?|cores?|cpus?|nodes?|strides?|power"));
}

char *ms_heading_name(const char *heading)
{
    gsize length = strcspn(heading, "([");

    while (length > 0 && strchr(", ", heading[length - 1]))
        length--;
    return g_strchug(g_strndup(heading, length));
}
