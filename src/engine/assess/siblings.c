#include "engine/assess/siblings.h"

#include "engine/assess/peers.h"
#include "engine/base/each.h"
#include "engine/base/quantity.h"
#include "engine/base/text.h"

#include <glib/gi18n.h>

/* Like cards or sockets in one machine differ by less, though their cooling is not alike. */
#define TOLERANCE_PERCENT 15

/* One name may be sold with two sizes of memory, on buses of different widths. */
static char *spell_model(const MsDevice *device)
{
    return g_strdup_printf("%s\n%.0f", device && device->name ? device->name : "",
                           device ? (double)device->memory / MS_GIB : 0);
}

gboolean ms_cards_are_alike(const MsDevice *one, const MsDevice *other)
{
    g_autofree char *model = spell_model(one), *other_model = spell_model(other);

    return one && one->name && g_str_equal(model, other_model);
}

/* A run over several cards records only the first. Its labels begin "RTX 4090 #2: " for each. */
static char *spell_model_of(const MsKeyFigure *figure)
{
    const char *label = figure->series->label, *key = figure->series->key;
    const char *end = key && strchr(key, '/') ? g_strrstr(label, ": ") : NULL;
    const char *twin = end ? g_strrstr_len(label, end - label, " #") : NULL;

    return end ? g_strndup(label, (gsize)((twin ? twin : end) - label))
               : spell_model(figure->run->machine->device);
}

static void keep_models_apart(GArray *siblings)
{
    for (guint i = 0; i < siblings->len; i++) {
        MsPeerFigure *each = &g_array_index(siblings, MsPeerFigure, i);
        g_autofree char *model = spell_model_of(&each->figure);
        g_autofree char *set = g_strjoin("\n", each->set, model, NULL);

        each->set = g_intern_string(set);
    }
}

static void mark_odd(GArray *figures, const MsPeerFigure *odd)
{
    for (guint i = 0; i < figures->len; i++) {
        MsKeyFigure *figure = &g_array_index(figures, MsKeyFigure, i);

        if (figure->device == odd->figure.device && figure->key == odd->figure.key)
            figure->odd_percent = ms_peer_figure_percent(odd);
    }
}

static gboolean are_of_several_cards(const GArray *figures)
{
    int first = -1;

    MS_EACH (MsKeyFigure, figure, figures) {
        first = first < 0 ? figure->device : first;
        if (figure->device >= 0 && figure->device != first)
            return TRUE;
    }
    return FALSE;
}

static void judge(GArray *siblings)
{
    g_autoptr(GPtrArray) lists = g_ptr_array_new();

    g_ptr_array_add(lists, siblings);
    g_ptr_array_unref(ms_peer_figures_judge(lists, MS_AMONG_SIBLINGS, TOLERANCE_PERCENT));
}

GArray *ms_siblings_judge(GArray *figures)
{
    GArray *siblings = ms_peer_figures_new();

    /* A fleet assesses thousands of results, most with one card or none. */
    if (!are_of_several_cards(figures))
        return siblings;
    ms_peer_figures_add(siblings, figures);
    keep_models_apart(siblings);
    judge(siblings);
    MS_EACH (MsPeerFigure, each, siblings)
        if (each->standing == MS_STANDING_ODD && each->figure.device >= 0)
            mark_odd(figures, each);
    return siblings;
}

MsRemark *ms_numa_nodes_judge(GArray *figures)
{
    g_autoptr(GArray) of_nodes = g_array_new(FALSE, FALSE, sizeof(MsKeyFigure));
    g_autoptr(GArray) siblings = ms_peer_figures_new();
    g_autoptr(GPtrArray) odd = g_ptr_array_new();
    g_autofree char *words = NULL;

    MS_EACH (MsKeyFigure, figure, figures)
        if (figure->kin)
            g_array_append_val(of_nodes, *figure);
    ms_peer_figures_add(siblings, of_nodes);
    MS_EACH (MsPeerFigure, each, siblings)
        ((MsPeerFigure *)each)->set = each->figure.kin;
    judge(siblings);
    MS_EACH (MsPeerFigure, each, siblings) {
        if (each->standing != MS_STANDING_ODD)
            continue;
        mark_odd(figures, each);
        g_ptr_array_add(odd, (gpointer)each);
    }
    if (odd->len == 0)
        return NULL;
    words = ms_peer_figures_describe(odd);
    return ms_remark_advise(
        ms_remark_new(MS_FINDING_ODD_SIBLING, _("One part of the RAM is slower than its like. %s"),
                      words),
        _("Measure again while the machine is idle. If it stays so, see whether that socket’s "
          "modules are all there, alike, and in the same slots as the other’s."));
}

/* An idle link may have put lanes to sleep. 0 if they are not known. */
static guint count_lanes(const MsPartState *part)
{
    return part->part == MS_PART_LINK && part->device && part->device->link_under_load
               ? (guint)MIN(part->device->link_width, G_MAXINT)
               : 0;
}

static void tell_of_lanes(GString *text, const MsPartState *part, const GPtrArray *parts)
{
    guint own = count_lanes(part), most = own;

    MS_EACH_IN (const MsPartState, other, parts)
        if (ms_cards_are_alike(part->device, other->device))
            most = MAX(most, count_lanes(other));
    if (own > 0 && own < most)
        g_string_append_printf(text, _("On %u lanes, where a like GPU in this machine has %u."),
                               own, most);
}

static void tell_of_figures(GString *text, const MsPartState *part, const GArray *siblings)
{
    g_autoptr(GPtrArray) odd = g_ptr_array_new();
    g_autofree char *figures = NULL;

    MS_EACH (MsPeerFigure, each, siblings)
        if (each->standing == MS_STANDING_ODD && each->figure.device == part->index &&
            ms_run_part(each->figure.run) == part->part)
            g_ptr_array_add(odd, (gpointer)each);
    if (odd->len == 0)
        return;
    figures = ms_peer_figures_describe(odd);
    if (text->len == 0)
        g_string_append(text, _("Slower than like GPUs in this machine."));
    ms_join(text, " ", figures);
}

MsRemark *ms_part_judge_by_siblings(const MsPartState *part, const GPtrArray *parts,
                                    const GArray *siblings)
{
    g_autoptr(GString) text = g_string_new(NULL);
    gboolean lacks_lanes;
    MsRemark *finding;

    tell_of_lanes(text, part, parts);
    lacks_lanes = text->len > 0;
    tell_of_figures(text, part, siblings);
    if (text->len == 0)
        return NULL;
    finding = ms_remark_new(MS_FINDING_ODD_SIBLING, "%s", text->str);
    return lacks_lanes ? ms_remark_advise(finding,
                                          _("Unless the mainboard’s manual gives that slot fewer "
                                            "lanes, switch off and reseat the card and any riser."))
                       : finding;
}
