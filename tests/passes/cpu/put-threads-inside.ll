; RUN: kcc-opt --passes=prepare-for-lanes,put-threads-inside %s | FileCheck %s

; CHECK-LABEL: define void @thread_strides
; CHECK: %first = phi i32
; CHECK: call void @kcc_device_sync_block()
define void @thread_strides(ptr %block, i32 %n) {
entry:
  %row = load ptr, ptr %block
  %own = call i32 @kcc_device_thread_idx(i32 0)
  br label %test
test:
  %j = phi i32 [ %own, %entry ], [ %next, %body ]
  %more = icmp slt i32 %j, %n
  br i1 %more, label %body, label %done
body:
  %cell = getelementptr i32, ptr %row, i32 %j
  store i32 %j, ptr %cell
  %next = add i32 %j, 256
  br label %test
done:
  ret void
}

; The threads would not agree on the number of rounds.
; CHECK-LABEL: define void @thread_own_bound
; CHECK-NOT: call void @kcc_device_sync_block()
define void @thread_own_bound(ptr %block, i32 %n) {
entry:
  %row = load ptr, ptr %block
  %own = call i32 @kcc_device_thread_idx(i32 0)
  %bound = mul i32 %own, %n
  br label %test
test:
  %j = phi i32 [ %own, %entry ], [ %next, %body ]
  %more = icmp slt i32 %j, %bound
  br i1 %more, label %body, label %done
body:
  %cell = getelementptr i32, ptr %row, i32 %j
  store i32 %j, ptr %cell
  %next = add i32 %j, 256
  br label %test
done:
  ret void
}

declare i32 @kcc_device_thread_idx(i32) nounwind willreturn memory(none)

!kcc.program = !{!9}
!9 = !{!"kernels", !{
  !{!"entry", !"thread_strides", !"uses_thread_index", i1 true},
  !{!"entry", !"thread_own_bound", !"uses_thread_index", i1 true}}}
