/* What the kernel and the maker's driver state about a card and its link. For workers only. */
#pragma once

#include "engine/model/device.h"

#include <glib.h>

typedef struct {
    guint generation, lanes; /* 0 if not known */
} MsPciMode;

/* GB/s in each direction, after the line code; 0 if the mode is not known. */
double ms_pci_mode_rate(MsPciMode mode);

/* One link. */
typedef struct {
    MsPciMode now;  /* an idle GPU lowers it to save power */
    MsPciMode best; /* what both ends can do */
} MsPciHop;

#define MS_PCI_MOST_HOPS 8

typedef struct {
    MsPciMode card;                  /* what the card can do */
    MsPciHop hops[MS_PCI_MOST_HOPS]; /* from the card's connector towards the processor */
    guint n_hops;                    /* 0 if the kernel's figures say nothing of the real path */
    gboolean in_guest;               /* a virtual machine shows only the card's end of one hop */
    gboolean is_tunnelled;           /* through Thunderbolt or USB4 */
} MsPciPath;

/* The hop that carries least now, or NULL. Of equals, it is the one nearest to the card. */
const MsPciHop *ms_pci_path_narrowest(const MsPciPath *path);

typedef struct {
    double memory_peak;    /* GB/s; 0 if not known, or if the device has only a share of it */
    double peak_megahertz; /* the memory clock that gives it */
    MsPciPath path;        /* without hops if data does not travel over PCIe */
    double replays;        /* packets that the link has had to send again, or NAN */
    MsGpuPast past;
} MsCard;

/* The past takes several more calls, during which a link that is being watched lies idle. */
typedef enum {
    MS_CARD_PRESENT,
    MS_CARD_WITH_PAST,
} MsCardTopic;

/* A driver that takes more than a few seconds is taken to know nothing, then and later. */
MsCard ms_card_ask(const MsDevice *device, MsCardTopic topic);

/* Sets its past, and what can be known of its peaks while it may be idle. */
void ms_device_ask_card(MsDevice *device);

/* Sets the link's figures to those seen under load. A zeroed mode withdraws them. */
void ms_device_set_link(MsDevice *device, MsPciMode mode);
