int maximum(int a[], int n)
{
    if (n == 1)
        return a[0];
    int rest = maximum(a, n - 1);
    return a[n - 1] > rest ? a[n - 1] : rest;
}
