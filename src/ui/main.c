#include "ui/application.h"

#include <locale.h>
#include <signal.h>

int main(int argc, char **argv)
{
    g_autoptr(GApplication) application = NULL;

    setlocale(LC_ALL, "");
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    application = ms_application_new();
    return g_application_run(application, argc, argv);
}
