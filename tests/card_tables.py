"""Writing card tables of invented cards."""

import json


def write_table(folder, game, **lists):
    path = folder / f"{game}.json"
    path.write_text(json.dumps({"format": f"draftbot.{game}-cards", "version": 1, **lists}))
    return path
