import pytest

from draftbot.arena.checks import checks_of
from tests.table.arena import until, up_to_pack


@pytest.mark.parametrize(
    ("command", "runner"), [(("serve",), "run"), (("app", "--no-window"), "run_app")]
)
def test_a_log_that_does_not_exist_yet_is_waited_for(
    run, tmp_path, card_file, monkeypatch, command, runner
):
    log, seen = tmp_path / "Arena" / "Player.log", []

    def while_serving(listener, server_state, *_):
        (live := server_state.live).start()
        seen.append((checks_of(live)[0].state, live.view.notices))
        log.parent.mkdir()
        log.write_text(up_to_pack(1))
        view = until(live, lambda view: view.picks)
        seen.append((checks_of(live)[0].state, view.notices))

    monkeypatch.setattr(f"draftbot.web.server.{runner}", while_serving)
    options = "--port", 0, "--think", 0, "--games", 0, "--cards", card_file
    assert run(*command, *options, "--log", log).code == 0
    assert seen == [("problem", [f"Waiting for {log}, which does not exist yet."]), ("ok", [])]
    assert run(*command, *options, "--log", log.parent).refused("no such file")
