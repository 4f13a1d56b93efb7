# yaml-language-server: $schema=../workflow.schema.json
name: fix
description: Mend what makes a command fail, and land that only once it passes
inputs:
  command: { list: true, description: "The command that must pass, one argument at a time" }
  agent: { default: "", description: "By default, the route of the phase fix" }
  maxAttempts: { default: 3 }
  hint: { default: "" }
autoRollback: true
steps:
  # Skipped until the command has failed.
  - id: mend
    when: "{{steps.check.error}}"
    agent: "{{inputs.agent}}"
    phase: fix
    permissions: edit
    prompt: |
      The command `{{inputs.command}}` fails. Find the cause and mend it, then say what you changed.
      Do not weaken or remove a test, and do not commit. The command is run again after you.
      {{inputs.hint}}
      {{steps.check.error}}{{steps.mend.result}}

  - id: check
    after: mend
    run: ["{{inputs.command}}"]
    loop: { to: mend, max: "{{inputs.maxAttempts}}" }
output: |
  {{steps.mend.result}}

  `{{inputs.command}}` passes.
