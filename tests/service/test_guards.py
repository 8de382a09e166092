"""Limits, the defences of forms, uploads, and what practice keeps back."""

import errno
import json
import re
import time
from pathlib import Path
from unittest.mock import Mock

import pytest
from lxml import html
from servers import ASSIGNMENT, BACKENDS, ROSTER, SCREENING, built, fresh_database, in_process
from sqlalchemy import event, select, update
from support import FAMILIES

from pgmquiz.bank.catalogue import MODES
from pgmquiz.service import guards, practice, tables
from pgmquiz.service.errors import Refused
from pgmquiz.service.guards import Limits
from pgmquiz.service.pages.instructor import router


@pytest.fixture(scope="module", params=BACKENDS)
def running(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with fresh_database(request.param, folder) as location, in_process(location) as own:
        yield own


@pytest.fixture
def site(running):
    running.client.cookies.clear()
    return running


def form_key(page):
    return {"form-key": re.search(r'name="form-key" value="(\w+)"', page.text)[1]}


def signed_in(site):
    return form_key(site.client.post("/instructor/sign-in", data={"token": site.token}))


def upload(site, assignment=ASSIGNMENT, name="up", roster=ROSTER, **others):
    files = [("assignment", ("hw.toml", assignment)), ("roster", ("class.csv", roster))]
    files += [("others", (f"{own}.toml", text)) for own, text in others.items()]
    return site.client.post(
        "/instructor/uploads", data={"name": name, **signed_in(site)}, files=files
    )


def start(site, choice, level="easy"):
    key = form_key(site.client.get("/"))
    return site.client.post("/practice", data={"choice": choice, "level": level, **key}), key


def test_every_instructor_page_needs_a_session(site):
    name = site.publish().name
    for route in router.routes:
        [method], path = route.methods, route.path.format(name=name, file="manifest.json")
        done = site.client.request(method, f"{path}?id=007", follow_redirects=False)
        assert (done.status_code, done.headers["location"]) == (303, "/instructor/sign-in"), path
    assert site.client.post("/instructor/sign-in", data={"token": "guess"}).status_code == 403
    key, cookies = signed_in(site), dict(site.client.cookies)
    assert site.client.get(f"/api/v1/assignments/{name}").status_code == 401
    site.client.post("/instructor/sign-out", data=key)
    site.client.cookies.update(cookies)
    assert site.client.get("/instructor").url.path == "/instructor/sign-in"


def test_another_site_cannot_send_a_form(site):
    published, key = site.publish(), signed_in(site)
    path, change = f"/instructor/assignments/{published.name}", {"released": "true"}
    for fields, headers in [
        ({}, {}),
        ({"form-key": "0" * 64}, {}),
        (key, {"sec-fetch-site": "cross-site"}),
        (key, {"sec-fetch-site": "same-site"}),
        (key, {"origin": "https://elsewhere.example"}),
    ]:
        assert site.client.post(path, data=change | fields, headers=headers).status_code == 403
    assert site.client.post("/practice", data={"choice": "mixed"}).status_code == 403
    assert published.staff("GET").json()["released"] is False
    site.client.post(path, data=change | key, headers={"sec-fetch-site": "same-origin"})
    assert published.staff("GET").json()["released"] is True


def test_a_due_date_is_read_in_its_time_zone(site):
    published = site.publish()
    fields = {"due": "2030-07-01T17:00", "zone": "Europe/Istanbul", **signed_in(site)}
    site.client.post(f"/instructor/assignments/{published.name}", data=fields)
    assert published.staff("GET").json()["due"] == "2030-07-01T14:00:00Z"
    far = {"until": "9999-12-31T23:59", **fields}
    path = f"/instructor/assignments/{published.name}/student?id=007"
    assert site.client.post(path, data=far).status_code == 422
    assert "Due Mon 1 Jul 2030, 17:00" in site.client.get(published.student().link).text


def test_an_upload_is_built_and_built_on(site):
    roster = ROSTER.replace(",", ";").encode("utf-16")
    assert "Published." in upload(site, roster=roster, screening=SCREENING).text
    before = site.staff("GET", "/assignments/up").json()["students"]
    upload(site, roster=ROSTER + "9,Late,late@example.org\n", screening=SCREENING)
    after = site.staff("GET", "/assignments/up").json()["students"]
    assert (after[:2], after[2]["id"], before[0]["name"]) == (before, "9", "Zoë <b>One</b>")
    harder = upload(site, ASSIGNMENT.replace("easy", "hard"), screening=SCREENING)
    assert "paths has other settings (level)" in harder.text


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("level =", "levle =", "hw.toml: problem 2: there is no key"),
        ("screening.toml", "missing.toml", "names missing.toml; upload that too"),
        ("screening.toml", "../screening.toml", "upload that too"),
        ("screening.toml", Path(__file__).parent.parent.as_posix() + "/data/sensor.bif", "too"),
        ("screening.toml", "indirect.toml", "indirect.toml names sensor.bif"),
        ("screening.toml", "/srv/a--b/marks.csv", "upload that too"),
        ('"posterior"', '"mine.py"', "run as code"),
        ("title", 'templates = "."\ntitle', "run as code"),
    ],
)
def test_an_upload_names_no_file_of_the_server_and_runs_no_code(site, old, new, words):
    others = {"screening": SCREENING, "indirect": 'model = "sensor.bif"'}
    done = upload(site, ASSIGNMENT.replace(old, new), "refused", **others)
    assert (done.status_code, words in done.text) == (422, True), done.text[-600:]
    assert site.staff("GET", "/assignments/refused").status_code == 404


