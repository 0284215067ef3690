version: 2
project_name: handfast

builds:
  - main: ./cmd/handfast
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    ignore:
      - {goos: windows, goarch: arm64}
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/handfast/handfast/internal/toolcall.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files: [LICENSE, NOTICE, README.md, CHANGELOG.md, docs, deploy/handfast.service]

checksum:
  name_template: checksums.txt

changelog:
  disable: true
