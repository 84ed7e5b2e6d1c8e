"""A stand-in for Wikimedia's APIs and dump site on loopback, with the documented shapes and faults."""

import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


class Wikimedia(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.articles, self.redirects, self.categories, self.entities, self.files = {}, {}, {}, {}, {}
        self.faults = []  # what to do to the next requests whose path has `self.faulty` in it
        self.faulty = ""
        self.requests = []

    def wikidata(self, query):
        ids = query["ids"].split("|")
        assert len(ids) <= 50 and "sitefilter" not in query
        return {"entities": {key: self.entities.get(key, {"id": key, "missing": ""}) for key in ids}}

    def wikipedia(self, query):
        if query.get("list") == "random":
            return self.listed("random", [{"ns": 0, "title": title} for title in self.articles], query)
        if query.get("list"):
            members = self.categories.get(query["cmtitle"].partition(":")[2], [])
            return self.listed("categorymembers", [{"ns": 14 * (":" in m), "title": m} for m in members], query)
        titles = query["titles"].split("|")
        assert len(titles) <= 50
        answer, start = {"normalized": [], "redirects": [], "pages": []}, int(query.get("offset", 0))
        for place, title in enumerate(titles):
            if title[0].islower():
                answer["normalized"].append({"from": title, "to": (title := title[0].upper() + title[1:])})
            if title in self.redirects:
                answer["redirects"].append({"from": title, "to": (title := self.redirects[title])})
            page = {"ns": 0, "title": title}
            if title not in self.articles:
                answer["pages"].append(page | {"missing": True})
                continue
            page["pageid"] = list(self.articles).index(title) + 1
            items = (key for key, e in self.entities.items() if e["sitelinks"].get("trwiki", {}).get("title") == title)
            if not start and (item := next(items, None)):
                page["pageprops"] = {"wikibase_item": item}
            if "revisions" in query["prop"] and place == start:  # one text a reply, as if they were long
                content = {"main": {"content": self.articles[title]}}
                page["revisions"] = [{"revid": 5, "timestamp": "2026-01-01T00:00:00Z", "slots": content}]
            answer["pages"].append(page)
        has_more = "revisions" in query["prop"] and start + 1 < len(titles)
        return {"query": answer} | ({"continue": {"offset": start + 1, "continue": "||"}} if has_more else {})

    @staticmethod
    def listed(name, members, query):
        start = int(query.get("offset", 0))
        more = {"continue": {"offset": start + 2, "continue": "-||"}} if start + 2 < len(members) else {}
        return {"query": {name: members[start : start + 2]}} | more


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, address = self.server, urlsplit(self.path)
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        path, query = address.path, dict(parse_qsl(address.query or form))
        server.requests.append((self.command, path, query, self.headers))
        is_due = server.faults and server.faulty in path and self.command != "HEAD"
        fault = server.faults.pop(0) if is_due else None
        if isinstance(fault, int):
            return self.reply(fault, b"<html>No</html>", {"Retry-After": "7"})
        if fault in ("maxlag", "badvalue"):
            return self.reply(
                200, json.dumps({"error": {"code": fault, "info": "Sorry."}}).encode(), {"Retry-After": "5"}
            )
        if path in ("/wikipedia", "/wikidata"):
            return self.reply(200, json.dumps(getattr(server, path[1:])(query)).encode(), drop=fault == "drop")
        if path.endswith("/"):
            names = {name[len(path) :].partition("/")[0] for name in server.files if name.startswith(path)}
            return self.reply(
                200 if names else 404, "".join(f'<a href="{name}/">{name}/</a>' for name in names).encode()
            )
        if path not in server.files:
            return self.reply(404, b"")
        body, wanted = server.files[path], re.match(r"bytes=(\d+)-", self.headers.get("Range", ""))
        if wanted and fault != "ignore range":
            sent = {"Content-Range": f"bytes {wanted[1]}-{len(body) - 1}/{len(body)}"}
            return self.reply(206, body[int(wanted[1]) :], sent, drop=fault == "drop")
        return self.reply(200, body, drop=fault == "drop")

    do_POST = do_HEAD = do_GET

    def reply(self, status, body, headers=None, drop=False):
        self.send_response(status)
        for name, value in ((headers or {}) | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body[: len(body) // 2] if drop else body)

    def log_message(self, *_):
        pass
