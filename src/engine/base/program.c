#include "engine/base/program.h"

#include <fcntl.h>
#include <jansson.h>
#include <libintl.h>
#include <locale.h>
#include <malloc.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#define DOMAIN "memscope"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

/* What libraries take as they load is not ours to free: GLib abandons its first table of quarks on
 * purpose, once there are 2,048. A suppression cannot name that, as GLib has no frame pointers. */
static void (*before_libraries)(void)
    __attribute__((section(".preinit_array"), used)) = __lsan_disable;

__attribute__((constructor)) static void after_libraries(void)
{
    __lsan_enable();
}
#endif

char *ms_path_beside_program(const char *relative)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : "");

    return g_build_filename(folder, relative, NULL);
}

static void start_translating(void)
{
    g_autofree char *built = ms_path_beside_program("../po");
    g_autofree char *installed = ms_path_beside_program("../share/locale");

    setlocale(LC_ALL, "");
    bindtextdomain(DOMAIN, g_file_test(built, G_FILE_TEST_IS_DIR) ? built : installed);
    bind_textdomain_codeset(DOMAIN, "UTF-8");
    textdomain(DOMAIN);
}

/* The next pipe or file would take a closed stream's number, and get what is printed to it. */
static void occupy_closed_streams(void)
{
    int descriptor;

    do
        descriptor = open("/dev/null", O_RDONLY);
    while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0)
        close(descriptor);
}

void ms_program_allow_heaps(void)
{
    struct rlimit space = {0};

    getrlimit(RLIMIT_AS, &space);
    if (space.rlim_cur == RLIM_INFINITY)
        mallopt(M_ARENA_MAX, (int)g_get_num_processors() + 1);
}

void ms_program_start(void)
{
    occupy_closed_streams();
    start_translating();
    /* A heap for each thread would take 64 MiB of address space at any moment, after sizes were
     * fitted, and keep what the window has freed. */
    mallopt(M_ARENA_MAX, 1);
    /* Jansson would leave out what it has no memory for, and so write part of a result. */
    json_set_alloc_funcs(g_malloc, g_free);
    /* A closed pipe or a file-size limit becomes a write error, which is reported in good order. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}
