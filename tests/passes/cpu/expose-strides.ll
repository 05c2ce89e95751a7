; RUN: kcc-opt --passes=prepare-for-lanes,expose-strides %s | FileCheck %s

; CHECK-LABEL: define i64 @thread_narrowed
; CHECK: trunc i64 %index to i32
; CHECK: add i32 %{{.*}}, 4
; CHECK: sext
; CHECK-NOT: ashr
define i64 @thread_narrowed(i64 %index) {
  %high = shl i64 %index, 32
  %next = add i64 %high, 17179869184
  %result = ashr i64 %next, 32
  ret i64 %result
}

; This sum has a lower half.
; CHECK-LABEL: define i64 @thread_fraction
; CHECK: ashr
define i64 @thread_fraction(i64 %index) {
  %high = shl i64 %index, 32
  %next = add i64 %high, 17179869185
  %result = ashr i64 %next, 30
  ret i64 %result
}

; Both arms compute the same index, which is then no merge of two.
; CHECK-LABEL: define i64 @thread_twins
; CHECK: join:
; CHECK-NEXT: %[[SHIFTED:.*]] = lshr i32 %index, 5
; CHECK-NEXT: zext i32 %[[SHIFTED]] to i64
; CHECK-NOT: phi
define i64 @thread_twins(i32 %index, i1 %which) {
  br i1 %which, label %left, label %right
left:
  %a = lshr i32 %index, 5
  %wide_a = zext i32 %a to i64
  br label %join
right:
  %b = lshr i32 %index, 5
  %wide_b = zext i32 %b to i64
  br label %join
join:
  %result = phi i64 [ %wide_a, %left ], [ %wide_b, %right ]
  ret i64 %result
}

!kcc.program = !{!9}
!9 = !{!"kernels", !{
  !{!"entry", !"thread_narrowed", !"uses_thread_index", i1 true},
  !{!"entry", !"thread_twins", !"uses_thread_index", i1 true},
  !{!"entry", !"thread_fraction", !"uses_thread_index", i1 true}}}
