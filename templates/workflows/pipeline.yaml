# yaml-language-server: $schema=../workflow.schema.json
name: pipeline
description: Plan, implement, test, review and revise, then sum up
inputs:
  planner: { default: "", description: "By default, the route of the phase plan" }
  implementer: { default: "", description: "By default, the route of the phase implement" }
  reviewer: { default: "", description: "By default, the route of the phase review" }
  finisher: { default: "", description: "If set, this agent makes a last editing pass" }
  maxRevisions: { default: 2 }
  confirmPlan: { default: false, description: Wait for the person's approval of the plan }
  test: { default: [], description: "A command that tests the work, one argument at a time" }
steps:
  - id: plan
    agent: "{{inputs.planner}}"
    phase: plan
    prompt: |
      Write a short, concrete plan for this task: the files to change, how, and how to tell that it works. Change nothing.

      The task: {{task}}
      {{steps.approval.error}}

  - id: approval
    after: plan
    when: "{{inputs.confirmPlan}}"
    approval: |
      Build this?

      {{steps.plan.result}}
    loop: { to: plan, max: "{{inputs.maxRevisions}}" }

  - id: implement
    after: approval
    agent: "{{inputs.implementer}}"
    phase: implement
    permissions: edit
    prompt: |
      Do this task by the plan below, then say what you changed. Do not commit.
      If a review or a failed test follows the plan, an earlier attempt is in the work tree already: mend that.

      The task: {{task}}
      {{steps.plan.result}}{{steps.approval.result}}{{steps.review.result}}{{steps.test.error}}

  - id: test
    after: implement
    when: "{{inputs.test}}"
    run: ["{{inputs.test}}"]
    loop: { to: implement, max: "{{inputs.maxRevisions}}" }

  # In a session of its own, and without the implementer's account, so that it judges the code alone.
  - id: review
    after: test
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

  - id: finish
    after: review
    when: "{{inputs.finisher}}"
    agent: "{{inputs.finisher}}"
    permissions: edit
    prompt: |
      These changes have passed review. Polish their names, comments and docs, and change no behaviour. Do not commit.

      The task: {{task}}
      {{diff}}{{steps.retest.error}}

  - id: retest
    after: finish
    when: ["{{inputs.finisher}}", "{{inputs.test}}"]
    run: ["{{inputs.test}}"]
    loop: { to: finish, max: 1 }

  - id: synthesis
    after: retest
    agent: "{{inputs.planner}}"
    phase: plan
    prompt: |
      Sum up for the person who asked: what was changed, what the review found, and what is left.

      The task: {{task}}
      {{steps.implement.result}}{{steps.review.result}}{{steps.finish.result}}{{diff}}
