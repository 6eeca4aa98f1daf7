#include "engine/formats/import/headings.h"

#include <math.h>

#define LONGEST_HEADING 1024

#define RATE                                                                                       \
    "(?:((?-i:[kmgtKMGT]))(i|ilo|ega|iga|era)?)?(b|bytes?|bits?)(/| / |p|[ _]per[ _]|[ "           \
    "_])(?:s|secs?|seconds?)"
#define SIZE "(?:((?-i:[kmgtKMGT]))(?:i|ilo|ega|iga|era|ibi|ebi)?)?(?:b|bytes?)"
#define CYCLES "cycles?|cyc|clocks|clks?|ticks?|takte|zyklen"

static const struct {
    const char *words;
    double ns;
} times[] = {
    {"ns|nsecs?|nanos|nano ?se[ck]\\w*", 1},
    {"[uµμ]s|[uµμ]secs?|micros|mi[ck]ro ?se[ck]\\w*", 1e3},
    {"ms|msecs?|millis|milli ?se[ck]\\w*", 1e6},
    {"ps|psecs?|pi[ck]o ?se[ck]\\w*", 1e-3},
    {"(?<![/'’]|per[ _])(?:s|secs?|seconds?)", 1e9},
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

/* NULL unless the words are in the text, or with `whole`, are all of it. */
static GMatchInfo *find_words(const char *text, const char *words, gboolean whole)
{
    g_autoptr(GMatchInfo) match = NULL;
    int start, end;

    if (strlen(text) > LONGEST_HEADING || !g_regex_match(compile_once(words), text, 0, &match))
        return NULL;
    g_match_info_fetch_pos(match, 0, &start, &end);
    return whole && (start > 0 || text[end]) ? NULL : g_steal_pointer(&match);
}

static gboolean has_words(const char *text, const char *words, gboolean whole)
{
    g_autoptr(GMatchInfo) match = find_words(text, words, whole);

    return match != NULL;
}

gboolean ms_heading_has(const char *heading, const char *words)
{
    return has_words(heading, words, FALSE);
}

static double power_of_prefix(const char *prefix)
{
    static const char prefixes[] = "kmgt";

    return prefix && *prefix ? (double)(strchr(prefixes, g_ascii_tolower(*prefix)) - prefixes + 1)
                             : 0;
}

/* A small b is a bit in "Mb/s" and a byte in "bandwidth_mb_s". In "mbps" or "Mb S" it may be
 * either. */
static MsStatedUnit read_rate(const GMatchInfo *match)
{
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    const char *prefix = parts[1], *amount = parts[3], *per = parts[4];
    gboolean is_small_b = g_str_equal(amount, "b");
    gboolean is_bits =
        g_ascii_strncasecmp(amount, "bit", 3) == 0 || (is_small_b && g_ascii_isupper(*prefix));
    double bytes = pow(g_ascii_strcasecmp(parts[2], "i") ? 1000 : 1024, power_of_prefix(prefix));

    if (is_small_b &&
        (is_bits ? strchr(" _", *per) && !per[1] : *per == 'p' || !*prefix || *prefix == 'k'))
        return (MsStatedUnit){MS_UNIT_UNCLEAR, MS_KIND_BANDWIDTH, 0};
    return (MsStatedUnit){MS_UNIT_KNOWN, MS_KIND_BANDWIDTH, bytes / (is_bits ? 8e9 : 1e9)};
}

/* Brackets around one word, a slash, or a multiplier: the ways a unit is written. */
static gboolean hints_at_unit(const char *heading)
{
    return ms_heading_has(heading, ".*[(\\[](?!avg|average|mean|median|min|max|read|write|copy)"
                                   "[^ )\\]]+[)\\]].*|\\w*/(s|sec)|per[ _]sec\\w*");
}

static gboolean has_multiplier(const char *heading)
{
    return ms_heading_has(heading, "[x×*] ?10+|10\\^-?\\d+|1e-?\\d+|log\\d*");
}

/* A unit, but not one of Memscope's: "fs", "MHz", or an amount without a time. "4 KB" is a setting.
 */
static gboolean has_foreign_unit(const char *heading)
{
    return ms_heading_has(heading,
                          "(?<!\\d|\\d[ _-])(?:[kmgt]i?(?:b|bytes?|bits?)?|bytes|bits|[fcdk]s|"
                          "[kmgt]?(?:hz|flops?|i?ops)|[mg]t|minutes?|hours?|percent|"
                          "(?:femto|nano|micro|milli|kilo|mega|giga|tera)(?:sec\\w*|b[iy]t\\w*)?)");
}

/* Whether the figures count several of the unit, as in "100 ns", or are for several accesses. */
static gboolean is_scaled(const char *text, const GMatchInfo *unit)
{
    g_autofree char *before = NULL;
    int start;

    g_match_info_fetch_pos(unit, 0, &start, NULL);
    before = g_strndup(text, (gsize)start);
    return ms_heading_has(before, "(?<![\\d.,])[x×]?\\d[\\d.,]*+[ _×*-]*$") ||
           ms_heading_has(text, "(?:(?:per|pro|je)[ _]?|(?:ns|[uµμm]s|time) ?/ ?)\\d[\\d.,]*+\\pL*|"
                                "(?:tenth|hundred|thousand|million|billion)s?");
}

static MsStatedUnit doubt_if_scaled(MsStatedUnit unit, const char *text, const GMatchInfo *match)
{
    return is_scaled(text, match) ? (MsStatedUnit){MS_UNIT_UNCLEAR, unit.kind, 0} : unit;
}

static MsStatedUnit find_value_unit(const char *text, gboolean whole)
{
    g_autoptr(GMatchInfo) rate = find_words(text, RATE, whole);

    if (has_multiplier(text))
        return (MsStatedUnit){.state = MS_UNIT_UNCLEAR};
    if (rate)
        return doubt_if_scaled(read_rate(rate), text, rate);
    if (has_words(text, "(b|bytes?)(/|[ _]per[ _])ns", whole))
        return (MsStatedUnit){MS_UNIT_KNOWN, MS_KIND_BANDWIDTH, 1};
    if (ms_heading_has(text, "\\w*/[nuµμm]s"))
        return (MsStatedUnit){.state = MS_UNIT_UNCLEAR};
    for (gsize i = 0; i < G_N_ELEMENTS(times); i++) {
        g_autoptr(GMatchInfo) time = find_words(text, times[i].words, whole);

        if (time)
            return doubt_if_scaled((MsStatedUnit){MS_UNIT_KNOWN, MS_KIND_LATENCY, times[i].ns},
                                   text, time);
    }
    if (has_words(text, CYCLES, whole))
        return (MsStatedUnit){.state = MS_UNIT_CYCLES};
    if (has_foreign_unit(text))
        return (MsStatedUnit){.state = MS_UNIT_UNCLEAR};
    return (MsStatedUnit){.state = (whole ? *text : hints_at_unit(text)) ? MS_UNIT_UNCLEAR
                                                                         : MS_UNIT_UNSTATED};
}

static MsStatedUnit find_size_unit(const char *text, gboolean whole)
{
    g_autoptr(GMatchInfo) match = find_words(text, SIZE, whole);
    g_autofree char *prefix = NULL;

    if (!match)
        match = find_words(text, "(?:^|(?<=[(\\[_]|in ))((?-i:[kKMGmgT]))i?(?=$|[)\\]])", whole);
    if (has_multiplier(text) ||
        ms_heading_has(text,
                       "elements?|elems?|words|pages|lines|entries|floats|doubles|[kmg]?bits"))
        return (MsStatedUnit){.state = MS_UNIT_UNCLEAR};
    if (!match)
        return (MsStatedUnit){.state = (whole ? *text : hints_at_unit(text)) ? MS_UNIT_UNCLEAR
                                                                             : MS_UNIT_UNSTATED};
    prefix = g_match_info_fetch(match, 1);
    return doubt_if_scaled(
        (MsStatedUnit){MS_UNIT_KNOWN, MS_KIND_UNKNOWN, pow(1024, power_of_prefix(prefix))}, text,
        match);
}

MsStatedUnit ms_heading_value_unit(const char *heading)
{
    return find_value_unit(heading, FALSE);
}

MsStatedUnit ms_heading_size_unit(const char *heading)
{
    return find_size_unit(heading, FALSE);
}

MsStatedUnit ms_parse_value_unit(const char *text)
{
    return *text ? find_value_unit(text, TRUE) : (MsStatedUnit){0};
}

MsStatedUnit ms_parse_size_unit(const char *text)
{
    return *text ? find_size_unit(text, TRUE) : (MsStatedUnit){0};
}

gboolean ms_heading_may_mean_bits(const char *text)
{
    g_autoptr(GMatchInfo) rate = find_words(text, RATE, FALSE);
    g_auto(GStrv) parts = rate ? g_match_info_fetch_all(rate) : NULL;

    return parts && g_ascii_islower(*parts[1]) && g_str_equal(parts[3], "b");
}

MsKind ms_heading_kind(const char *text)
{
    MsKind of_unit = ms_heading_value_unit(text).kind;
    gboolean latency =
        ms_heading_has(text, "latency|latencies|latenz|lat") || of_unit == MS_KIND_LATENCY;
    gboolean bandwidth = ms_heading_has(text, "bandwidths?|bandbreite|throughput|bw") ||
                         of_unit == MS_KIND_BANDWIDTH;

    return latency == bandwidth ? MS_KIND_UNKNOWN : latency ? MS_KIND_LATENCY : MS_KIND_BANDWIDTH;
}

gboolean ms_heading_is_size(const char *heading)
{
    return !ms_heading_kind(heading) &&
           !ms_heading_has(heading, "strides?|offset|threads|(work)?group|grid|cycles?") &&
           ms_heading_has(heading, "\\pL*sizes?|region|\\pL*größe|footprint|buffer|"
                                   "(working|data)[ _-]?set|" SIZE);
}

gboolean ms_heading_is_aside(const char *heading)
{
    return ms_heading_has(heading,
                          "std|stdd?ev|sd|sigma|deviation|variance|spread|jitter|err|errors?|"
                          "ci|samples|count|iter|iters|iterations?|n?loops?|reps?|"
                          "repeats?|repetitions?|trials?|elapsed|timestamp|.*[±%].*") ||
           (!ms_heading_kind(heading) &&
            ms_heading_has(heading, "n|runs?|index|id|threads?|cores?|cpus?|nodes?|strides?"));
}

char *ms_heading_name(const char *heading)
{
    return g_strstrip(g_strndup(heading, strcspn(heading, "([")));
}
