int f(char s[]) { int n = 0; for (; s[n]; n++); return n; }
====
is_string(s) && strlen(s) < 9
====

====
int f(char *s) { return *s ? 1 + f(s + 1) : 0; }
