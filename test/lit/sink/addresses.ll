; What LLVM keeps alive through a loop is made again in it: addresses of globals and callees, kernel
; arguments, wide constants and pairs of adds.
; RUN: %llc -mcpu=gfx90a -spillway-passes=sink -spillway-max-regs=1 -stop-before=si-wqm %s -o - 2>&1 \
; RUN:   | FileCheck --implicit-check-not=warning %s
; RUN: llc -mcpu=gfx90a -stop-before=si-wqm %s -o - | FileCheck --check-prefix=STOCK %s
target triple = "amdgcn-amd-amdhsa"

@table = internal addrspace(1) global i32 0
@elsewhere = external addrspace(1) global i32
declare hidden void @callee()

; CHECK-LABEL: name: global{{$}}
; CHECK:       bb.1.loop:
; CHECK:       SI_PC_ADD_REL_OFFSET {{.*}}@table
; CHECK:       S_CBRANCH
; STOCK-LABEL: name: global{{$}}
; STOCK:       SI_PC_ADD_REL_OFFSET {{.*}}@table
; STOCK:       bb.1.loop:
; STOCK-NOT:   SI_PC_ADD_REL_OFFSET
define amdgpu_kernel void @global() {
  %address = ptrtoint ptr addrspace(1) @table to i64
  %kept = lshr i64 %address, 3
  br label %loop
loop:
  call void @llvm.amdgcn.s.sleep(i32 1)
  call void asm sideeffect "; use $0", "s"(i64 %kept)
  %again = load volatile i1, ptr addrspace(3) null
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: name: through_the_got{{$}}
; CHECK:       bb.1.loop:
; CHECK:       SI_PC_ADD_REL_OFFSET {{.*}}@elsewhere
; CHECK:       S_LOAD_DWORDX2
; CHECK:       S_CBRANCH
; STOCK-LABEL: name: through_the_got{{$}}
; STOCK:       SI_PC_ADD_REL_OFFSET {{.*}}@elsewhere
; STOCK:       bb.1.loop:
; STOCK-NOT:   SI_PC_ADD_REL_OFFSET
define amdgpu_kernel void @through_the_got() {
  call void asm sideeffect "; use $0", "s"(ptr addrspace(1) @elsewhere)
  br label %loop
loop:
  call void @llvm.amdgcn.s.sleep(i32 1)
  call void asm sideeffect "; use $0", "s"(ptr addrspace(1) @elsewhere)
  %again = load volatile i1, ptr addrspace(3) null
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: name: call{{$}}
; CHECK:       bb.1.loop:
; CHECK:       SI_PC_ADD_REL_OFFSET {{.*}}@callee
; CHECK:       SI_CALL
; CHECK:       S_CBRANCH
; STOCK-LABEL: name: call{{$}}
; STOCK:       SI_PC_ADD_REL_OFFSET {{.*}}@callee
; STOCK:       bb.1.loop:
; STOCK-NOT:   SI_PC_ADD_REL_OFFSET
define amdgpu_kernel void @call() {
  call void @callee()
  br label %loop
loop:
  call void @llvm.amdgcn.s.sleep(i32 1)
  call void @callee()
  %again = load volatile i1, ptr addrspace(3) null
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: name: argument{{$}}
; CHECK:       bb.1.loop:
; CHECK:       S_LOAD_DWORDX8
; CHECK:       S_CBRANCH
; STOCK-LABEL: name: argument{{$}}
; STOCK:       S_LOAD_DWORDX8
; STOCK:       bb.1.loop:
define amdgpu_kernel void @argument(<8 x i32> %wide) {
  br label %loop
loop:
  call void @llvm.amdgcn.s.sleep(i32 1)
  call void asm sideeffect "; use $0", "s"(<8 x i32> %wide)
  %again = load volatile i1, ptr addrspace(3) null
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: name: wide_constant{{$}}
; CHECK:       bb.1.loop:
; CHECK:       {{-1717986918|4607632778762754458}}
; CHECK:       DS_WRITE_B64
; CHECK:       S_CBRANCH
; STOCK-LABEL: name: wide_constant{{$}}
; STOCK:       {{-1717986918|4607632778762754458}}
; STOCK:       bb.1.loop:
define amdgpu_kernel void @wide_constant() {
  br label %loop
loop:
  call void @llvm.amdgcn.s.sleep(i32 1)
  store volatile double 1.1, ptr addrspace(3) null
  %again = load volatile i1, ptr addrspace(3) null
  br i1 %again, label %loop, label %done
done:
  ret void
}

; Here the SGPRs need room for the base.
; RUN: %llc -mcpu=gfx90a -spillway-passes=sink -spillway-max-regs=16 -stop-before=si-wqm %s -o - \
; RUN:   | FileCheck --check-prefix=CARRY %s
; CARRY-LABEL: name: carry{{$}}
; CARRY:       bb.1.loop:
; CARRY:       V_ADD_CO_U32
; CARRY:       V_ADDC_U32
; CARRY:       S_CBRANCH
; STOCK-LABEL: name: carry{{$}}
; STOCK:       V_ADD_CO_U32
; STOCK:       bb.1.loop:
define amdgpu_kernel void @carry(ptr addrspace(1) %base) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %offset = zext i32 %id to i64
  %address = getelementptr i8, ptr addrspace(1) %base, i64 %offset
  br label %loop
loop:
  %peak = call <16 x i32> asm sideeffect "", "=v"()
  store volatile ptr addrspace(1) %address, ptr addrspace(3) null
  store volatile i32 %id, ptr addrspace(3) null
  %again = load volatile i1, ptr addrspace(3) null
  br i1 %again, label %loop, label %done
done:
  ret void
}
