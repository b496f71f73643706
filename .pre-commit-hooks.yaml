- id: pwsd
  name: check English articles
  entry: pwsd correct --check
  args: ["--"]  # Where you give args of your own, end them with this too.
  language: python
  language_version: python3.14
  files: &documents (?i)\.(md|markdown|mdown|mkd|mdx|rmd|qmd|rst|rest|rst\.txt|tex|ltx|latex|x?html|htm|srt|vtt)$
  require_serial: true  # Each process would load the model again.
- id: pwsd-fix
  name: correct English articles
  entry: pwsd correct --in-place
  args: ["--"]
  language: python
  language_version: python3.14
  files: *documents
  require_serial: true
