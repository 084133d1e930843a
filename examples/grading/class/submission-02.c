#include <stdio.h>
#define BIGGER(x,y) ((x)>(y))

// exercise 3, final version (2)
largest(arr,count) int arr[]; int count;
{int k,m,unused;
	m=arr[0];
  for(k=1;k<=count-1;++k){
/* printf("k is %d\n", k); */
if(BIGGER(arr[k],m)){m=arr[k];}else{continue;}
      };
return(m);}

int main(){ int t[3]={4,9,2}; float half=largest(t,3)/2.0;
  printf("%f\n",half); }
