/* main.c: picks the command, and turns its outcome into an exit status. */
#include <errno.h>
#include <gsl/gsl_errno.h>
#include <locale.h>
#include <signal.h>

#include "cli/command.h"

/* As --help lists them: in the order in which a newcomer needs them. */
static const fl_command *const commands[] = {
    &fl_import_command,      &fl_check_command,
    &fl_run_command,         &fl_advise_command,
    &fl_sensitivity_command, &fl_report_command,
    &fl_compare_command,     &fl_explain_command,
    &fl_describe_command,    &fl_sql_command,
    &fl_replay_command,      &fl_fit_command,
    &fl_list_command,        NULL,
};

static void print_help(FILE *stream) {
    (void)fputs("faultline tells you what failures will cost a Kafka cluster, and which setting changes that.\n\n"
                "Usage:\n  faultline COMMAND [ARGUMENT...]\n\nCommands:\n",
                stream);
    for (const fl_command *const *command = commands; *command; command++) {
        (void)fprintf(stream, "  %-11s %s\n", (*command)->name, (*command)->summary);
    }
    (void)fputs("\nfaultline COMMAND --help gives a command's options and examples; --version gives the version.\n"
                "Exit status: 0 done, 1 failed, 2 bad usage or input, 3 a check or requirement was not met.\n\n"
                "Examples:\n  faultline run unclean-election\n"
                "  faultline import --bootstrap-server HOST:9092 -o mine.yaml && faultline advise mine.yaml\n",
                stream);
}

static gboolean dispatch(char **argv, GError **error) {
    if (g_str_equal(argv[0], "help") && argv[1]) {
        argv[0] = argv[1];
        argv[1] = "--help";
    }
    if (g_strv_contains((const char *[]){"help", "--help", "-h", NULL}, argv[0])) {
        print_help(stdout);
        return TRUE;
    }
    if (g_str_equal(argv[0], "--version")) {
        (void)puts("faultline " FAULTLINE_VERSION);
        return TRUE;
    }
    g_autoptr(GString) names = g_string_new(NULL);
    for (const fl_command *const *command = commands; *command; command++) {
        if (g_str_equal(argv[0], (*command)->name)) {
            return (*command)->main(argv, error);
        }
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", (*command)->name);
    }
    g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "'%s' is not a command; the commands are %s", argv[0], names->str);
    return FALSE;
}

int main(int argc, char **argv) {
    /* Text is UTF-8 and numbers have a decimal point, whatever the user's locale. */
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    (void)signal(SIGPIPE, SIG_DFL); /* a closed pipe ends the program quietly */
    (void)signal(SIGXFSZ, SIG_IGN); /* a limit on file size is an error like a full disk */
    gsl_set_error_handler_off();
    if (argc < 2) {
        print_help(stderr);
        return FL_ERROR_INPUT;
    }

    g_autoptr(GError) error = NULL;
    if (dispatch(argv + 1, &error) && (fflush(stdout) != 0 || ferror(stdout))) {
        g_set_error(&error, FL_ERROR, FL_ERROR_FAILED, "cannot write the output: %s", g_strerror(errno));
    }
    if (!error) {
        return 0;
    }
    fl_print_error(error);
    return error->domain == FL_ERROR ? error->code : FL_ERROR_FAILED;
}
