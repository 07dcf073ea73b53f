CheckOptions:
  cuda.PageableMemoryAccess: true
