#include "engine/base/program.h"

#include <libintl.h>
#include <locale.h>

#define DOMAIN "memscope"

char *ms_path_beside_program(const char *relative)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : "");

    return g_build_filename(folder, relative, NULL);
}

void ms_start_translating(void)
{
    g_autofree char *built = ms_path_beside_program("../po");
    g_autofree char *installed = ms_path_beside_program("../share/locale");

    setlocale(LC_ALL, "");
    bindtextdomain(DOMAIN, g_file_test(built, G_FILE_TEST_IS_DIR) ? built : installed);
    bind_textdomain_codeset(DOMAIN, "UTF-8");
    textdomain(DOMAIN);
}
