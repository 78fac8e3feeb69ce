// RUN: clang -O2 -emit-llvm -c %s -o %t.bc

// RUN: spillway-run %t.bc scale f32:1,-2,0.5 3 2 | FileCheck --match-full-lines --check-prefix=SCALE %s
// SCALE: argument 1: 2 -4 1
void scale(float *values, int count, float factor) {
    for (int i = 0; i < count; i++)
        values[i] *= factor;
}

// RUN: spillway-run %t.bc find u8:7,200,9 3 200 | FileCheck --match-full-lines --check-prefix=FOUND %s
// FOUND:      argument 1 + 1 bytes
// FOUND-NEXT: argument 1: 7 200 9
// RUN: spillway-run %t.bc find null 0 1 | FileCheck --match-full-lines --check-prefix=NULL %s
// NULL: null
const unsigned char *find(const unsigned char *bytes, int count, unsigned char wanted) {
    for (int i = 0; i < count; i++)
        if (bytes[i] == wanted)
            return bytes + i;
    return 0;
}

// A seed always gives the same values, and another seed gives others.
// RUN: spillway-run %t.bc scale f32x4 4 1 --seed=1 > %t.first
// RUN: spillway-run %t.bc scale f32x4 4 1 --seed=1 | diff - %t.first
// RUN: spillway-run %t.bc scale f32x4 4 1 --seed=2 > %t.second
// RUN: not diff %t.first %t.second
// RUN: FileCheck --match-full-lines --check-prefix=SEEDED %s < %t.first
// SEEDED: argument 1:{{( -?0\.[0-9]+){4}()}}

// Seeded integers are small enough to serve as the sizes of a seeded buffer.
// RUN: spillway-run %t.bc sum_matrix --seed=5 | FileCheck --match-full-lines --check-prefix=SUM %s
// RUN: spillway-run %t.bc sum_matrix _ 63 63 | FileCheck --match-full-lines --check-prefix=SUM %s
// SUM: {{[1-9][0-9]+}}
unsigned long sum_matrix(const unsigned long *matrix, int rows, int columns) {
    unsigned long sum = 0;
    for (int i = 0; i < rows * columns; i++)
        sum += matrix[i];
    return sum;
}

// RUN: not spillway-run %t.bc scale f32x4 5 2 2>&1 | FileCheck --check-prefix=BEYOND %s
// BEYOND: error: 'scale' crashed (Segmentation fault)
