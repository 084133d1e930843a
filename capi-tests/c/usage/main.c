// Normal use. It fails if the header has a function that none of these tests calls.
#include <stdlib.h>

#include "check.h"

void test_buchi(void);
void test_building(void);
void test_constrained(void);
void test_evidence(void);
void test_functions(void);
void test_languages(void);
void test_origins(void);
void test_provers(void);
void test_refinement(void);
void test_texts(void);

int main(void) {
    test_building();
    test_languages();
    test_buchi();
    test_origins();
    test_provers();
    test_refinement();
    test_texts();
    if (getenv("NESTREL_TEST_SPARES_Z3")) return 0;
    test_constrained();
    test_evidence();
    test_functions();
    require_calls("");
    return 0;
}
