# Both hooks read a whole folder, because a fault often lies between two files. Name yours in `args`.
- id: olm-validate
  name: kubectl olm validate
  description: Check the manifests of operators, without a cluster
  language: rust
  entry: kubectl-olm validate --no-cluster
  args: [--filename=.]
  files: \.(ya?ml|json)$
  pass_filenames: false
- id: olm-lint
  name: kubectl olm lint
  description: Check a file-based catalog
  language: rust
  entry: kubectl-olm lint
  args: [catalog]
  files: (\.(ya?ml|json)|\.indexignore)$
  pass_filenames: false
