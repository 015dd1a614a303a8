import { Following as AnyFollowing, type Follower, type List } from "../../../client_js/src/following";
import { connection } from "./connection";

/** Follows one of the server's lists on the page's connection. */
export class Following<Kind extends List> extends AnyFollowing<Kind> {
  constructor(kind: Kind, follower: Follower<Kind>) {
    super(connection, kind, follower);
  }
}
