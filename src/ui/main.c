#include "engine/base/program.h"
#include "ui/application.h"

#include <signal.h>

int main(int argc, char **argv)
{
    g_autoptr(GApplication) application = NULL;

    ms_start_translating();
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    application = ms_application_new();
    return g_application_run(application, argc, argv);
}
