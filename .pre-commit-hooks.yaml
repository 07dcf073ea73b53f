- id: cutidy
  name: cutidy
  description: Lint CUDA host code. Needs the cutidy program on the PATH.
  entry: cutidy
  language: system
  files: \.(cu|cuh)$
  require_serial: true
- id: cutidy-fix
  name: cutidy --fix
  description: Lint CUDA host code and apply the safe fixes. Needs the cutidy program on the PATH.
  entry: cutidy --fix
  language: system
  files: \.(cu|cuh)$
  require_serial: true
