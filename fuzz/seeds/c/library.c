#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void) {
    char s[8] = "a\x41\0", *t = malloc(4 * sizeof *t); int n; /* block */
    if (scanf("%d %3s", &n, s) != 2) exit(1); // line
    memset(t, 0, 4); strncpy(t, s, 3);
    printf("%-5d %#lx %s%c\n", n, 07L, t, toupper(getchar())); free(t);
}
