# yaml-language-server: $schema=../workflow.schema.json
name: ensemble
description: Several agents answer, then they vote or a judge decides
inputs:
  agents: { list: true }
  judge: { default: "", description: "If set, this agent writes the final answer" }
steps:
  - id: answer
    each: "{{inputs.agents}}"
    agent: "{{item}}"
    optional: true
    prompt: "{{task}}"

  - id: judge
    after: answer
    when: ["{{inputs.judge}}", "{{steps.answer.result}}"]
    agent: "{{inputs.judge}}"
    prompt: |
      Several agents have answered this question. Check their answers, and give the best one that you can make of them.

      The question: {{task}}
      {{steps.answer.result}}

  - id: ballot
    after: answer
    when: "{{steps.answer.result}}"
    unless: "{{inputs.judge}}"
    each: "{{inputs.agents}}"
    agent: "{{item}}"
    optional: true
    prompt: |
      Several agents have answered this question. Choose the number of the best answer. A single answer is number 1.

      The question: {{task}}
      {{steps.answer.result}}
    schema: { type: object, required: [choice], properties: { choice: { type: integer, minimum: 1 } } }

  - id: tally
    after: [judge, ballot]
    unless: "{{steps.judge.result}}"
    vote: { among: answer, ballots: ballot }
output: "{{steps.judge.result}}{{steps.tally.result}}"
