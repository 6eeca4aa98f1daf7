#include "engine/model/codes.h"

#include <glib/gi18n.h>

#define NOTE(name) (name), MS_KIND_OF_NOTE
#define FINDING(name) (name), MS_KIND_OF_FINDING
#define OUTCOME(name) (name), MS_KIND_OF_OUTCOME

const char *const ms_part_names[MS_N_PARTS + 1] = {"", "none", "ram", "cpu", "gpu", "link", NULL};

const MsCodeInfo ms_codes[MS_N_CODES] = {
    /* What is not understood is not taken to be harmless. */
    [MS_CODE_UNKNOWN] = {NOTE(""), MS_TONE_WARNING, .bends = MS_BENDS_ALL_FIGURES},

    [MS_NOTE_BAD_TIMING] = {NOTE("bad-timing"), MS_TONE_WARNING, .bends = MS_BENDS_ALL_FIGURES,
                            .advice = N_("Give the system a finer clock source, if it has one.")},
    [MS_NOTE_CLOCK_MOVED] = {NOTE("clock-moved"), MS_TONE_WARNING, .part = MS_PART_NONE,
                             .bends = MS_BENDS_SLIGHTLY,
                             .advice = N_("For the caches, go by the figures in cycles, which are "
                                          "steadier than those in time.")},
    [MS_NOTE_COMPANION_ENDED] = {NOTE("companion-ended"), MS_TONE_WARNING},
    [MS_NOTE_CPU_DEVICE] = {NOTE("cpu-device"), MS_TONE_WARNING, .bends = MS_BENDS_ALL_FIGURES},
    [MS_NOTE_CPU_QUOTA] = {NOTE("cpu-quota"), MS_TONE_WARNING, .part = MS_PART_NONE,
                           .bends = MS_BENDS_ALL_FIGURES,
                           .advice = N_("Raise the quota, or use fewer threads.")},
    [MS_NOTE_CUT_OFF] = {NOTE("cut-off"), MS_TONE_WARNING,
                         .title = N_("The test did not reach its end"), .cost = N_("no verdict"),
                         .clause = N_("cut off"), .state = MS_STATE_NOT_CHECKED},
    [MS_NOTE_DEVICE_UNKNOWN] = {NOTE("device-unknown"), MS_TONE_WARNING,
                                .bends = MS_BENDS_ALL_FIGURES},
    [MS_NOTE_ECC] = {NOTE("ecc"), MS_TONE_PLAIN},
    [MS_NOTE_FAILED] = {NOTE("failed"), MS_TONE_WARNING, .title = N_("A test could not run"),
                        .cost = N_("no verdict"), .clause = N_("failed"),
                        .state = MS_STATE_NOT_CHECKED, .bends = MS_BENDS_ALL_FIGURES},
    [MS_NOTE_FAULT_INJECTED] = {NOTE("fault-injected"), MS_TONE_WARNING},
    [MS_NOTE_FITS_CACHE] = {NOTE("fits-cache"), MS_TONE_WARNING, .bends = MS_BENDS_ALL_FIGURES,
                            .advice = N_("Leave the size at “auto” to measure memory.")},
    [MS_NOTE_FLAGS_IGNORED] = {NOTE("flags-ignored"), MS_TONE_WARNING},
    [MS_NOTE_FROM_ANOTHER_TOOL] = {NOTE("from-another-tool"), MS_TONE_PLAIN, .part = MS_PART_NONE},
    [MS_NOTE_HOST_TIMER] = {NOTE("host-timer"), MS_TONE_WARNING, .bends = MS_BENDS_ALL_FIGURES},
    [MS_NOTE_IMPOSSIBLE_FIGURE] =
        {NOTE("impossible-figure"), MS_TONE_WARNING, .bends = MS_BENDS_ALL_FIGURES,
         .advice = N_("Run the test again with its default sizes on a quiet machine.")},
    [MS_NOTE_INDEX_ADDRESSING] = {NOTE("index-addressing"), MS_TONE_WARNING,
                                  .bends = MS_BENDS_ALL_FIGURES},
    [MS_NOTE_KNOWN_TOOL] = {NOTE("known-tool"), MS_TONE_PLAIN, .part = MS_PART_NONE},
    [MS_NOTE_MISSING_VALUES] = {NOTE("missing-values"), MS_TONE_WARNING,
                                .bends = MS_BENDS_SLIGHTLY},
    [MS_NOTE_NO_FIGURE] = {NOTE("no-figure"), MS_TONE_PLAIN},
    [MS_NOTE_NO_HUGE_PAGES] = {NOTE("no-huge-pages"), MS_TONE_WARNING, .bends = MS_BENDS_SLIGHTLY},
    [MS_NOTE_NOT_PINNED] = {NOTE("not-pinned"), MS_TONE_WARNING, .bends = MS_BENDS_ALL_FIGURES,
                            .advice = N_("Choose Vulkan to measure the link.")},
    [MS_NOTE_NOT_PLACED] = {NOTE("not-placed"), MS_TONE_WARNING, .bends = MS_BENDS_ALL_FIGURES,
                            .advice = N_("Free some memory on that node.")},
    [MS_NOTE_NOT_TOGETHER] = {NOTE("not-together"), MS_TONE_WARNING, .bends = MS_BENDS_ALL_FIGURES},
    [MS_NOTE_NOT_VERIFIED] = {NOTE("not-verified"), MS_TONE_WARNING, .bends = MS_BENDS_ALL_FIGURES},
    [MS_NOTE_ON_BATTERY] = {NOTE("on-battery"), MS_TONE_WARNING, .part = MS_PART_NONE,
                            .bends = MS_BENDS_ALL_FIGURES, .advice = N_("Plug it in.")},
    [MS_NOTE_OTHER_LOAD] = {NOTE("other-load"), MS_TONE_WARNING, .part = MS_PART_NONE,
                            .bends = MS_BENDS_ALL_FIGURES,
                            .advice = N_("Close other programs for truer figures.")},
    [MS_NOTE_OVERHEATED] = {NOTE("overheated"), MS_TONE_WARNING, .clause = N_("stopped by heat"),
                            .state = MS_STATE_NOT_CHECKED,
                            .advice = N_("Test again once that is mended.")},
    [MS_NOTE_PARTS_LEFT_OUT] = {NOTE("parts-left-out"), MS_TONE_PLAIN},
    [MS_NOTE_PEAK_WITHDRAWN] = {NOTE("peak-withdrawn"), MS_TONE_WARNING,
                                .bends = MS_BENDS_ALL_FIGURES},
    [MS_NOTE_POWER_SAVING] = {NOTE("power-saving"), MS_TONE_WARNING, .part = MS_PART_NONE,
                              .bends = MS_BENDS_ALL_FIGURES,
                              .advice = N_("Choose the performance mode.")},
    [MS_NOTE_SIZES_CUT] = {NOTE("sizes-cut"), MS_TONE_WARNING, .bends = MS_BENDS_SLIGHTLY},
    [MS_NOTE_SLOW_PAGES] = {NOTE("slow-pages"), MS_TONE_WARNING},
    [MS_NOTE_STATUS_UNKNOWN] = {NOTE("status-unknown"), MS_TONE_WARNING,
                                .bends = MS_BENDS_ALL_FIGURES},
    [MS_NOTE_SWAPPED] = {NOTE("swapped"), MS_TONE_WARNING,
                         .advice = N_("Close other programs, or choose a smaller size.")},
    [MS_NOTE_TINY_SIZE] = {NOTE("tiny-size"), MS_TONE_WARNING}, /* only in old results */
    [MS_NOTE_UNIT_ASSUMED] = {NOTE("unit-assumed"), MS_TONE_WARNING, .bends = MS_BENDS_ALL_FIGURES},
    [MS_NOTE_VERDICT_UNKNOWN] = {NOTE("verdict-unknown"), MS_TONE_WARNING,
                                 .clause = N_("no verdict"), .state = MS_STATE_NOT_CHECKED},
    [MS_NOTE_VIRTUAL_MACHINE] = {NOTE("virtual-machine"), MS_TONE_PLAIN, .part = MS_PART_NONE,
                                 .bends = MS_BENDS_HOST_FIGURES},
    [MS_NOTE_WIDE_SPREAD] = {NOTE("wide-spread"), MS_TONE_WARNING, .bends = MS_BENDS_ALL_FIGURES,
                             .advice = N_(
                                 "Measure again when the machine is idle, or with more effort.")},
    [MS_NOTE_ZERO_COPY] = {NOTE("zero-copy"), MS_TONE_WARNING, .bends = MS_BENDS_ALL_FIGURES},

    [MS_FINDING_BELOW_RATED] =
        {FINDING("below-rated"), MS_TONE_WARNING, .title = N_("The memory profile is off"),
         .cost = N_("less bandwidth"), .only_slows = TRUE, .clause = N_("slower than its kit"),
         .part = MS_PART_RAM, .needs = MS_NEEDS_MODULES,
         .advice = N_("The memory profile seems to be off. Restart, press Del or F2 for the "
                      "firmware’s setup, and turn on XMP, EXPO or DOCP. Then run the RAM error "
                      "test, since not every processor and mainboard can hold that speed.")},
    [MS_FINDING_BROKEN_DRIVER] = {FINDING("broken-driver"), MS_TONE_WARNING,
                                  .title = N_("A graphics driver is broken"),
                                  .cost = N_("a GPU may be hidden"), .clause = N_("broken driver"),
                                  .state = MS_STATE_NOT_CHECKED, .part = MS_PART_GPU},
    [MS_FINDING_BUS_ERROR] = {FINDING("bus-error"), MS_TONE_BAD, .state = MS_STATE_FAULTY,
                              .clause = N_("bus error in the tested memory"), .part = MS_PART_RAM,
                              .advice = N_("Find the module in the kernel’s log (journalctl -k), "
                                           "and replace it unless the RAM is overclocked.")},
    [MS_FINDING_CORRECTED_ERRORS] = {FINDING("corrected-errors"), MS_TONE_WARNING,
                                     .clause = N_("ECC counted errors")},
    [MS_FINDING_CORRUPTED_COPY] = {FINDING("corrupted-copy"), MS_TONE_BAD, .state = MS_STATE_FAULTY,
                                   .clause = N_("a copy arrived corrupted"), .part = MS_PART_LINK,
                                   .advice = N_(
                                       "Switch off, unplug, and press the card firmly into its "
                                       "slot, without any riser cable. Remove any overclock, "
                                       "update the driver, and test the GPU’s memory for errors.")},
    [MS_FINDING_EARLIER_ERRORS] = {FINDING("earlier-errors"), MS_TONE_WARNING,
                                   .clause = N_("ECC counted errors earlier")},
    [MS_FINDING_EMPTY_CHANNELS] =
        {FINDING("empty-channels"), MS_TONE_WARNING, .title = N_("Some memory channels are empty"),
         .cost = N_("less bandwidth"), .only_slows = TRUE, .is_of_slots = TRUE,
         .clause = N_("channels are empty"), .part = MS_PART_RAM, .needs = MS_NEEDS_MODULES,
         .advice = N_("If bandwidth matters to your work, put one module on every channel before "
                      "any gets a second. The machine’s manual names the slots.")},
    [MS_FINDING_FALLING_BANDWIDTH] =
        {FINDING("falling-bandwidth"), MS_TONE_WARNING,
         .title = N_("Bandwidth falls as the clock rises"),
         .clause = N_("slower at a higher clock"), .part = MS_PART_GPU, .needs = MS_NEEDS_SENSORS,
         .advice = N_("Memory at its limit repeats transfers before it gives errors. Unless heat "
                      "or another program slowed the GPU, set the clock a little below that of "
                      "the best step.")},
    [MS_FINDING_GPU_RESET] = {FINDING("gpu-reset"), MS_TONE_WARNING,
                              .clause = N_("the GPU was reset"), .state = MS_STATE_NOT_CHECKED,
                              .part = MS_PART_GPU,
                              .advice = N_(
                                  "Look in the kernel’s log (journalctl -k), remove any overclock, "
                                  "and check the cooling, the power supply and the driver.")},
    [MS_FINDING_HOT] = {FINDING("hot"), MS_TONE_WARNING, .clause = N_("a part is too hot"),
                        .needs = MS_NEEDS_SENSORS},
    [MS_FINDING_LIMIT_BROKEN] = {FINDING("limit-broken"), MS_TONE_BAD, .rests_on_figures = TRUE,
                                 .state = MS_STATE_FAULTY, .clause = N_("a limit is broken")},
    [MS_FINDING_LINK_REPLAYS] = {FINDING("link-replays"), MS_TONE_WARNING,
                                 .clause = N_("the link repeats data"), .part = MS_PART_LINK,
                                 .needs = MS_NEEDS_LINK},
    [MS_FINDING_LOW_BANDWIDTH] = {FINDING("low-bandwidth"), MS_TONE_WARNING, .only_slows = TRUE,
                                  .rests_on_figures = TRUE, .clause = N_("low bandwidth"),
                                  .needs = MS_NEEDS_PEAK},
    [MS_FINDING_MISSING_MEMORY] =
        {FINDING("missing-memory"), MS_TONE_WARNING, .title = N_("Some of the memory is missing"),
         .is_of_slots = TRUE, .clause = N_("memory is missing"), .part = MS_PART_RAM,
         .needs = MS_NEEDS_MODULES,
         .advice = N_("Unless the firmware’s setup keeps that memory for graphics or as a mirror, "
                      "switch off, unplug, and press each module firmly into its slot. If it stays "
                      "so, start with one module at a time to find the bad one.")},
    [MS_FINDING_MIXED_KITS] = {FINDING("mixed-kits"), MS_TONE_QUIET, .clause = N_("mixed kits"),
                               .part = MS_PART_RAM, .needs = MS_NEEDS_MODULES,
                               .advice = N_(
                                   "That usually works, but a profile is promised only for a kit "
                                   "by itself. If one is on, run the RAM error test for an hour.")},
    [MS_FINDING_NARROW_LINK] = {FINDING("narrow-link"), MS_TONE_WARNING,
                                .cost = N_("slower copies"), .only_slows = TRUE,
                                .clause = N_("the link lacks lanes"), .part = MS_PART_LINK,
                                .needs = MS_NEEDS_LOADED_LINK},
    [MS_FINDING_ODD_SIBLING] =
        {FINDING("odd-sibling"), MS_TONE_WARNING, .title = N_("Slower than others of its kind"),
         .only_slows = TRUE, .rests_on_figures = TRUE, .clause = N_("behind its like"),
         .advice = N_("Measure again while nothing else uses the GPUs. If it stays so, compare its "
                      "clocks, cooling and slot with those of the others.")},
    [MS_FINDING_ONE_CHANNEL] = {FINDING("one-channel"), MS_TONE_WARNING,
                                .title = N_("All memory is on one channel"),
                                .cost = N_("half the bandwidth"), .only_slows = TRUE,
                                .is_of_slots = TRUE, .clause = N_("only one channel is used"),
                                .part = MS_PART_RAM, .needs = MS_NEEDS_MODULES},
    [MS_FINDING_RETIRED_PAGES] = {FINDING("retired-pages"), MS_TONE_WARNING,
                                  .clause = N_("some of the memory is bad")},
    [MS_FINDING_SLOW_LINK] = {FINDING("slow-link"), MS_TONE_WARNING, .cost = N_("slower copies"),
                              .only_slows = TRUE, .clause = N_("the link is slow"),
                              .part = MS_PART_LINK, .needs = MS_NEEDS_LOADED_LINK},
    [MS_FINDING_THROTTLED] = {FINDING("throttled"), MS_TONE_WARNING, .cost = N_("less speed"),
                              .only_slows = TRUE, .clause = N_("a processor is throttled"),
                              .needs = MS_NEEDS_SENSORS, .bends = MS_BENDS_ALL_FIGURES},
    [MS_FINDING_UNCORRECTABLE_ERRORS] = {FINDING("uncorrectable-errors"), MS_TONE_BAD,
                                         .clause = N_("it lost data earlier")},
    [MS_FINDING_UNCORRECTED_ERRORS] = {FINDING("uncorrected-errors"), MS_TONE_BAD,
                                       .state = MS_STATE_FAULTY,
                                       .clause = N_("uncorrectable ECC errors")},
    [MS_FINDING_UNEVEN_CHANNELS] =
        {FINDING("uneven-channels"), MS_TONE_WARNING,
         .title = N_("The channels hold unequal amounts"), .cost = N_("part of the RAM is slower"),
         .only_slows = TRUE, .is_of_slots = TRUE, .clause = N_("uneven channels"),
         .part = MS_PART_RAM, .needs = MS_NEEDS_MODULES,
         .advice = N_("If that matters to your work, move or replace modules so that every channel "
                      "holds the same amount. The machine’s manual shows how.")},
    /* A driver that drops its work looks the same, so this proves no fault in the memory. */
    [MS_FINDING_WRONG_RESULT] = {FINDING("wrong-result"), MS_TONE_WARNING,
                                 .state = MS_STATE_NOT_CHECKED,
                                 .clause = N_("wrong data was read back"), .part = MS_PART_GPU,
                                 .advice = N_(
                                     "The driver or the memory is at fault. Remove any overclock, "
                                     "update the driver, and test the GPU’s memory for errors.")},

    [MS_OUTCOME_BARELY_TESTED] = {OUTCOME("barely-tested"), MS_TONE_WARNING,
                                  .title = N_("Too little could be tested"),
                                  .cost = N_("no verdict"), .clause = N_("barely tested"),
                                  .state = MS_STATE_NOT_CHECKED,
                                  .advice =
                                      N_("Close other programs, or give the check-up more time.")},
    [MS_OUTCOME_LIMIT_UNCHECKED] = {OUTCOME("limit-unchecked"), MS_TONE_WARNING,
                                    .clause = N_("a limit was not checked"),
                                    .state = MS_STATE_NOT_CHECKED},
    [MS_OUTCOME_LIMITS_KEPT] = {OUTCOME("limits-kept"), MS_TONE_GOOD, .part = MS_PART_NONE},
    [MS_OUTCOME_MEMORY_ERRORS] = {OUTCOME("memory-errors"), MS_TONE_BAD,
                                  .title = N_("The test found errors"),
                                  .cost = N_("data is not safe"), .clause = N_("memory errors"),
                                  .state = MS_STATE_FAULTY},
    [MS_OUTCOME_NO_ERRORS] = {OUTCOME("no-errors"), MS_TONE_GOOD, .state = MS_STATE_FINE},
    [MS_OUTCOME_PARTLY_TESTED] = {OUTCOME("partly-tested"), MS_TONE_QUIET,
                                  .clause = N_("tested in part"), .state = MS_STATE_IN_PART},
    [MS_OUTCOME_SHARE_OF_PEAK] = {OUTCOME("share-of-peak"), MS_TONE_PLAIN},
    [MS_OUTCOME_SKIPPED] = {OUTCOME("skipped"), MS_TONE_QUIET, .clause = N_("skipped")},
    [MS_OUTCOME_TOO_CLOSE] =
        {OUTCOME("too-close"), MS_TONE_WARNING, .rests_on_figures = TRUE,
         .clause = N_("near a limit"), .state = MS_STATE_NOT_CHECKED,
         .advice = N_("Measure again while the machine is idle, with --effort thorough.")},
    [MS_OUTCOME_UNDER_WAY] = {OUTCOME("under-way"), MS_TONE_WARNING, .clause = N_("running"),
                              .state = MS_STATE_NOT_CHECKED},
    [MS_OUTCOME_UNFINISHED] = {OUTCOME("unfinished"), MS_TONE_WARNING, .title = N_("Not finished"),
                               .cost = N_("no verdict"), .clause = N_("unfinished"),
                               .state = MS_STATE_NOT_CHECKED,
                               .advice = N_("Run it again to the end.")},
};

MsCode ms_code_find(const char *name)
{
    for (MsCode code = 0; name && code < MS_N_CODES; code++)
        if (g_str_equal(ms_codes[code].name, name))
            return code;
    return MS_CODE_UNKNOWN;
}
