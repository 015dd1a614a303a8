// One player's part in a test that kills the server. It runs as it is in Node and in a browser.

/** Chats until `stop` is called, always with several lines unanswered, and then reports what the room showed. */
export async function storm(connect, url) {
  const client = await connect(url, { name: "Storm" });
  const room = await client.create("sporefield", { turn_seconds: 0 });
  const [heard, seqs, statuses, acted] = [[], [], [], []];
  let [sent, stopped] = [0, false];
  client.onStatus((status) => statuses.push(status));
  room.subscribe(({ events, seq }) => {
    seqs.push(seq);
    heard.push(...events.filter(({ kind }) => kind === "chat").map(({ text }) => Number(text)));
  });
  await room.act({ type: "add_ai", level: "easy" });
  await room.act({ type: "start" });

  async function chat() {
    while (!stopped) {
      acted.push(await room.act({ type: "chat", text: String(sent++) }));
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
  }
  const chatting = Promise.all([chat(), chat(), chat()]);

  async function stop() {
    stopped = true;
    await chatting;
    const revealed = room.waitFor(({ events }) => events.some(({ kind }) => kind === "reveal"));
    await room.act({ type: "move", place: null }, { phaseId: room.phaseId });
    await revealed;
    await room.act({ type: "resign" });
    const { view, seq } = await client.request("look", { room: room.code });
    await room.waitFor(() => room.seq >= seq);
    const { connections } = client;
    await client.close();
    return { sent, heard, seqs, acted, statuses, connections, view: room.view, serversView: view };
  }
  return { code: room.code, stop };
}
