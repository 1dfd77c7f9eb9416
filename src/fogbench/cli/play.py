"""`fogbench play`: serve a person's games to a browser."""

import threading
import webbrowser
from contextlib import closing
from functools import partial

from fogbench.errors import InputError, unknown
from fogbench.runner.outside import OutsidePlayer
from fogbench.runner.settings import run_folders
from fogbench.userfiles.text import as_path
from fogbench.web.loopback import listen
from fogbench.web.play.server import USUAL_PORT, PlayServer
from fogbench.web.play.session import Session

USUAL_NAME = "you"


def play(target: str | None, name: str | None, port: int | None, open_browser: bool) -> None:
    """Serve until Ctrl-C. `target` is a run's label or folder, or else a pack's id."""
    is_run = target and (target in run_folders() or as_path(target).is_dir())
    run = target if is_run else None
    with closing(OutsidePlayer(run, USUAL_NAME if name is None else name, "human")) as player:
        if name is None and not player.run.is_free_play:
            raise InputError(f"say who plays {target}, as in --name ada")
        pack = _pack_named(target, player) if target and not is_run else None
        session = Session(player)
        if pack:
            session.go_to(pack)
        server = listen(partial(PlayServer, session), port, USUAL_PORT)
        if open_browser:  # in a thread, as some browsers return only when they are closed
            threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
        server.serve_until_stopped(f"Playing as {player.name}, into {player.run.folder},")


def _pack_named(target: str, player: OutsidePlayer) -> str:
    packs = [offer.pack for offer in player.offers()]
    if target.lower() not in packs:
        raise unknown("pack or run", target, [*packs, *run_folders()])
    return target.lower()
