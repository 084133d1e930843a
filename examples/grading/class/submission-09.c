/* Compares neighbours, and keeps the winner. */
int largest(int a[], int n)
{
    int winner = a[0];
    for (int i = 1; i < n; i++)
        if (a[i] > a[i - 1])
            winner = a[i];
    return winner;
}
