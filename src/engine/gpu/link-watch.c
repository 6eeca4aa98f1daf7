#include "engine/gpu/link-watch.h"

#include "engine/base/quantity.h"
#include "engine/base/text.h"
#include "engine/run/job.h"

#include <glib/gi18n.h>
#include <math.h>

/* Many boards split 16 lanes between two slots, and some cards wire only 8 of their chip's 16. */
#define USUAL_LANES 8

/* PCIe allows one wrong bit in 10^12, which on a fast link is about one replay a second. */
#define MANY_REPLAYS 100
#define MANY_REPLAYS_PER_SECOND 10

/* Smaller copies leave the link mostly idle, so a slow one would prove nothing. */
#define LEAST_LOAD_BYTES MS_MIB
#define LARGEST_COPY_BYTES (32 * MS_MIB)
#define BYTES_BETWEEN_LOOKS (128 * MS_MIB)
/* An idle link slows down to save power, and gets this long under load to regain its speed. */
#define WAKING_SECONDS 2

typedef struct {
    MsSeverity severity;
    const char *advice;
} Remedy;

/* A run holds one finding for each code, so several cards share it, with the gravest's advice. */
static void report(const MsLink *link, MsCode code, const char *seen, Remedy remedy)
{
    MsJob *job = link->gpu.job;
    g_autofree char *text = ms_link_say(link, seen);
    const MsRemark *earlier = ms_remarks_find(job->run->findings, code);
    g_autofree char *joined = earlier ? g_strjoin(" ", earlier->text, text, NULL) : g_strdup(text);

    if (earlier && earlier->severity >= remedy.severity)
        remedy = (Remedy){earlier->severity, earlier->advice};
    ms_job_put_remark(job, ms_finding_new(code, remedy.severity, joined, remedy.advice));
}

static gboolean has_no_slots(void)
{
    /* SMBIOS's numbers for laptops, tablets, all-in-ones and mini PCs. */
    static const char *const kinds[] = {"8", "9", "10", "13", "14", "30", "31", "32", "35", NULL};
    g_autofree char *chassis = ms_read_system_file("/sys/class/dmi/id/chassis_type");

    return chassis && g_strv_contains(kinds, chassis);
}

/* NULL if the user may be able to reach the card. */
static const char *explain_out_of_reach(const MsPciPath *path)
{
    if (path->in_guest)
        return _("The slot cannot be seen from here, as in a virtual machine. If the speed of "
                 "copies matters, run this test on the host, or ask whoever runs it.");
    if (has_no_slots())
        return _("Laptops and small computers are often built this way, and may slow the link to "
                 "save power. Plug in the charger and choose the performance power mode.");
    return NULL;
}

static Remedy remedy_narrowness(const MsPciHop *hop)
{
    if (hop->now.lanes >= USUAL_LANES)
        return (Remedy){MS_SEVERITY_INFO,
                        _("This is often by design: some cards have only 8 lanes wired, and many "
                          "boards share a slot’s lanes with a second card or an SSD. The manuals "
                          "of the card and the mainboard tell. Few programs notice it.")};
    if (hop->now.lanes >= hop->best.lanes)
        return (Remedy){MS_SEVERITY_WARNING,
                        _("The card’s slot has no more lanes to the processor, however long it "
                          "looks. If the mainboard’s manual names a slot with more, usually the "
                          "one nearest to the processor, switch off, unplug and move the card "
                          "there.")};
    return (Remedy){MS_SEVERITY_WARNING,
                    _("See in the manuals how many lanes the card and its slot should have. If "
                      "they have more, switch off, unplug, and press the card firmly into its "
                      "slot, without any riser cable or adapter.")};
}

static Remedy remedy_slowness(const MsPciHop *hop)
{
    if (hop->now.generation >= hop->best.generation)
        return (Remedy){MS_SEVERITY_INFO,
                        _("Nothing is broken: the slot or the processor is of an older generation "
                          "than the card. The mainboard’s manual tells whether another slot is "
                          "faster.")};
    /* A processor's port may claim a generation more than the board around it was built for. */
    return (Remedy){
        hop->now.generation + 1 < hop->best.generation ? MS_SEVERITY_WARNING : MS_SEVERITY_INFO,
        _("See in the mainboard’s manual which generation the slot should have. If it is newer, "
          "turn off power saving for the GPU and test again. Then open the BIOS setup (usually "
          "Del or F2 as the computer starts) and set the slot’s PCIe speed to Auto. A riser "
          "cable can also be the cause.")};
}

/* `mended` is the link without this one fault, and with any other that it has. */
static void report_limit(const MsLink *link, MsCode code, const char *seen, const MsPciPath *path,
                         MsPciMode mended, Remedy remedy)
{
    double rate = ms_pci_mode_rate(ms_pci_path_narrowest(path)->now);
    const char *out_of_reach = explain_out_of_reach(path);
    g_autofree char *cost = g_strdup_printf(
        _("That limits copies to and from it to %s GB/s instead of %s; work within its own memory "
          "is not slowed."),
        ms_format_number(ms_round_significant(rate, 3)).text,
        ms_format_number(ms_round_significant(ms_pci_mode_rate(mended), 3)).text);
    g_autofree char *text = g_strjoin(" ", seen, cost, NULL);

    report(link, code, text, out_of_reach ? (Remedy){MS_SEVERITY_INFO, out_of_reach} : remedy);
}

