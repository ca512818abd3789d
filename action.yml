name: onnxcheck
description: Check ONNX models, and annotate what is wrong with them
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: Models and folders of models, one on each line
    default: .
  args:
    description: More options, such as --strict. Quotes group words; nothing is expanded
    default: ''
  format:
    description: The report's format, which is github, sarif, junit, gitlab, markdown, json or text
    default: github
  output:
    description: A file for the report, in which case the log gets the text
    default: ''
  summary:
    description: Whether to write the Markdown report to the job's summary, which is true or false
    default: 'true'

runs:
  using: composite
  steps:
    - id: locate
      shell: bash
      run: '"$GITHUB_ACTION_PATH/tools/github-action" locate'

    - uses: actions/cache/restore@v6
      with:
        path: ${{ steps.locate.outputs.bin }}
        key: ${{ steps.locate.outputs.key }}

    - id: install
      shell: bash
      env:
        KEY: ${{ steps.locate.outputs.key }}
      run: '"$GITHUB_ACTION_PATH/tools/github-action" install'

    # Before the check, since a job that fails would save nothing at its end.
    - uses: actions/cache/save@v6
      if: steps.install.outputs.built
      with:
        path: ${{ steps.locate.outputs.bin }}
        key: ${{ steps.locate.outputs.key }}

    - id: check
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_FORMAT: ${{ inputs.format }}
        INPUT_OUTPUT: ${{ inputs.output }}
        INPUT_SUMMARY: ${{ inputs.summary }}
      run: '"$GITHUB_ACTION_PATH/tools/github-action" check'
