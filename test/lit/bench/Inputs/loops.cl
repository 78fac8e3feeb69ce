kernel void counted(global volatile int *out) {
#pragma nounroll
  for (int i = 0; i < 300; i++)
    *out = i;
}

__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void open_ended(local volatile int *out, int n) {
#pragma nounroll
  for (int i = 0; i < n; i++)
    *out = i;
}