/* `path` has hops, and was read under load. */
static void judge_link(const MsLink *link, const MsPciPath *path)
{
    const MsPciHop *hop = ms_pci_path_narrowest(path);

    if (hop->now.lanes < path->card.lanes) {
        g_autofree char *seen =
            g_strdup_printf(_("Under load, the PCIe link used %u of the GPU’s %u lanes."),
                            hop->now.lanes, path->card.lanes);

        report_limit(link, MS_FINDING_NARROW_LINK, seen, path,
                     (MsPciMode){hop->now.generation, path->card.lanes}, remedy_narrowness(hop));
    }
    if (hop->now.generation < path->card.generation) {
        g_autofree char *seen = g_strdup_printf(_("Under load, the PCIe link ran at "
                                                  "generation %u; the GPU can do generation %u."),
                                                hop->now.generation, path->card.generation);

        report_limit(link, MS_FINDING_SLOW_LINK, seen, path,
                     (MsPciMode){path->card.generation, hop->now.lanes}, remedy_slowness(hop));
    }
}

static Remedy remedy_replays(gulong count, double seconds)
{
    if (count < MANY_REPLAYS || (double)count < MANY_REPLAYS_PER_SECOND * seconds)
        return (Remedy){MS_SEVERITY_INFO,
                        _("So few also occur on healthy links, and need no action.")};
    return (Remedy){MS_SEVERITY_WARNING,
                    _("This points to a poor contact. If it happens again, switch off, unplug, and "
                      "press the card firmly into its slot, without any riser cable or adapter. "
                      "On a rented machine, tell the provider.")};
}

/* `count` is above zero. */
static void judge_replays(const MsLink *link, gulong count, double seconds)
{
    g_autofree char *text = g_strdup_printf(
        ngettext("The PCIe link had to send data again %lu time during the test. Nothing is "
                 "lost that way, but each repeat takes time.",
                 "The PCIe link had to send data again %lu times during the test. Nothing is "
                 "lost that way, but each repeat takes time.",
                 count),
        count);

    report(link, MS_FINDING_LINK_REPLAYS, text, remedy_replays(count, seconds));
}

static double rate_of(const MsPciPath *path)
{
    return path->n_hops > 0 ? ms_pci_mode_rate(ms_pci_path_narrowest(path)->now) : 0;
}

static gboolean may_get_faster(const MsPciPath *path)
{
    for (guint i = 0; i < path->n_hops; i++)
        if (ms_pci_mode_rate(path->hops[i].now) < ms_pci_mode_rate(path->hops[i].best))
            return TRUE;
    return FALSE;
}

static void keep_better(MsPciPath *best, const MsPciPath *seen)
{
    if (rate_of(seen) >= rate_of(best))
        *best = *seen;
}

static gboolean load(MsLinkWatch *watch, MsLink *link, gsize size_bytes, GError **error)
{
    guint count = BYTES_BETWEEN_LOOKS / size_bytes;
    gint64 start_ns = ms_now_ns();

    if (!ms_link_copy(link, MS_TO_DEVICE, size_bytes, count, error))
        return FALSE;
    watch->fastest_rate = fmax(watch->fastest_rate,
                               (double)(count * size_bytes) / (double)(ms_now_ns() - start_ns + 1));
    ms_job_keep_alive(link->gpu.job);
    return TRUE;
}

gboolean ms_link_watch_start(MsLinkWatch *watch, MsLink *link, gsize largest_bytes, GError **error)
{
    gsize size_bytes = MIN(largest_bytes, LARGEST_COPY_BYTES);
    MsCard card = ms_card_ask(link->gpu.device, MS_CARD_PRESENT);
    gboolean loads = card.path.n_hops > 0 && size_bytes >= LEAST_LOAD_BYTES;
    gint64 start_ns = ms_now_ns();

    while (loads) {
        if (!load(watch, link, size_bytes, error))
            return FALSE;
        if (ms_job_is_cancelled(link->gpu.job))
            return TRUE;
        card = ms_card_ask(link->gpu.device, MS_CARD_PRESENT);
        keep_better(&watch->path, &card.path);
        loads = may_get_faster(&watch->path) && ms_seconds_since(start_ns) < WAKING_SECONDS;
    }
    /* Counting starts only now, since a healthy link may drop packets as it changes speed. */
    ms_counter_update(&watch->replays, card.replays);
    watch->start_ns = ms_now_ns();
    watch->link = link;
    return TRUE;
}

static void conclude_on_path(const MsLinkWatch *watch)
{
    const MsGpu *gpu = &watch->link->gpu;
    MsDevice *recorded = gpu->job->run->machine->device;
    /* Copies that beat the link show that its figures are false. */
    gboolean is_credible = watch->fastest_rate <= rate_of(&watch->path);

    if (recorded->index == gpu->device->index)
        ms_device_set_link(recorded,
                           is_credible ? ms_pci_path_narrowest(&watch->path)->now : (MsPciMode){0});
    if (is_credible)
        judge_link(watch->link, &watch->path);
}

void ms_link_watch_finish(MsLinkWatch *watch)
{
    MsCard card;

    if (!watch->link)
        return;
    card = ms_card_ask(watch->link->gpu.device, MS_CARD_PRESENT);
    if (watch->path.n_hops > 0) {
        keep_better(&watch->path, &card.path);
        conclude_on_path(watch);
    }
    if (ms_counter_update(&watch->replays, card.replays))
        judge_replays(watch->link, watch->replays.rise, ms_seconds_since(watch->start_ns));
}
