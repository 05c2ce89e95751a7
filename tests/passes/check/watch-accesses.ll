; RUN: kcc-opt --passes=mark-accesses,check-bounds,watch-accesses %s | FileCheck %s

; CHECK-LABEL: define void @kernel
; CHECK: call void @kcc_device_watch_start
; CHECK: call {{.*}}i1 @kcc_device_watch_access(ptr %y, i64 4,
; CHECK-NOT: call {{.*}}i1 @kcc_device_watch_access
; CHECK: call void @kcc_device_watch_wait
define void @kernel(ptr dereferenceable(32) %block) {
entry:
  %x = load ptr, ptr %block
  %y.at = getelementptr i8, ptr %block, i64 16
  %y = load ptr, ptr %y.at
  call void @body(ptr %y)
  ret void
}

define internal void @body(ptr %data) {
  store float 0.0, ptr %data
  %own = alloca [2 x float]
  store volatile float 0.0, ptr %own
  call void @kcc_device_sync_block()
  ret void
}

declare void @kcc_device_sync_block()

; Each kernel takes two spans of floats: x at byte 0 of the block, and y at byte 16.
!kcc.program = !{!0}
!0 = !{!"kernels", !{
  !{!"entry", !"kernel", !"argument_bytes", i64 32, !"parameters", !1, !"memory", !2}}}
!1 = !{!{!"size", i64 16}, !{!"offset", i64 16, !"size", i64 16}}
!2 = !{
  !{!"name", !"x", !"kind", !"span", !"use", !"read_write", !"extents", i64 8, !"rank", i64 1,
    !"element_size", i64 4, !"element_alignment", i64 4},
  !{!"name", !"y", !"kind", !"span", !"use", !"read_write", !"parameter", i64 1, !"data", i64 16,
    !"extents", i64 24, !"rank", i64 1, !"element_size", i64 4, !"element_alignment", i64 4}}
