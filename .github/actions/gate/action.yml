name: stochgate
description: Gate a branch against its base, or samples against a baseline, with annotations and a job summary.

inputs:
  run:
    description: The command to measure, in the checkout and at its merge base. It needs fetch-depth 0.
  build:
    description: A command that builds each of those two trees.
  against:
    description: The ref to compare with. In a pull request it is the base, unless there is a baseline.
  candidate:
    description: In place of run, the candidate's samples, a file or a directory of shards.
  baseline:
    description: The baseline's samples.
  history:
    description: Past runs to judge against, in place of a baseline.
  policy:
    description: The policy file.
  command:
    description: compare, or check for limits and rules with no baseline.
    default: compare
  args:
    description: More options. Quotes group words, and nothing is expanded.
  fail-on-warn:
    description: Whether a warning fails the step, true or false.
    default: 'false'

outputs:
  verdict:
    description: pass, warn or fail; none if there is no verdict.
    value: ${{ steps.gate.outputs.verdict }}
  report:
    description: The path of the JSON report.
    value: ${{ steps.gate.outputs.report }}

runs:
  using: composite
  steps:
    - id: gate
      shell: bash
      run: '"$GITHUB_ACTION_PATH/gate.sh"'
      # Inputs travel in the environment, so that none is ever read as shell code.
      env:
        GATE_RUN: ${{ inputs.run }}
        GATE_BUILD: ${{ inputs.build }}
        GATE_AGAINST: ${{ inputs.against }}
        GATE_CANDIDATE: ${{ inputs.candidate }}
        GATE_BASELINE: ${{ inputs.baseline }}
        GATE_HISTORY: ${{ inputs.history }}
        GATE_POLICY: ${{ inputs.policy }}
        GATE_COMMAND: ${{ inputs.command }}
        GATE_ARGS: ${{ inputs.args }}
        GATE_FAIL_ON_WARN: ${{ inputs.fail-on-warn }}
