; Helpers that wait are inlined at any depth, and the others stay calls.
; CHECK-LABEL: @thread gives: ''
; CHECK-NOT: call void @outer
; CHECK: call void @plain()
; CHECK-NEXT: call void @kcc_device_sync_block()
; CHECK-NEXT: ret void
define void @thread() {
  call void @outer()
  ret void
}

define void @outer() {
  call void @plain()
  call void @inner()
  ret void
}

define void @inner() {
  call void @kcc_device_sync_block()
  ret void
}

define void @plain() noinline {
  ret void
}

declare void @kcc_device_sync_block()
