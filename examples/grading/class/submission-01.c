int largest(int a[], int n) {
    int max = a[0];
    int i = 0;
    while (i < n) {
        max = a[i] > max ? a[i] : max;
        i = i + 1;
    }
    return max;
}
