import { readAddress } from "../../../client_js/src/address";
import { Socket as AnySocket } from "../../../client_js/src/socket";

export { Dropped } from "../../../client_js/src/errors";

export const SOCKET_URL = readAddress(location.origin).socket;

/** A socket to the page's own site, apart from its connection. */
export class Socket extends AnySocket {
  constructor() {
    super(new WebSocket(SOCKET_URL));
  }
}
