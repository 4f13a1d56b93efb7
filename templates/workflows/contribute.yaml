# yaml-language-server: $schema=../workflow.schema.json
name: contribute
description: Make a change, test it, and draft the text of a pull request
inputs:
  agent: { default: "", description: "By default, the route of the phase implement" }
  test: { default: [npm, test], description: "The command that tests it, one argument at a time" }
  maxRevisions: { default: 2 }
steps:
  - id: change
    agent: "{{inputs.agent}}"
    phase: implement
    permissions: edit
    prompt: |
      Make this change as the project's contributing guide asks, with a test. Do not commit.
      If a failed test follows the task, an earlier attempt is in the work tree already: mend that.

      The task: {{task}}
      {{steps.test.error}}

  - id: test
    after: change
    run: ["{{inputs.test}}"]
    loop: { to: change, max: "{{inputs.maxRevisions}}" }

  - id: draft
    after: test
    agent: "{{inputs.agent}}"
    phase: implement
    prompt: |
      Write the text of a pull request for these changes: a title on the first line, then why, what, and how it was tested.
      The command `{{inputs.test}}` has passed. Answer with that text alone.

      The task: {{task}}
      {{diff}}
