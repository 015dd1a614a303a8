// Only what the client uses of it, which is the browsers' interface.
declare module "ws" {
  const NodeWebSocket: typeof WebSocket;
  export default NodeWebSocket;
}
