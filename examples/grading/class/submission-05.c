static int max(int x, int y)
{
    if (x < y)
        return y;
    return x;
}

int largest(int *a, int n)
{
    int result = *a;
    for (int *p = a + 1; p < a + n; p++)
        result = max(result, *p);
    return result;
}
