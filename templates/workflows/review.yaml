# yaml-language-server: $schema=../workflow.schema.json
name: review
description: One agent implements, and another reviews the diff until it approves
inputs:
  implementer: { default: "", description: "By default, the route of the phase implement" }
  reviewer: { default: "", description: "By default, the route of the phase review" }
  maxRevisions: { default: 2, description: How often the work may go back }
steps:
  - id: implement
    agent: "{{inputs.implementer}}"
    phase: implement
    permissions: edit
    prompt: |
      Do this task, then say what you changed. Do not commit.
      If a review follows the task, an earlier attempt is in the work tree already: mend that.

      The task: {{task}}
      {{steps.review.result}}

  - id: review
    after: implement
    agent: "{{inputs.reviewer}}"
    phase: review
    prompt: |
      Review these changes against the task. Ask for changes only for what is wrong or missing, and name each finding with its file.

      The task: {{task}}
      {{diff}}
    schema:
      type: object
      required: [verdict, findings]
      properties:
        verdict: { enum: [approve, changes] }
        findings: { type: array, items: { type: string } }
    loop: { to: implement, max: "{{inputs.maxRevisions}}", until: { verdict: approve } }
