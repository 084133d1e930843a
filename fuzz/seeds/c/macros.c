#include <limits.h>
#include "below/own.h"
#include "./below/../own.h"
#define JOIN(a, ...) a##__VA_ARGS__
#define TEXT(a) #a
#if defined(N) && (N << 2) / 3 > 'a' - 97 ? 1 : -1u
#undef M
#elif !defined M
#error no
#else
#endif
int f(int JOIN(x, 1)) { return x1 % N + sizeof TEXT("a\n") + \
  __LINE__ - INT_MAX; }
====
x1 < N
====
#pragma once
#ifndef N
#define N 3
#endif
