; The peak lies in a loop that has no instruction, at the very start of the function.
; RUN: spillway-pass %s --remarks -o /dev/null 2>&1 | FileCheck %s
; CHECK: peak: 0 live VGPRs in block 0, in a loop of depth 1
spillway-ir 1
function spin
  facts processor=gfx90a kernel wave-size=64
bb0: -> bb0
