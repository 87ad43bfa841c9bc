import gzip
from pathlib import Path

import pytest
import requests

from draftbot.cards.grades import grades_for
from draftbot.core.errors import NetworkError
from draftbot.scrapers.pages import Pages
from tests.datasets import logs
from tests.datasets.logs import pod

REVIEW = b"<table><tr><th>Card</th><th>Grade</th></tr><tr><td>misty pup</td><td>B</td></tr></table>"


def asked(site):
    return [path for path, _ in site.requests]


def test_grades_are_scraped_once_a_day_stored_and_forgotten(run, site, card_file, monkeypatch):
    site.pages["/review"] = REVIEW
    command = ("grades", f"{site.url}/review", "--cards", card_file, "--json")
    assert run(*command).record["cards"] == [{"card": "Misty Pup", "grade": 3.5}]
    assert run(*command, "--refresh").code == 0
    monkeypatch.setenv("DRAFTBOT_OFFLINE", "1")
    assert run(*command).code == 0
    assert run(*command, "--refresh").refused("DRAFTBOT_OFFLINE")
    assert asked(site) == ["/robots.txt", "/review"] * 2
    assert site.requests[1][1]["User-Agent"].startswith("draftbot/")
    assert "Misty Pup" in run("grades", "zzz").out
    assert run("grades", "zzz", "--forget").code == 0
    assert grades_for("ZZZ") == {}


def test_robots_txt_is_obeyed_with_its_wildcards_and_delay(site):
    site.pages["/robots.txt"] = b"User-agent: draftbot\nDisallow: /*.secret$\nCrawl-delay: 7\n"
    site.pages["/open"] = site.pages["/a.secret"] = REVIEW
    assert Pages().get(f"{site.url}/open").content == REVIEW
    with pytest.raises(NetworkError, match="does not allow"):
        Pages().get(f"{site.url}/a.secret")
    assert asked(site) == ["/robots.txt", "/open"]
    assert site.pauses == [pytest.approx(7, abs=0.9)]


def test_nothing_is_fetched_while_robots_txt_is_out_of_order(site):
    site.pages["/open"], site.mishaps["/robots.txt"] = REVIEW, [500] * 9
    with pytest.raises(NetworkError, match="500"):
        Pages().get(f"{site.url}/open")
    assert set(asked(site)) == {"/robots.txt"}


def test_a_page_past_the_limit_is_refused(site):
    site.pages["/big"] = b" " * (2 << 20)
    with pytest.raises(NetworkError, match="larger than 1 MB"):
        Pages().get(f"{site.url}/big", most_megabytes=1)


@pytest.fixture
def no_transport(site, monkeypatch):
    """Nothing can leave the machine: every page but robots.txt redirects to `sent.target`."""

    class Sent(list):
        target = ""

    def send(_adapter, request, **_):
        sent.append(request.url)
        reply = requests.Response()
        reply.request, reply.url, reply._content, reply._content_consumed = (
            request,
            request.url,
            b"",
            True,
        )
        reply.status_code = 404 if request.url.endswith("robots.txt") else 302
        reply.headers["Location"] = sent.target
        return reply

    sent = Sent()
    monkeypatch.setattr(requests.adapters.HTTPAdapter, "send", send)
    return sent


@pytest.mark.parametrize(
    "url", ["https://www.17lands.com/a", "HTTP://17LANDS.COM.:80/a", "https://x@api.17lands.com/"]
)
def test_the_17lands_website_is_refused_even_by_way_of_a_redirect(run, site, no_transport, url):
    no_transport.target = url
    assert run("grades", url).refused("terms forbid")
    assert run("collect", url, "--out", "unused").refused("terms forbid")
    assert run("grades", f"{site.url}/moved").refused("terms forbid")
    assert no_transport == [f"{site.url}/robots.txt", f"{site.url}/moved"]


def test_redirects_come_to_an_end(run, site, no_transport):
    no_transport.target = "/again"
    assert run("grades", f"{site.url}/moved").refused("redirects more than 5 times")


def test_an_archive_pages_logs_are_collected_slowly_and_the_rest_reported(run, site, tmp_path):
    links = ["1.txt", "1.txt#top", "/get?file=2.gz", "readme.txt", "gone.log", "about.html"]
    links += [f"http://localhost:{site.server_port}/drafts/1.txt", "mailto:x.txt"]
    site.pages |= {
        "/drafts/": "".join(f'<a href="{link}">here</a>' for link in links).encode(),
        "/drafts/1.txt": logs.mtgo(pod(1)).encode(),
        "/get?file=2.gz": gzip.compress(logs.flooey(pod(2)).encode()),
        "/drafts/readme.txt": b"Welcome",
    }
    ran = run("collect", f"{site.url}/drafts/", "--out", tmp_path / "logs", "--json")
    assert (len(ran.record["files"]), ran.record["skipped"]) == (2, 3)
    assert all(word in ran.err for word in ("readme.txt", "404", "--other-sites"))
    assert len(site.pauses) == len(site.requests) - 1 == 5
    assert max(site.pauses) > 0.5
    assert run("import", tmp_path / "logs", "--json").record["drafts"] == 2


def test_a_saved_page_leads_only_to_files_beside_it(run, tmp_path):
    (folder := tmp_path / "saved").mkdir()
    (folder / "a b.txt").write_bytes(logs.mtgo(pod(1)).encode())
    (tmp_path / "outside.txt").write_bytes(logs.mtgo(pod(2)).encode())
    address = (tmp_path / "outside.txt").as_uri()
    links = ("a%20b.txt", "../outside.txt", address.removeprefix("file://"), address)
    (folder / "index.html").write_text("".join(f'<a href="{link}">x</a>' for link in links))
    record = run("collect", folder / "index.html", "--out", tmp_path / "logs", "--json").record
    assert (len(record["files"]), record["skipped"]) == (1, 3)
    assert Path(record["files"][0]).read_bytes() == (folder / "a b.txt").read_bytes()


def test_a_sites_page_never_leads_to_a_file_on_this_machine(run, site, tmp_path):
    (private := tmp_path / "private.txt").write_bytes(logs.mtgo(pod(2)).encode())
    links = "".join(f'<a href="{link}">x</a>' for link in ("own.txt", private.as_uri()))
    site.pages |= {"/drafts/": links.encode(), "/drafts/own.txt": logs.mtgo(pod(1)).encode()}
    ran = run("collect", f"{site.url}/drafts/", "--out", tmp_path / "logs", "--other-sites")
    assert (ran.code, "not a web address" in ran.err) == (0, True)
    kept = [path.read_bytes() for path in (tmp_path / "logs").iterdir()]
    assert kept == [site.pages["/drafts/own.txt"]]
