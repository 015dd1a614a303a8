"""A club's own web app: it signs members in, pairs them, and keeps a table. README.md says how to run it."""

import os
import secrets
import sqlite3
import time
from html import escape

import jwt
from aiohttp import ClientError, web
from aiohttp import request as request_to
from standardwebhooks.webhooks import Webhook, WebhookVerificationError

SITE = os.environ.get("CLUB_SITE", "http://127.0.0.1:8765").rstrip("/")
API = os.environ.get("CLUB_API", "http://127.0.0.1:8767")
API_KEY, JWT_SECRET = os.environ["SPOREFIELD_API_KEY"], os.environ["SPOREFIELD_JWT_SECRET"]
WEBHOOK = Webhook(os.environ["SPOREFIELD_WEBHOOK_SECRET"])
GAME = {"game": "sporefield", "settings": {"grid_size": 8, "rounds_to_win": 1}}
PAGE = """<!doctype html><html lang="en"><title>Tuesday Club</title><link rel="icon" href="data:,">
<meta name="viewport" content="width=device-width"><style>
:root { color-scheme: light dark; font: 17px/1.5 system-ui; background: light-dark(#f6f3ec, #191b1f) }
main { max-width: 30rem; margin: 2rem auto; padding: 0 .5rem; overflow-wrap: anywhere } h2 { margin: 0 }
section { background: light-dark(#fff, #25282e); padding: 1rem; margin: 1rem 0; border-radius: .8rem }
form { display: flex; gap: .6rem; align-items: center; justify-content: space-between; margin-top: .6rem }
input, button { font: inherit; padding: .5rem 1rem; border: 1px solid #888; border-radius: .5rem }
input { width: 100%% } button, label { flex: none } button { background: #28508c; color: #fff; border: 0 }
table { width: 100%%; border-spacing: 0 .4rem; text-align: right } tr > :first-child { text-align: left }
</style><main><h1>Tuesday Club</h1><section>%s</section><section><h2>The table</h2>
<table><tr><th>Member<th width="80">Played<th width="80">Points%s</table></section></main>"""
SIGN_IN = """<h2>Welcome</h2><form method="post"><label for="name">Name</label>
<input id="name" name="name" maxlength="40" required><button>Sign in</button></form>"""

routes, db = web.RouteTableDef(), sqlite3.connect("club.db", isolation_level=None)
db.executescript("""
    create table if not exists members (id text primary key, name text unique collate nocase, cookie text);
    create table if not exists pairings (room text, one text, other text, unique (one, other));
    create table if not exists results (delivery text, member text, points real, unique (delivery, member))
""")


def member(request: web.Request) -> tuple[str, str] | None:
    found = db.execute("select id, name from members where cookie = ?", [request.cookies.get("club")])
    return next(found, None)


def room_of(*pair: str) -> str | None:
    return next(db.execute("select room from pairings where one = ? and other = ?", sorted(pair)), [None])[0]


def enter(me: tuple[str, str], path: str) -> web.HTTPSeeOther:
    token = jwt.encode({"sub": me[0], "name": me[1], "exp": int(time.time()) + 60}, JWT_SECRET, "HS256")
    return web.HTTPSeeOther(f"{SITE}/{path.lstrip('/')}#jwt={token}")


async def api(method: str, path: str, order: object = None, key: str = "") -> dict[str, str]:
    headers = {"Authorization": f"Bearer {API_KEY}", "Idempotency-Key": key}
    try:
        async with request_to(method, f"{API}/v1{path}", json=order, headers=headers) as reply:
            return dict(await reply.json())
    except ClientError:
        raise web.HTTPBadGateway(text="The game server does not answer. Try again.") from None


@routes.get("/")
async def home(request: web.Request) -> web.Response:
    top = SIGN_IN
    if me := member(request):
        if wanted := request.query.get("next"):  # The game server has sent them here to sign in.
            raise enter(me, wanted)
        rivals = db.execute("select id, name from members where id != ? order by name", me[:1]).fetchall()
        top = f"<h2>Hello, {escape(me[1])}</h2>" + ("" if rivals else "Reload once a rival has signed in.")
        for rival, name in rivals:
            top += f"""<form method="post" action="/play/{rival}">{escape(name)}
                <input type="hidden" name="key" value="{secrets.token_hex()}">
                <button>{"Join the match" if room_of(me[0], rival) else "Challenge"}</button></form>"""
    table = db.execute("""select name, count(points), total(points) from members
        left join results on member = id group by id order by 3 desc, name""")
    rows = "".join(f"<tr><td>{escape(name)}<td>{played}<td>{points:g}" for name, played, points in table)
    return web.Response(
        text=PAGE % (top, rows), content_type="text/html", headers={"Cache-Control": "no-store"}
    )


@routes.post("/")
async def sign_in(request: web.Request) -> web.Response:
    """Your own sign-in goes here. This one believes whatever name it is given."""
    if not (name := " ".join(str((await request.post()).get("name", "")).split())[:40]):
        raise web.HTTPBadRequest(text="Give your name.")
    db.execute(
        "insert or ignore into members values (?, ?, ?)", [secrets.token_hex(8), name, secrets.token_hex()]
    )
    (cookie,) = db.execute("select cookie from members where name = ?", [name]).fetchone()
    response = web.Response(status=303, headers={"Location": request.path_qs})
    response.set_cookie("club", cookie, httponly=True, samesite="Lax")
    return response


@routes.post("/play/{rival}")
async def play(request: web.Request) -> web.Response:
    me = member(request)
    rival = db.execute("select id, name from members where id = ?", [request.match_info["rival"]]).fetchone()
    if not (me and rival):
        raise web.HTTPSeeOther("/")
    room = room_of(me[0], rival[0])
    # A room that closes without a result sends no webhook, so ask whether it is still there.
    if not room or (await api("GET", f"/rooms/{room}")).get("code") == "not_found":
        order = GAME | {"seats": [{"user": user, "name": name} for user, name in (me, rival)]}
        # The form's key makes a double click open one room.
        answer = await api("POST", "/rooms", order, str((await request.post()).get("key")))
        if not (room := answer.get("room")):
            raise web.HTTPBadGateway(text=answer["message"])
        db.execute("replace into pairings values (?, ?, ?)", [room, *sorted([me[0], rival[0]])])
    raise enter(me, f"/r/{room}")


@routes.post("/results")
async def results(request: web.Request) -> web.Response:
    try:
        match = WEBHOOK.verify(await request.read(), dict(request.headers))["data"]
    except WebhookVerificationError as error:
        raise web.HTTPUnauthorized(text=str(error)) from None
    db.execute("delete from pairings where room = ?", [match["room"]])
    if not match["aborted"] and all(seat["user"] for seat in match["seats"]):
        for number, seat in enumerate(match["seats"]):
            points = number in match["winners"] if match["winners"] else 0.5
            # A result can come twice, and then has the same id.
            row = request.headers["webhook-id"], seat["user"], points
            db.execute("insert or ignore into results values (?, ?, ?)", row)
    return web.Response(status=204)


app = web.Application()
app.add_routes(routes)
web.run_app(app, host="127.0.0.1", port=int(os.environ.get("CLUB_PORT", 8080)))
