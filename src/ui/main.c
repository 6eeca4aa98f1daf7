#include "engine/base/program.h"
#include "ui/application.h"

int main(int argc, char **argv)
{
    g_autoptr(GApplication) application = NULL;

    ms_program_start();
    application = ms_application_new();
    return g_application_run(application, argc, argv);
}
