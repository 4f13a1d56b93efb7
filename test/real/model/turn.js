/** One turn of a real host, in which the test plays the model. */
export class Turn {
  #host;
  #request;
  #nextRequest;
  #ended;
  /** What the host has added since the model last spoke, apart from a tool's own output: the prompt, or hook text. */
  heard = "";

  /** `nextRequest` and `ended` wait for the host's next request and for its exit. */
  constructor(host, request, { nextRequest, ended }) {
    this.#host = host;
    this.#nextRequest = nextRequest;
    this.#ended = ended;
    this.#receive(request);
  }

  /** The host's own id for the conversation, as it gave it to the model's provider. */
  get conversation() {
    return this.#request.conversation;
  }

  /** The request that waits for the model's answer, as `ModelServer` describes it. */
  get request() {
    return this.#request;
  }

  /** The whole conversation as the model sees it now. */
  get transcript() {
    return textOf(this.#request.messages);
  }

  /** Runs a command through the host's shell tool, and returns the output. */
  shell(command) {
    return this.use(this.#host.shellCall(command));
  }

  /** Calls one of our MCP tools through the host, and returns the output. */
  mcp(tool, input = {}) {
    return this.use(this.#host.mcpCall(tool, input));
  }

  /** Calls any of the host's tools, given as `{ name, input }`. */
  async use(call) {
    const id = await this.#answer({ call });
    return this.#request.messages.find((message) => message.call === id).text;
  }

  /** Calls a tool that starts a subagent, whose model the test then plays. */
  async delegate(prompt) {
    await this.#answer({ call: this.#host.subagentCall(prompt) });
  }

  /** Ends the subagent's work, and is its parent's model again. */
  async handBack() {
    const call = this.#host.subagentEnd;
    await this.#answer(call ? { call } : { text: "Done." });
  }

  /** Tries to end the turn, and returns what made the host go on instead. */
  async tryToEnd(text = "That is all.") {
    await this.#answer({ text });
    return this.heard;
  }

  /** Ends the turn, and waits until the host has exited well. */
  end(text = "That is all.") {
    this.#request.answer({ text });
    return this.#ended();
  }

  async #answer(reply) {
    const id = this.#request.answer(reply);
    this.#receive(await this.#nextRequest());
    return id;
  }

  #receive(request) {
    const { messages } = request;
    const added = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
    this.#request = request;
    this.heard = textOf(added.filter(({ role }) => role !== "tool"));
  }
}

function textOf(messages) {
  return messages.map(({ text }) => text).join("\n");
}
