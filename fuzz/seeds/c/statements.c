typedef unsigned long word; enum e { A, B = 1 << 3 }; struct s { int a : 2; }; static const int t[2][2] = {{1}, [1] = {2, 3}};
int g; old(a) char a; { static short c = 1; return c += a; }
word f(int *a, int n) {
    int v[n], *p = &v[0], **q = &p;
    switch (n & 3) { case A: goto end; case B: n--; default: break; }
    do { **q = n ? ~a[n - 1] : (char)t[1][0], g ^= old(n); if (!g) continue; } while (--n > 0 && p != 0);
end:
    return (word)-n >> 1;
}
====
n > 0 && n <= len(a) && g != a[0]
