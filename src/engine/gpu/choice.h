/* The options that every GPU test has, and the devices that they pick. Nothing here blocks. */
#pragma once

#include "engine/model/device.h"
#include "engine/model/options.h"

/* A test has one of these two. The second also takes a list, a range or "all". */
extern const MsOption ms_option_device, ms_option_devices;
extern const MsOption ms_option_api, ms_option_build_options, ms_option_verbose,
    ms_option_no_verify;

/* Whose memory a kernel works on. */
extern const MsOption ms_option_gpu_memory;

#define MS_DRIVER_OPTIONS &ms_option_api, &ms_option_build_options, &ms_option_verbose

/* Fits MsTest.available. */
gboolean ms_gpu_available(GError **error);

/* At least one MsDevice, each as its chosen API describes it. The caller owns the array, and the
 * inventory the devices. */
GPtrArray *ms_choose_devices(const MsOptions *options, GError **error);

/* The first of them, lent by the inventory. */
const MsDevice *ms_choose_device(const MsOptions *options, GError **error);

/* Fits MsTest.check. */
gboolean ms_check_device(const MsOptions *options, GError **error);

/* Whether the chosen device has images; also TRUE if there is no such device. */
gboolean ms_check_images(const MsOptions *options, GError **error);

/* FALSE for a test without ms_option_gpu_memory. */
gboolean ms_wants_host_memory(const MsOptions *options);

/* For the paths that cannot reach it. */
gboolean ms_check_not_on_host(const MsOptions *options, GError **error);

/* Adds to a label that the memory is the host's, if it is. */
void ms_describe_memory(const MsOptions *options, GString *label);

/* Short enough for a legend, and honest about a device that is no GPU. The caller owns it. */
char *ms_device_short_name(const MsDevice *device);

/* Starts a label with the chosen devices. */
void ms_describe_devices(const MsOptions *options, GString *label);

extern const MsDeviceHooks ms_gpu_hooks;

/* The part of an MsTest that is the same for every test of a GPU. */
#define MS_GPU_TEST                                                                                \
    .device = &ms_gpu_hooks, .runs_in_worker = TRUE, .ignores_cpu_state = TRUE,                    \
    .available = ms_gpu_available
