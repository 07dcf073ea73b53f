- id: cutidy
  name: cutidy
  description: Lint CUDA code. Needs the cutidy program on the PATH.
  entry: cutidy --staged
  language: system
  files: \.(cu|cuh|c|cc|cpp|cxx|h|hh|hpp|hxx|inl|ipp|tpp|inc)$
  require_serial: true
- id: cutidy-fix
  name: cutidy --fix
  description: Lint CUDA code and apply the safe fixes. Needs the cutidy program on the PATH.
  entry: cutidy --staged --fix
  language: system
  files: \.(cu|cuh|c|cc|cpp|cxx|h|hh|hpp|hxx|inl|ipp|tpp|inc)$
  require_serial: true
