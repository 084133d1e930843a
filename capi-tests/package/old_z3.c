/* As much of an old Z3 as Nestrel may touch. */
void Z3_get_version(unsigned* major, unsigned* minor, unsigned* build, unsigned* revision);

void Z3_get_version(unsigned* major, unsigned* minor, unsigned* build, unsigned* revision) {
    *major = 4;
    *minor = 8;
    *build = 12;
    *revision = 0;
}
