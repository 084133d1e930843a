int largest(int a[], int n)
{
    int max = a[0], i = 1;
    while (i < n) {
        if (a[i] > max) {
            max = a[i];
            i++;
        }
    }
    return max;
}
