// The source that format-1.opt.yaml speaks of.
kernel void persistent(global float *a, global float *c, uint tiles, uint depth) {
  for (uint t = 0; t < tiles; t++) {
    float sum = 0;
    for (uint k = 0; k < depth; k++)
      sum += a[t * depth + k];
    c[t] = sum;
  }
}
