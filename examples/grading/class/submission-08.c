int largest(int a[], int n)
{
    int max;
    for (int i = 0; i < n; i++)
        if (a[i] > max)
            max = a[i];
    return max;
}