def test_practice_opens_help_in_order_and_only_to_its_own_visitor(site):
    page, key = start(site, "posterior")
    path = page.url.path
    assert not re.search("Hint 1<|Solution<", site.client.post(path, data={"help": 5, **key}).text)
    for count in range(1, 6):
        text = site.client.post(path, data={"help": count, **key}).text
        assert (text.count(">Hint "), "Takeaway" in text) == (min(count, 4), count == 5)
    site.client.cookies.clear()
    assert site.client.get(path).status_code == 404


def test_mixed_practice_names_no_family(site):
    text = start(site, "mixed")[0].text
    assert re.findall("<(?:title|h1)>(.*?)[<·]", text)[:2] == ["Mixed practice ", "Mixed practice"]
    assert not re.search(r"[a-z]-[0-9a-f]{10}", text)


def test_practice_never_shows_a_variant_of_marked_work(site, monkeypatch):
    database = site.client.app.state.database
    monkeypatch.setattr(practice, "new_secret", lambda: "always the same")

    def model_of(page):
        key = int(page.url.path.rpartition("/")[2])
        with database.reading() as connection:
            return connection.scalar(select(tables.practice.c.model).filter_by(key=key))

    first = start(site, "d-separation")[0]
    model = model_of(first)
    assert model_of(start(site, "d-separation")[0]) == model
    site.publish()
    with database.writing() as connection:
        connection.execute(
            update(tables.exercises).filter_by(family="d-separation"), {"model": model}
        )
    assert model_of(start(site, "d-separation")[0]) != model
    assert site.client.get(first.url.path).status_code == 404


def test_bodies_are_limited_even_without_a_length(site):
    student = site.publish().student()
    assert student.submit(a="1" * 70_000).status_code == 413
    pieces, headers = iter([b" " * 40_000] * 2), {"content-type": "application/json"}
    assert site.client.post("/api/v1/check", content=pieces, headers=headers).status_code == 413


def test_a_job_that_takes_too_long_is_stopped_and_the_next_one_runs(site):
    jobs = site.client.app.state.jobs
    with pytest.raises(Refused, match="over 1 seconds"):
        jobs.run(1, time.sleep, 600)
    assert jobs.run(60, abs, -3) == 3


def test_one_runaway_link_does_not_stop_its_neighbours(tmp_path, monkeypatch):
    monkeypatch.setattr(guards, "WINDOW", 10**9)
    with in_process(str(tmp_path / "a.db"), Limits(by_link=5, by_address=20)) as site:
        published = site.publish(built())
        runaway, neighbour = published.student(0), published.student(1)
        done = [runaway.submit(a="0.5") for _ in range(30)]
        assert [own.status_code for own in done] == [200] * 4 + [429] * 26
        assert "retry-after" in done[-1].headers
        assert neighbour.submit(a="0.5").status_code == 200
        assert [site.client.get("/healthz").status_code for _ in range(10)][-1] == 429


def test_every_family_s_key_can_be_entered_on_its_page(tmp_path):
    tasks = [(own, "bare") for own in FAMILIES] + [("posterior", own) for own in MODES[:3]]
    problem = '[[problems]]\nfamily = "{}"\nmode = "{}"\nlevel = "hard"\n'
    manifest = built("".join(problem.format(*own) for own in tasks), "id\n1\n")
    with in_process(str(tmp_path / "a.db"), Limits(by_link=1000)) as site:
        published = site.publish(manifest)
        student = published.student()
        for own in json.loads(manifest)["exercises"]:
            path = f"{student.link}/{own['id']}"
            form, sent = html.fromstring(site.client.get(path).text).forms[0], {}
            for part in own["parts"] if own["mode"] != "worked" else ():
                boxes = form.xpath(f"//input[@name='answer-{part['id']}']")
                ticked = [
                    b.get("value") for b in boxes if b.get("value") in part["answer"].split(", ")
                ]
                sent[boxes[0].name] = ticked if boxes[0].checkable else part["answer"]
            assert site.client.post(path, data=sent).text.count("✓ Correct.") == len(sent), path
        [grade] = published.staff("GET", "/grades").json()
        assert grade["earned"] == grade["possible"] > 200


def test_a_full_disk_is_told_as_such_and_the_retry_counts(tmp_path, monkeypatch):
    def full(connection, *_):
        connection.execute("PRAGMA max_page_count = 1")  # or as many as it has

    with in_process(str(tmp_path / "test.db")) as site:
        monkeypatch.setattr(site.client.app.state.jobs, "run", lambda _, work, *own: work(*own))
        published, engine = site.publish(), site.client.app.state.database.engine
        student, long = published.student(), {"a": "0.009", "b": "?" * 2000, "c": "?" * 2000}
        event.listen(engine, "checkout", full)
        refused = student.submit(key="k", **long)
        assert (refused.status_code, "send it again" in refused.text) == (503, True)
        event.remove(engine, "checkout", full)
        engine.dispose()
        assert student.submit(key="k", **long).json()["number"] == 1
        monkeypatch.setattr(
            Path, "write_bytes", Mock(side_effect=OSError(errno.ENOSPC, "No space"))
        )
        assert upload(site, screening=SCREENING).status_code == 503
