#include "engine/sensors/amdgpu.h"

#include "engine/machine/conditions.h"
#include "engine/machine/memory.h"
#include "engine/sensors/sensors.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* The kernel's AMDGPU_INFO call, which is declared here so that building needs no libdrm. */
typedef struct {
    guint64 answer_address;
    guint32 answer_bytes, question;
    guint32 unused[4];
} Request;

typedef struct {
    guint8 before_family[16];
    guint32 family;
    guint8 before_clock[20];
    guint64 memory_kilohertz;
    guint8 before_flags[88];
    guint64 flags;
    guint8 before_type[32];
    guint32 memory_type, memory_bits;
} Answer;

G_STATIC_ASSERT(sizeof(Request) == 32 && sizeof(Answer) == 184);

#define INFO_CALL _IOW('d', 0x45, Request)
#define DEVICE_QUESTION 0x16
#define FIRST_RDNA_FAMILY 143
#define FLAG_INTEGRATED 0x1
#define FLAG_VIRTUAL_FUNCTION 0x100

/*
 * The transfers in each clock cycle are those of Mesa's ac_memory_ops_per_clock(). Figures outside
 * these bounds belong to no card that the factor is known to fit.
 */
static const struct {
    guint32 type, transfers_per_clock, most_bits;
    double least_megahertz, most_megahertz;
} memories[] = {
    {5, 4, 512, 900, 2400},  /* GDDR5 */
    {9, 16, 512, 700, 1500}, /* GDDR6 */
    {6, 2, 4096, 500, 1700}, /* HBM. The wider HBM3 has the same type, but another factor. */
};

static double work_out_peak(const Answer *answer)
{
    double megahertz = (double)answer->memory_kilohertz / 1000;

    for (gsize i = 0; i < G_N_ELEMENTS(memories); i++)
        if (answer->memory_type == memories[i].type &&
            answer->memory_bits <= memories[i].most_bits &&
            megahertz >= memories[i].least_megahertz && megahertz <= memories[i].most_megahertz)
            return megahertz * memories[i].transfers_per_clock * answer->memory_bits / 8000;
    return 0;
}

/* To another driver the same call means something else. */
static gboolean runs_amdgpu(const char *folder)
{
    g_autofree char *link = g_build_filename(folder, "driver", NULL);
    g_autofree char *driver = g_file_read_link(link, NULL);

    return driver && g_str_has_suffix(driver, "/amdgpu");
}

static char *find_render_node(const char *folder)
{
    g_autofree char *nodes = g_build_filename(folder, "drm", NULL);
    g_autoptr(GDir) dir = g_dir_open(nodes, 0, NULL);
    const char *name;

    while (dir && (name = g_dir_read_name(dir)))
        if (g_str_has_prefix(name, "renderD"))
            return g_build_filename("/dev/dri", name, NULL);
    return NULL;
}

gboolean ms_amdgpu_ask(const char *address, MsAmdgpu *gpu)
{
    g_autofree char *folder = g_build_filename("/sys/bus/pci/devices", address, NULL);
    g_autofree char *node = runs_amdgpu(folder) ? find_render_node(folder) : NULL;
    int descriptor = node ? open(node, O_RDWR | O_CLOEXEC) : -1;
    Answer answer = {0};
    Request request = {(guintptr)&answer, sizeof answer, DEVICE_QUESTION, {0}};
    gboolean answered;

    if (descriptor < 0)
        return FALSE;
    answered = ioctl(descriptor, INFO_CALL, &request) == 0;
    close(descriptor);
    *gpu = (MsAmdgpu){
        .is_integrated = (answer.flags & FLAG_INTEGRATED) != 0,
        .is_virtual = (answer.flags & FLAG_VIRTUAL_FUNCTION) != 0,
        .is_rdna = answer.family >= FIRST_RDNA_FAMILY,
        .memory_peak = work_out_peak(&answer),
        .peak_megahertz = (double)answer.memory_kilohertz / 1000,
    };
    return answered;
}

double ms_amdgpu_free_bytes(const char *address)
{
    g_autofree char *folder = g_build_filename("/sys/bus/pci/devices", address, NULL);

    return ms_read_sensor_file(folder, "mem_info_vram_total") -
           ms_read_sensor_file(folder, "mem_info_vram_used");
}

guint64 ms_amdgpu_own_bytes(const char *address)
{
    g_autofree char *folder = g_build_filename("/sys/bus/pci/devices", address, NULL);

    return ms_read_field(folder, "mem_info_vram_total", "", 0);
}

double ms_amdgpu_count_replays(const char *address)
{
    g_autofree char *folder = g_build_filename("/sys/bus/pci/devices", address, NULL);

    return ms_read_sensor_file(folder, "pcie_replay_count");
}

/* Each bad page has a line, which ends with R if it is retired, P if pending, and F if that failed.
 */
MsGpuPast ms_amdgpu_read_past(const char *address)
{
    g_autofree char *folder = g_build_filename("/sys/bus/pci/devices", address, "ras", NULL);
    g_autofree char *pages = ms_read_attribute(folder, "gpu_vram_bad_pages");
    MsGpuPast past = {.uncorrectable = ms_read_field(folder, "umc_err_count", "ue:", 0),
                      .retirement_pending = strstr(pages, ": P") != NULL,
                      .retirement_failed = strstr(pages, ": F") != NULL};

    for (const char *line = strstr(pages, ": R"); line; line = strstr(line + 1, ": R"))
        past.retired++;
    return past;
}
