/* The host's Z3 comes first in the link, so it is the one that Nestrel gets. */
#include <nestrel.h>
#include <stdio.h>
#include <string.h>

static int is_refusal(nestrel_status status) {
    if (status == NESTREL_STATUS_UNSUPPORTED_SOLVER && strstr(nestrel_error_message(), "Z3 4.8.12")) return 1;
    printf("status %d: %s\n", (int)status, nestrel_error_message());
    return 0;
}

int main(void) {
    nestrel_context* context = NULL;
    nestrel_options* options = NULL;
    nestrel_problem* problem = NULL;
    nestrel_outcome* outcome = NULL;
    const int is_refused =
        nestrel_context_new(&context) == NESTREL_STATUS_OK && nestrel_options_new(&options) == NESTREL_STATUS_OK &&
        nestrel_problem_load(SAMPLE_PROBLEM, NESTREL_NUL_TERMINATED, context, &problem) == NESTREL_STATUS_OK &&
        is_refusal(nestrel_problem_prove(problem, options, context, &outcome)) &&
        is_refusal(nestrel_certificate_check("{}", 2, "", 0, context, &problem, &outcome));
    nestrel_problem_free(problem);
    nestrel_options_free(options);
    nestrel_context_free(context);
    return !is_refused;
}
