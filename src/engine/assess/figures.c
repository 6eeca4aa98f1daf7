#include "engine/assess/figures.h"

#include "engine/base/dict.h"
#include "engine/base/each.h"
#include "engine/base/statistics.h"
#include "engine/base/text.h"
#include "engine/curves/levels.h"
#include "engine/curves/peaks.h"
#include "engine/model/resolved.h"

#include <glib/gi18n.h>
#include <math.h>

/* A curve that gets this far, and well past its reported caches, ends in memory. */
#define SURELY_MEMORY_BYTES (512 * MS_MIB)
#define PAST_A_CACHE 2

/* What one series measures, as all its figures spell it. */
typedef struct {
    const MsRun *run;
    const MsSeries *series;
    const MsTest *test; /* or NULL */
    int device;
    char *measure;    /* "latency", "read"; NULL where the test's id has to tell */
    GString *variant; /* ends the key: ".one.pages-small" */
    GString *setting; /* the same for people: "one core, --pages small" */
} Subject;

static void clear_subject(Subject *subject)
{
    g_free(subject->measure);
    g_string_free(subject->variant, TRUE);
    g_string_free(subject->setting, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subject, clear_subject)

static void append_word(GString *key, const char *word)
{
    g_autofree char *lower = g_ascii_strdown(word, -1);

    ms_join(key, ".", g_strdelimit(lower, " ", '-'));
}

/* With several devices at once, a series' key begins with a place in their list, or with "total".
 */
static void take_series_key(Subject *subject, const MsOptions *options, const char *slash)
{
    g_autofree char *asked = ms_options_format(options, "device");
    g_autoptr(GArray) indices = ms_parse_index_list(asked, NULL);
    gboolean is_total = !g_ascii_isdigit(*subject->series->key);
    guint place = (guint)MIN(g_ascii_strtoull(subject->series->key, NULL, 10), G_MAXINT);

    ms_set_text(&subject->measure, slash + 1);
    subject->device =
        is_total
            ? -1
            : (int)(indices && place < indices->len ? g_array_index(indices, guint, place) : place);
    g_string_append(subject->variant, is_total ? ".total" : ".together");
    ms_join(subject->setting, ", ", is_total ? _("Total") : _("together"));
}

static void add_option(Subject *subject, const MsOptions *options, const MsOption *option)
{
    g_autofree char *value = ms_options_format(options, option->name);
    const char *slash = subject->series->key ? strchr(subject->series->key, '/') : NULL;
    gboolean names_figure = g_strcmp0(option->name, subject->test->figure_name) == 0;
    gboolean counts_cores = subject->test->figure_name && g_str_equal(option->name, "threads");

    if (names_figure && slash) {
        take_series_key(subject, options, slash);
    } else if (names_figure) {
        const char *own = g_str_equal(value, "all") ? subject->series->key : value;

        ms_set_text(&subject->measure, own ? own : subject->series->label);
    } else if (counts_cores && g_str_equal(value, "all")) {
        ms_join(subject->setting, ", ", _("all cores"));
    } else if (counts_cores && g_str_equal(value, "1")) {
        g_string_append(subject->variant, ".one");
        ms_join(subject->setting, ", ", _("one core"));
    } else if (!ms_options_is_default(options, option->name)) {
        g_string_append_printf(subject->variant, ".%s-%s", option->name, value);
        if (g_strcmp0(value, ms_run_core_kind(subject->run)) == 0)
            return;
        ms_join(subject->setting, ", ", "--");
        g_string_append_printf(subject->setting, "%s %s", option->name, value);
    }
}

/* A run without options, as from CSV, may have measured anything that its test can. */
static Subject find_subject(const MsRun *run, const MsSeries *series)
{
    const char *kind = ms_run_core_kind(run);
    g_autofree char *kind_title = kind ? ms_core_kind_title(kind) : NULL;
    g_autoptr(MsOptions) options = ms_run_has_options(run) ? ms_run_load_options(run) : NULL;
    Subject subject = {run,
                       series,
                       ms_run_find_test(run),
                       ms_run_device_index(run),
                       .variant = g_string_new(NULL),
                       .setting = g_string_new(kind_title)};

    if (!options)
        return subject;
    subject.measure = g_strdup(subject.test->figure_name);
    for (const MsOption *const *option = subject.test->options; *option; option++)
        if ((*option)->defining && !(*option)->names_devices && !(*option)->crosses_link)
            add_option(&subject, options, *option);
    return subject;
}

static gboolean is_of_link(const Subject *subject)
{
    return subject->measure && ms_run_part(subject->run) == MS_PART_LINK;
}

static char *name_measure(const Subject *subject, const char *place)
{
    static const char *const formats[][2] = {
        {"latency", N_("%s latency")},       {"read", N_("%s read bandwidth")},
        {"write", N_("%s write bandwidth")}, {"copy", N_("%s copy bandwidth")},
        {"to-device", N_("%s to device")},   {"to-host", N_("%s to host")},
        {"both-ways", N_("%s both ways")}};
    /* An import's label is the name of its file. */
    const char *words[] = {
        subject->test ? _(subject->test->title)
        : ms_run_is_imported(subject->run)
            ? ms_axis_title(subject->run->test, subject->series->unit)
            : subject->run->label,
        subject->run->series->len > 1 ? subject->series->label : subject->measure, place};

    for (gsize i = 0; (place || is_of_link(subject)) && i < G_N_ELEMENTS(formats); i++)
        if (g_strcmp0(subject->measure, formats[i][0]) == 0)
            return g_strdup_printf(_(formats[i][1]), place ? place : _("Link"));
    return ms_join_all(", ", words, G_N_ELEMENTS(words));
}

/* Takes `name`. */
static const char *make_title(const Subject *subject, char *name)
{
    g_autoptr(GString) title = g_string_new(name);

    g_free(name);
    if (subject->setting->len > 0)
        g_string_append_printf(title, " (%s)", subject->setting->str);
    return g_intern_string(title->str);
}

const char *ms_figure_title(const MsRun *run, const MsSeries *series, const char *place)
{
    g_auto(Subject) subject = find_subject(run, series);

    return make_title(&subject, name_measure(&subject, place));
}

char *ms_run_spell_key_ending(const MsRun *run)
{
    g_autoptr(MsSeries) any = ms_series_new("", "", "");
    g_auto(Subject) subject = find_subject(run, any);

    return g_strdup(subject.variant->str);
}

int ms_run_device_index(const MsRun *run)
{
    const char *asked = ms_dict_text(run->options, "device", "");
    guint64 index;

    if (run->machine->device)
        return (int)MIN(run->machine->device->index, G_MAXINT);
    return g_ascii_string_to_unsigned(asked, 10, 0, G_MAXINT, &index, NULL) ? (int)index : -1;
}

/* `place` is a level's name, a size, or NULL. */
static GString *start_key(const Subject *subject, const char *place)
{
    GString *key = g_string_new(!subject->measure                    ? subject->run->test
                                : is_of_link(subject)                ? "link"
                                : subject->test->part == MS_PART_GPU ? "gpu"
                                                                     : "");
    const MsSeries *series = subject->series;

    if (place)
        append_word(key, g_str_equal(place, MS_LEVEL_DEVICE_MEMORY) ? "memory" : place);
    if (subject->measure)
        append_word(key, subject->measure);
    else if (subject->run->series->len > 1 || !place)
        append_word(key, series->key ? series->key : series->label);
    return key;
}

/* The last figure with that key, perhaps followed by a number, tells how many there are. */
static guint count_namesakes(const GArray *figures, const GString *key, int device)
{
    for (guint i = figures->len; i-- > 0;) {
        const MsKeyFigure *figure = &g_array_index(figures, MsKeyFigure, i);
        const char *rest = g_str_has_prefix(figure->key, key->str) ? figure->key + key->len : "?";
        guint64 number = 1;

        if (figure->device == device &&
            (!*rest || (*rest == '.' &&
                        g_ascii_string_to_unsigned(rest + 1, 10, 2, G_MAXINT, &number, NULL))))
            return (guint)number;
    }
    return 0;
}

/* Takes `key`. One that is taken, as by a run that a suite repeats, gets a number. */
static void add(GArray *figures, const Subject *subject, GString *key, MsKeyFigure figure)
{
    guint earlier =
        count_namesakes(figures, g_string_append(key, subject->variant->str), subject->device);

    if (earlier > 0)
        g_string_append_printf(key, ".%u", earlier + 1);
    figure.key = g_intern_string(key->str);
    figure.name = g_intern_string(figure.name);
    figure.unit = g_intern_string(figure.unit);
    figure.device = subject->device;
    figure.run = subject->run;
    figure.series = subject->series;
    g_array_append_val(figures, figure);
    g_string_free(key, TRUE);
}

static MsKeyFigure from_point(const Subject *subject, const MsPoint *point, const char *name,
                              const char *place)
{
    return (MsKeyFigure){.title = make_title(subject, name_measure(subject, place)),
                         .name = name,
                         .unit = subject->series->unit,
                         .value = point->figures[MS_FIGURE_VALUE],
                         .margin = point->margin,
                         .better = ms_unit_find(subject->series->unit)->better};
}

static void add_summary(GArray *figures, const Subject *subject)
{
    MS_EACH (MsSummaryFigure, figure, subject->run->summary->figures) {
        GString *key;

        if (!ms_run_figure_is_of(subject->run, figure, subject->series))
            continue;
        key = g_string_new(subject->run->test);
        append_word(key, figure->key);
        add(figures, subject, key,
            (MsKeyFigure){.title =
                              make_title(subject, g_strjoin(": ",
                                                            subject->test ? _(subject->test->title)
                                                                          : subject->run->label,
                                                            figure->title, NULL)),
                          .name = figure->title,
                          .unit = figure->unit,
                          .value = figure->value,
                          .margin = figure->margin,
                          .better = figure->better,
                          .detail = figure->detail});
    }
}

static gboolean ends_in_memory(const Subject *subject)
{
    double last = ms_series_last_point(subject->series)->x;

    MS_EACH (MsMark, cache, subject->series->marks)
        if (last < PAST_A_CACHE * cache->x)
            return FALSE;
    return last >= SURELY_MEMORY_BYTES && subject->test && subject->test->hierarchy &&
           subject->run->status == MS_STATUS_COMPLETE;
}

static void add_level(GArray *figures, const Subject *subject, const char *name,
                      const MsLevel *level)
{
    MsKeyFigure figure =
        from_point(subject, level ? &level->typical : ms_series_last_point(subject->series),
                   ms_level_title(name), ms_level_title(name));

    figure.level = level;
    figure.is_of_cache = !ms_level_is_memory(name);
    figure.uncertain = !level || level->uncertain;
    figure.is_in_doubt = !level || ms_level_is_in_doubt(level);
    add(figures, subject, start_key(subject, name), figure);
}

static void add_levels(GArray *figures, const Subject *subject)
{
    const MsDevice *device = subject->run->machine->device;
    const char *memory =
        device && device->type != MS_DEVICE_CPU ? MS_LEVEL_DEVICE_MEMORY : MS_LEVEL_RAM;

    MS_EACH (MsLevel, level, subject->series->levels)
        add_level(figures, subject, level->name, level);
    /* A fault may have blurred the level, and must not hide the figure. */
    if (!ms_series_find_level(subject->series, memory) && ends_in_memory(subject))
        add_level(figures, subject, memory, NULL);
}

/* Its end is the nearest that a sweep gets to the memory, and shows a link at its best. */
static void add_end(GArray *figures, const Subject *subject)
{
    const MsPoint *last = ms_series_last_point(subject->series);
    gboolean is_whole_link = is_of_link(subject) && last->x >= MS_LARGE_COPY_BYTES;
    MsText size = ms_format_size(last->x);
    g_autofree char *place =
        g_strconcat("at-", ms_format_size_exactly((guint64)last->x).text, NULL);
    MsKeyFigure figure = from_point(subject, last, size.text, is_whole_link ? NULL : size.text);

    figure.size = last->x;
    if (last->x >= ms_run_planned_range(subject->run).last_x)
        add(figures, subject, start_key(subject, is_whole_link ? NULL : place), figure);
}

static double median_of_member(const MsSeries *series, gsize offset)
{
    g_autofree double *values = g_new(double, series->points->len);

    for (guint i = 0; i < series->points->len; i++)
        values[i] = G_STRUCT_MEMBER(double, ms_series_point(series, i), offset);
    return ms_median(values, series->points->len);
}

static void add_median(GArray *figures, const Subject *subject)
{
    const MsSeries *matrix = subject->series;
    MsPoint median = {.figures = {median_of_member(matrix, offsetof(MsPoint, figures))},
                      .margin = median_of_member(matrix, offsetof(MsPoint, margin))};

    add(figures, subject, start_key(subject, NULL),
        from_point(subject, &median, _("Median"), NULL));
}

/* Each NUMA node's own memory, if there are several. Returns how many figures that makes. */
static guint add_nodes(GArray *figures, const Subject *subject)
{
    g_autoptr(GArray) node_of_cpus = ms_run_list_cpus_nodes(subject->run);
    g_autoptr(GPtrArray) diagonal = g_ptr_array_new();
    Subject named = *subject;

    named.measure = subject->series->key;
    MS_EACH (MsPoint, point, subject->series->points)
        if (point->x == point->y)
            g_ptr_array_add(diagonal, (gpointer)point);
    if (diagonal->len < 2)
        return 0;
    MS_EACH_IN (const MsPoint, point, diagonal) {
        MsText number = ms_format_number(point->x);
        g_autofree char *place = g_strdup_printf(_("NUMA node %s"), number.text);
        MsKeyFigure figure = from_point(&named, point, place, place);
        GString *key = start_key(&named, MS_LEVEL_RAM);
        g_autofree char *kin = NULL;
        guint n_cpus = 0;

        MS_EACH (guint, node, node_of_cpus)
            n_cpus += *node == point->x;
        /* Fewer CPUs read less, but wait no longer. */
        kin = g_strdup_printf("%s %u", key->str, figure.better == MS_BETTER_HIGHER ? n_cpus : 0);
        figure.kin = g_intern_string(kin);
        g_string_append_printf(key, MS_KEY_OF_NODE "%s", number.text);
        add(figures, subject, key, figure);
    }
    return diagonal->len;
}

static void add_matrix(GArray *figures, const Subject *subject)
{
    gboolean has_nodes = subject->test && subject->test->has_nodes && subject->series->key;

    /* The median of a diagonal alone is not that of the matrix. */
    if (!has_nodes || add_nodes(figures, subject) < subject->series->points->len)
        add_median(figures, subject);
}

static void add_best(GArray *figures, const Subject *subject)
{
    const MsSeries *series = subject->series;
    double sign = ms_unit_find(series->unit)->better == MS_BETTER_LOWER ? -1 : 1;
    const MsPoint *best = ms_series_last_point(series);
    g_autofree char *where = NULL;
    MsKeyFigure figure;

    MS_EACH (MsPoint, point, series->points)
        if (sign * point->figures[MS_FIGURE_VALUE] > sign * best->figures[MS_FIGURE_VALUE])
            best = point;
    where = g_strjoin(": ", ms_axis_title(subject->run->test, series->x_unit),
                      ms_format_position(best->x, series->x_unit).text, NULL);
    figure = from_point(subject, best, sign < 0 ? _("Lowest") : _("Highest"), NULL);
    figure.detail = g_intern_string(where);
    add(figures, subject, start_key(subject, NULL), figure);
}

static void add_series(GArray *figures, const MsRun *run, const MsSeries *series)
{
    g_auto(Subject) subject = find_subject(run, series);
    guint before = figures->len;

    add_summary(figures, &subject);
    /* A summary that withholds its figures has said why. The curves of a test for errors only show
     * it at work. */
    if (figures->len > before || run->errors || (run->summary->remark && !ms_run_is_imported(run)))
        return;
    add_levels(figures, &subject);
    if (figures->len > before)
        return;
    if (series->y_unit)
        add_matrix(figures, &subject);
    else if (ms_unit_find(series->x_unit)->quantity == MS_QUANTITY_BYTES &&
             (!subject.test || subject.test->hierarchy || subject.test->figure_name))
        add_end(figures, &subject);
    else
        add_best(figures, &subject);
}

void ms_key_figures_add(GArray *figures, const MsRun *run)
{
    MS_EACH_IN (const MsSeries, series, run->series)
        if (series->points->len > 0)
            add_series(figures, run, series);
}

double ms_key_figure_low(const MsKeyFigure *figure)
{
    return figure->value / exp(figure->margin);
}

double ms_key_figure_high(const MsKeyFigure *figure)
{
    return figure->value * exp(figure->margin);
}

MsText ms_key_figure_format(const MsKeyFigure *figure)
{
    return ms_format_with_margin(figure->value, figure->margin, figure->is_in_doubt ? "?" : "");
}

const MsKeyFigure *ms_key_figures_find(const GArray *figures, const MsSeries *series,
                                       const char *name)
{
    MS_EACH (MsKeyFigure, figure, figures)
        if (figure->series == series && (!name || g_str_equal(figure->name, name)))
            return figure;
    return NULL;
}

const MsMainFigure ms_main_figures[] = {
    {"ram.latency", MS_PART_RAM, N_("RAM latency"), N_("Latency")},
    {"ram.read", MS_PART_RAM, N_("RAM read"), N_("Read")},
    {"ram.write", MS_PART_RAM, N_("RAM write"), N_("Write")},
    {"ram.copy", MS_PART_RAM, N_("RAM copy"), N_("Copy")},
    {"gpu.memory.latency", MS_PART_GPU, N_("GPU latency"), N_("Latency")},
    {"gpu.memory.read", MS_PART_GPU, N_("GPU read"), N_("Read")},
    {"link.to-device", MS_PART_LINK, N_("To device"), N_("To device")},
    {"link.to-host", MS_PART_LINK, N_("To host"), N_("To host")},
    {0},
};

const MsMainFigure *ms_main_figure_find(const char *key)
{
    for (const MsMainFigure *figure = ms_main_figures; figure->key; figure++)
        if (g_str_equal(figure->key, key))
            return figure;
    return NULL;
}
