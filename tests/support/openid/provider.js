// A real OpenID provider: `node provider.js PORT REDIRECT_URI`. Each run has a new key, and any password will do.
import { generateKeyPairSync } from "node:crypto";
import Provider from "oidc-provider";

const [port, redirect] = process.argv.slice(2);
const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const client = (id) => ({ client_id: id, client_secret: "secret", redirect_uris: [redirect] });

const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [client("games"), client("forum")],
  jwks: { keys: [privateKey.export({ format: "jwk" })] },
  claims: { openid: ["sub"], profile: ["name"] },
  conformIdTokenClaims: false,
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, name: `Dr ${sub}` }) }),
});
provider.listen(Number(port), "127.0.0.1", () => console.log(`listening as ${process.pid}`));
